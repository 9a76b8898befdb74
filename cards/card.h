// Parameter cards in the SLHA format, alone or inside a MadGraph banner or an LHE file. card.c
// reads one, and card_values.c takes parameters from it.
//
// A card decides which diagrams a process has, and the diagrams decide which entries it needs. So
// preview the card, make the process, and then apply the card.
#ifndef QV_CARDS_CARD_H
#define QV_CARDS_CARD_H

#include "core/process.h"
#include "core/text/text_file.h"

// What a card says of one number. A fault in it matters only if a process needs that number.
typedef struct {
  uint64_t line, other_line; // 0 if it is absent; the other has a different value
  char text[48];
  bool is_number;
  double value;
} qv_card_entry;

typedef struct {
  const char *name;
  uint64_t last_line;
  qv_card_entry entries[QV_PARAMETER_COUNT];
  qv_error unused; // the masses, widths and mixing blocks in it that the model lacks, by line
} qv_card;

// `path` must outlive the card.
qv_status qv_load_card(const char *path, qv_card *card, qv_error *error);

// The same a line at a time, for a file that is read for its events. Start from zero.
typedef struct {
  qv_card card;
  qv_block block;
  qv_card_entry inputs[2]; // SMINPUTS 4 and 6
  bool has_blocks, in_xml, in_slha, done;
} qv_card_reader;

void qv_read_card_line(qv_card_reader *reader, uint64_t line, char *text); // cuts `text` up
qv_card qv_finish_card(const qv_card_reader *reader, const qv_text_file *file);

// The entries that are plausible numbers, and those for which a process would refuse the card.
qv_parameter_set qv_sound_entries(const qv_card *card);
qv_parameter_set qv_lacking_entries(const qv_card *card);

// Sets the parameters that decide the diagrams, and cannot fail. A faulty coupling gets a value
// that keeps its diagrams, so that a process which has them needs the entry.
void qv_preview_card(const qv_card *card, qv_parameters *parameters);

// Sets the parameters in `needed`, or none if one of them is missing or faulty. The card's b mass,
// Yukawa masses and mixing are set in any case. Without a Yukawa mass, that follows the pole mass.
// Without a mixing block, the mixing stays as it is.
qv_status qv_apply_card(const qv_card *card, qv_parameter_set needed, qv_parameters *parameters,
                        qv_error *error);

// Adds "CARD, line N: MASS 5 (MB) `remark`" to a list of warnings, for each of the entries.
void qv_remark_on_entries(const qv_card *card, qv_parameter_set entries, const char *remark,
                          qv_error *warnings);

// Starts such a list with what the card states in vain. It is empty if there is nothing.
void qv_list_card_warnings(const qv_card *card, qv_error *warnings);

#endif
