// Quiver's event generator: cross sections, and events in arrays or in Les Houches files.
//
// Describe the collision in a job, open a generator for it, and start a run. Then take the run's
// cross section and its events. The conventions are those of quiver.h, and
// docs/generator-library.md has an example. One generator is for one thread at a time.
#ifndef QUIVER_GENERATOR_H
#define QUIVER_GENERATOR_H

#include "quiver.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// What to compute, and on which backend.
typedef struct qv_job qv_job;

// Gives e+ e- > mu+ mu- at 1500 GeV on the calling thread, or NULL if memory is short.
QV_API qv_job *qv_new_job(void);
QV_API void qv_free_job(qv_job *job); // NULL is allowed

// Sets one key. Keys and values are those of the flags of `generate`, without the dashes:
//   physics  process, model, energy, cuts, alphas, pdf, scale; add-process, once for each further
//            process of the sample
//   cards    cards, proc-card, run-card, madspin-card; set, once for each KEY=VALUE of a run card
//            or a parameter. The files are read when the generator opens, and the keys above
//            override them
//   weights  pdf-weights, weight-labels
//   backend  backend, precision, layout, batch; isa, threads for a CPU; and device, mapping,
//            maxregcount, block-events, tile for a GPU
QV_API qv_status qv_set_job(qv_job *job, const char *key, const char *value, qv_error *error);

// Takes the model's parameters from an SLHA card, a MadGraph banner or an LHE file. An entry that
// the process needs and the card lacks is refused when the generator opens. The key `model` adds
// its mixing if the card has none, and its massless b in any case.
QV_API qv_status qv_read_job_card(qv_job *job, const char *path, qv_error *error);

// Every field is optional. All functions but `start_thread` are called on the thread that called
// the generator, in the C locale.
typedef struct {
  size_t size;
  void *context; // is passed to each function

  // Is called with a share of 0 when a step starts, and then many times a second. The steps are
  // "adapting", "integrating", "drawing events" and "writing". A result other than 0 stops the
  // work with QV_STOPPED.
  int (*progress)(void *context, const char *step, double share);
  // Gets each warning, and the values that were taken from a card.
  void (*notice)(void *context, const char *message);

  // Proton beams with your own densities, in place of LHAPDF's. The key `pdf` then only names them.
  // `densities` writes x f(x) at a scale in GeV to xf[6 + PDG code], with the gluon at xf[6].
  // Without `alpha_s`, the coupling is fixed. Both are also called for a table, at any x and at
  // scales from 0.5 GeV up.
  qv_status (*densities)(void *context, double x, double scale, double xf[13], qv_error *error);
  qv_status (*alpha_s)(void *context, double scale, double *alpha_s, qv_error *error);

  // To share the work between processes. `add` replaces each number by its sum over all of them, as
  // MPI_Allreduce does. All must then make the same calls, but for qv_next_events, and all get the
  // same status. Only rank 0 reads and writes files, and gets events and notices.
  int rank, ranks;
  void (*add)(void *context, int64_t *numbers, size_t count);

  // To share a node. Without the key `threads`, no more than `cpus` threads start. Without the key
  // `device`, the GPU follows from `rank_in_node`. `start_thread` is called once on each thread,
  // before it allocates, so that you can bind it. `bus_id` is its GPU's PCI address, or empty.
  int cpus, rank_in_node;
  void (*start_thread)(void *context, int thread, int threads, const char *bus_id);
} qv_callbacks;

typedef struct qv_generator qv_generator;

// Refuses a job whose cross section diverges. The job need not outlive the call, and `callbacks`
// may be NULL. On failure, *generator is NULL.
QV_API qv_status qv_open_generator(const qv_job *job, const qv_callbacks *callbacks,
                                   qv_generator **generator, qv_error *error);
QV_API void qv_close_generator(qv_generator *generator); // NULL is allowed

// The grid says where in phase space to draw trials. It depends on the job's physics and on no
// seed. qv_adapt makes one for a small run, unless the generator has one; so does qv_save_grid. A
// run starts from that grid, and adapts it further as long as that pays.
QV_API qv_status qv_adapt(qv_generator *generator, qv_error *error);
QV_API qv_status qv_save_grid(qv_generator *generator, const char *path, qv_error *error);
// Refuses a grid that was made for other physics. One of version 1 is only checked, with a notice.
QV_API qv_status qv_load_grid(qv_generator *generator, const char *path, qv_error *error);

