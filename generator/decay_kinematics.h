// The momenta of an event whose particles decay, in two bodies at a time.
#ifndef QV_GENERATOR_DECAY_KINEMATICS_H
#define QV_GENERATOR_DECAY_KINEMATICS_H

#include "generator/decay_channels.h"
#include "generator/record.h"

// By leg: its channel, or NULL.
typedef struct {
  const qv_decay_channel *of[QV_MAX_PART_LEGS];
} qv_decay_choice;

// Draws the decays of a record's legs, as its candidate of that number. Each mass follows its peak
// within so many widths, and the decaying particles make room by their momenta against each other.
// Writes the momenta with the products in their parent's place, and returns their weight of phase
// space, up to a constant. That is 0 if the masses do not fit.
double qv_draw_decays(const qv_record *record, const qv_decay_choice *choice,
                      const qv_parameters *parameters, double widths, uint64_t seed,
                      uint32_t candidate, double *momenta);

#endif
