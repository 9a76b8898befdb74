// What a backend provides. To add one, fill in these tables and add a line to registry.c.
//
// A backend runs *workers*: a thread on a CPU, a stream on a GPU. A worker owns the buffers for one
// batch of events, which goes through its stages in the order of the table below.
#ifndef QV_BACKENDS_BACKEND_H
#define QV_BACKENDS_BACKEND_H

#include "core/plan.h"
#include "sampling/phase_space.h"
#include "sampling/tally.h"

#include <stddef.h>

// Momenta in memory. Each layout is pages of events: AOS has pages of one event, SOA a single page,
// and AOSOA pages of one vector.
typedef enum { QV_AOSOA, QV_SOA, QV_AOS, QV_LAYOUT_COUNT } qv_layout;

enum { QV_MAX_THREADS = 4096 };

// What the user asks for. Zero or NULL leaves the choice to the backend.
typedef struct {
  const char *backend;
  const char *isa;
  int threads;
  qv_layout layout;
} qv_settings;

// The parts of a batch that are timed.
typedef enum { QV_RANDOM, QV_RAMBO, QV_MATRIX_ELEMENTS, QV_STATISTICS, QV_PHASES } qv_phase;

// What `fetch` can bring to the host.
enum { QV_FETCH_VALUES = 1, QV_FETCH_WEIGHTS = 2, QV_FETCH_MOMENTA = 4, QV_FETCH_AMPLITUDES = 8 };

// Arrays by event, which belong to the worker and hold until its next batch starts.
typedef struct {
  const double *values;                // |M|^2; zero for an event that failed the cuts
  const double *weights, *log_weights; // the weight is zero for an event that failed the cuts
  const double *momenta;               // [event][leg][E px py pz]
  const double *amplitudes;            // [event][qv_amplitude_slots]
  double seconds[QV_PHASES];           // of the batch, if it was stamped
} qv_fetched;

typedef struct qv_setup qv_setup;

// A stage may only queue its work. Its failure is then reported by `wait`.
typedef struct {
  // The plan and the setup outlive the worker.
  qv_status (*open)(const qv_plan *plan, const qv_setup *setup, void **worker, qv_error *error);
  void (*close)(void *worker);

  // Each of these starts a batch of 1 to batch_events events. Arrays are by event, and are read
  // before the call returns. Without alpha_s, the plan's holds.
  void (*draw)(void *worker, uint64_t seed, uint64_t first, size_t count);
  void (*put_random)(void *worker, const double *numbers, size_t count);
  void (*put_events)(void *worker, const double *momenta, const double *alpha_s, size_t count);

  void (*sample)(void *worker, const qv_phase_space *space); // random numbers to events, and cuts
  void (*compact)(void *worker); // optional after `sample`: evaluate only the events that passed
  void (*evaluate)(void *worker);
  void (*reduce)(void *worker, uint64_t first); // only for a batch of whole chunks
  void (*fetch)(void *worker, unsigned what);

  // Notes that `phase` starts now; QV_PHASES ends the last. A timed batch stamps all, in order.
  void (*stamp)(void *worker, qv_phase phase);
  qv_status (*wait)(void *worker, qv_fetched *fetched, qv_error *error);
  // Moves all that `reduce` has summed into `tally`. Call it at least every 2^36 events.
  qv_status (*take_tally)(void *worker, qv_tally *tally, qv_error *error);
} qv_stages;

typedef void qv_task(void *context, int worker);

// What a backend settles on, for a process and settings.
struct qv_setup {
  const char *backend;
  const qv_stages *stages;
  // Calls task(context, k) for each k below `workers`, on the thread that owns worker k.
  void (*team)(int workers, qv_task *task, void *context);
  int workers;
  size_t batch_events; // a multiple of QV_CHUNK
  qv_layout layout;
  size_t page;              // events in a page of momenta
  const struct qv_isa *isa; // on a CPU
  uint32_t group_slots;     // for the planner
};

typedef struct {
  const char *name, *summary;
  // NULL if the backend is not in this build.
  qv_status (*configure)(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                         qv_error *error);
  const char *needs; // what a build lacks if `configure` is NULL
} qv_backend;

// Every backend. The first that is built is the default. The list ends with a NULL name.
extern const qv_backend qv_backends[];

const qv_backend *qv_default_backend(void);

qv_status qv_configure(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                       qv_error *error);

// A team whose workers all belong to the calling thread.
void qv_serial_team(int workers, qv_task *task, void *context);

#endif
