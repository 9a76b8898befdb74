// Parameter cards in the SLHA format, alone or inside a MadGraph banner or an LHE file.
#ifndef QV_CARDS_CARD_H
#define QV_CARDS_CARD_H

#include "core/process.h"

// What a card says of one number. A fault in it matters only if a process needs that number.
typedef struct {
  uint64_t line, other_line; // 0 if it is absent; the other has a different value
  char text[48];
  bool is_number;
  double value;
} qv_card_entry;

enum { QV_LAST_FERMION = 16 };

typedef struct {
  const char *name;
  uint64_t last_line;
  qv_card_entry entries[QV_PARAMETER_COUNT];
  qv_card_entry masses[QV_LAST_FERMION + 1]; // by PDG code
} qv_card;

// `path` must outlive the card.
qv_status qv_load_card(const char *path, qv_card *card, qv_error *error);

// Sets the parameters in `needed`, or none if one of them is missing or faulty.
qv_status qv_apply_card(const qv_card *card, qv_parameter_set needed, qv_parameters *parameters,
                        qv_error *error);

// Whether the card gives a mass to a particle of the process that the model takes as massless.
// Without a process, every particle counts.
bool qv_find_unused_mass(const qv_card *card, const qv_process *process, qv_error *warning);

#endif
