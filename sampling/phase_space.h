// Where events are drawn from: the energy, the final masses and the cuts.
#ifndef QV_SAMPLING_PHASE_SPACE_H
#define QV_SAMPLING_PHASE_SPACE_H

#include "sampling/cuts.h"

// Plain data, so that a kernel can take it by value.
typedef struct {
  uint32_t leg_count;
  bool massive;   // whether any final `mass` is not zero
  bool off_shell; // whether any differs from the particle's
  double energy;
  double mass[QV_MAX_LEGS]; // by leg, as Rambo gives them
  double first_scale;       // where the search for the massive momenta starts
  double volume;            // of massless phase space, without factors of 2 pi
  double log_volume;
  double beam_energy[QV_INCOMING], beam_momentum;
  struct {
    double energy[2], momentum, weight, log_weight;
  } pair; // if there are two final particles
  qv_leg_cuts cuts;
} qv_phase_space;

// `massless` gives cudacpp's phase space, in which the tops are off shell.
qv_status qv_make_phase_space(const qv_process *process, const qv_parameters *parameters,
                              double energy, bool massless, qv_cuts cuts, qv_phase_space *space,
                              qv_error *error);

// The same, but it allows one final particle, which proton beams can make.
qv_status qv_find_phase_space(const qv_process *process, const qv_parameters *parameters,
                              double energy, bool massless, qv_cuts cuts, qv_phase_space *space,
                              qv_error *error);

// Turns the mean of weight * |M|^2 into a cross section in pb.
double qv_picobarn_factor(const qv_phase_space *space);

#endif
