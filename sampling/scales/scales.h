// How a trial gets its scales, as plain data. docs/matching.md has the rules.
#ifndef QV_SAMPLING_SCALES_SCALES_H
#define QV_SAMPLING_SCALES_SCALES_H

#include "core/kernels/real.h"
#include "core/process.h"

// As MadGraph's dynamical_scale_choice.
typedef enum {
  QV_CLUSTERED_SCALE = -1,
  QV_TRANSVERSE_ENERGY = 1,
  QV_WHOLE_HT, // the sum of the final transverse masses
  QV_HALF_HT,
  QV_PARTON_ENERGY
} qv_scale_choice;

typedef struct {
  int choice;
  double factor;                       // on that scale
  double fixed_coupling;               // the renormalisation scale in GeV, or 0 for that choice
  double fixed_densities[QV_INCOMING]; // the same for the factorisation scales
  double xqcut;                        // the least distance of a jet, or 0
  bool matches;                        // whether each emission has alpha_s at its own scale: ickkw
  bool follows_densities;              // and the densities follow the emissions: pdfwgt
  int last_jet, last_radiating;        // flavours: maxjetflavor and asrwgtflavor
  double widths;                       // within which two objects are a resonance
} qv_scales;

QV_KERNEL bool qv_is_fixed(const qv_scales *s) {
  return s->fixed_coupling > 0 && s->fixed_densities[0] > 0 && s->fixed_densities[1] > 0;
}

QV_KERNEL bool qv_clusters(const qv_scales *s) {
  return s->matches || s->xqcut > 0 || (s->choice == QV_CLUSTERED_SCALE && !qv_is_fixed(s));
}

// The side of a propagator without the second beam.
typedef struct {
  qv_legs legs;
  double masses[2], widths[2]; // of its resonances, or 0
} qv_line_set;

// The diagrams of cubic vertices of a process, but for the difference between neutral bosons.
typedef struct {
  uint32_t set_count, word_count; // a word has a bit for each of 64 diagrams
  const qv_line_set *sets;        // by their legs
  const uint64_t *members;        // [set][word]: the diagrams that have it
  const int8_t *ids;              // [set][diagram]: the particle that its legs bring into a vertex
  int8_t leg_ids[QV_MAX_LEGS];
  qv_legs produced; // the legs that come from no decay
} qv_topologies;

enum { QV_MOST_EMISSIONS = QV_MAX_LEGS - 3, QV_MOST_BEAM_STEPS = QV_MAX_PART_LEGS };

// A parton that enters a step of a beam. In a subprocess it has the flavour of `leg`, or its own.
typedef struct {
  int8_t beam, id, leg;
  bool is_last;
  double share; // of its beam's momentum that the step leaves
  double scale;
} qv_beam_step;

// What clustering finds. Without it, there are no emissions, steps or scales of jets.
typedef struct {
  bool passes;
  double coupling_scale, density_scales[QV_INCOMING];
  int emission_count, step_count;
  double emissions[QV_MOST_EMISSIONS];
  qv_beam_step steps[QV_MOST_BEAM_STEPS];
  double jet_scales[QV_MAX_LEGS]; // by leg; 0 for one that is not to be matched
} qv_history;

#endif
