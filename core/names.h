// The words of a spelling: short names, particles, labels and arrows.
#ifndef QV_CORE_NAMES_H
#define QV_CORE_NAMES_H

#include "core/process.h"

// The length of the arrow at the start of `text`, or 0.
size_t qv_arrow_length(const char *text);

bool qv_has_arrow(const char *text); // as a spelling has, and a short name has not

// The particle of that name, or the particles of that label, or none.
qv_species qv_species_named(const char *word, bool five_flavours);

// The spelling that a short name stands for, or else `text` itself if it has an arrow.
qv_status qv_resolve_name(const char *text, const char **spelling, qv_error *error);

typedef struct {
  char text[4 * QV_REAL_SPECIES];
} qv_name;

// The name of a particle or a label, or else the names of the particles with ':' between them.
qv_name qv_name_of(qv_species name, bool incoming, bool five_flavours);

static inline bool qv_is_label(qv_species name) {
  return name & (name - 1);
}

// `species` must not be empty.
static inline const qv_particle *qv_first_particle(qv_species species) {
  return &qv_particles[__builtin_ctzll(species)];
}

#endif