#define QV_MOST_EVENTS 10000000000
#define QV_FINEST_ACCURACY 1e-5

enum { QV_ADAPT_AS_NEEDED, QV_NEVER_ADAPT, QV_ONLY_ADAPT };

typedef struct {
  size_t size;
  uint64_t seed;   // for one instruction set and job, the same run gives the same events
  uint64_t events; // 0 for a cross section alone
  double accuracy; // the greatest relative error of the cross section; 0 for any
  int weighted;    // not 0 to skip the unweighting
  // Events wait on disk until they are taken: in a nameless file in TMPDIR, or else in this one. It
  // is removed once they all have been. With `resume`, a run goes on from where that file ends.
  int resume;
  const char *checkpoint;
  const char *command; // any text for the header of the event file
  const char *grid;    // a file to save the grid in, as soon as it is adapted for so many events
  // QV_NEVER_ADAPT takes the generator's grid as it is. QV_ONLY_ADAPT draws no events, but makes
  // the grid for so many the generator's.
  int adapting;
} qv_run;

// Sets `events` and `seed` to a run card's nevents and iseed, as far as the job has those.
QV_API qv_status qv_get_card_run(const qv_job *job, qv_run *run, qv_error *error);

// Draws trials until there are enough events and the cross section is accurate enough. It ends any
// earlier run of the generator.
QV_API qv_status qv_start_run(qv_generator *generator, const qv_run *run, qv_error *error);

// One process of a sample.
typedef struct {
  const char *spelling;
  int number;                  // that after '@', which its events carry
  double cross_section, error; // in pb
} qv_process_result;

typedef struct {
  size_t size;
  // Lines of "Name = value" that describe the physics and the backend. They are the generator's.
  const char *physics, *backend;
  int particles; // the most of any event, with the incoming two

  // Of the last run that qv_start_run completed, or else zero.
  double cross_section, error; // in pb
  uint64_t trials, passing_trials;
  double efficiency; // the share of the trials that pass the cuts which become unweighted events
  double excess;     // the share of the cross section in weights above the usual one

  double phase_space_seconds, density_seconds, matrix_element_seconds; // since it was opened

  // These are the generator's too.
  const char
      *subprocesses; // lines of text: each matrix element, and the subprocesses that share it
  const qv_process_result *processes;
  size_t process_count;
  uint64_t events; // of the run
} qv_results;

// Set the field `size` first.
QV_API qv_status qv_get_results(const qv_generator *generator, qv_results *results,
                                qv_error *error);

// Your arrays, any of which may be NULL. Particles are in the order of the process, without the
// resonances that a file lists. An event with fewer than `particles` ends in zeros.
typedef struct {
  size_t size;
  double *momenta; // [event][particle][E px py pz], in the laboratory
  int *pdg_codes;  // [event][particle]
  int *helicities; // [event][particle], in the rest frame of the incoming two
  int *tags;       // [event][particle][colour, anticolour], as in an LHE file
  double *weights; // in pb; their mean over the whole run is the cross section, unless event_norm
                   // says otherwise
  double *scales, *alpha_s;
  int *process_numbers;
} qv_events;

// Writes the run's next events, up to `room` of them, and their number to *count: 0 at the end.
QV_API qv_status qv_next_events(qv_generator *generator, size_t room, const qv_events *events,
                                size_t *count, qv_error *error);

// Writes all of the run's events as a Les Houches file, which appears only when it is whole. A name
// that ends in ".gz" gets gzip, and "-" is standard output.
QV_API qv_status qv_write_events(qv_generator *generator, const char *path, qv_error *error);

// Joins files of qv_write_events whose jobs differ only in their seeds, and refuses any others.
// `command` is as in qv_run. `results`, unless it is NULL, gets the cross section and the events.
QV_API qv_status qv_merge_events(const char *const *paths, size_t count, const char *output,
                                 const char *command, qv_results *results, qv_error *error);

#ifdef __cplusplus
}
#endif

#endif
