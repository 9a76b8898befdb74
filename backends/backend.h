// What a backend provides. To add one, fill in these tables and add a line to registry.c.
//
// A backend runs *workers*: a thread on a CPU, a stream on a GPU. A worker owns the buffers for one
// batch of events, which goes through its calls in the order of the table below.
#ifndef QV_BACKENDS_BACKEND_H
#define QV_BACKENDS_BACKEND_H

#include "backends/facts.h"
#include "core/plan.h"
#include "sampling/random/source.h"
#include "sampling/sieve.h"
#include "sampling/statistics/tally.h"
#include "timing/clock.h"

#include <stddef.h>

// Momenta in memory. Each layout is pages of events: AOS has pages of one event, SOA a single page,
// and AOSOA pages of one vector.
typedef enum { QV_AOSOA, QV_SOA, QV_AOS, QV_LAYOUT_COUNT } qv_layout;

// How a GPU kernel walks a plan: a thread for each event, or a block for a few events.
typedef enum { QV_AUTO_MAPPING, QV_THREAD_MAPPING, QV_BLOCK_MAPPING, QV_MAPPING_COUNT } qv_mapping;

typedef enum { QV_RAMBO_WITH_BACKEND, QV_RAMBO_ON_HOST, QV_RAMBO_ON_DEVICE } qv_rambo_place;

// In float, the matrix elements alone are, and the events that it would get wrong are redone.
typedef enum { QV_IN_DOUBLE, QV_IN_FLOAT, QV_PRECISION_COUNT } qv_precision;

// The relative error that a value in float stays under.
#define QV_FLOAT_ERROR 1e-3

extern const char *const qv_precision_names[QV_PRECISION_COUNT];
extern const char *const qv_layout_names[QV_LAYOUT_COUNT];
extern const char *const qv_mapping_names[QV_MAPPING_COUNT];

enum { QV_MAX_THREADS = 4096, QV_MAX_BATCH = 1 << 20 };

// What the user asks for. Zero or NULL leaves the choice to the backend. A backend refuses a
// setting that it cannot honour.
typedef struct {
  const char *backend;
  qv_precision precision;
  qv_layout layout;
  size_t batch_events; // a power of two from QV_CHUNK to QV_MAX_BATCH
  qv_rambo_place rambo_place;
  qv_clock_kind clock;
  bool profiles; // whether to time each worker, and the stages of the plan

  const char *isa; // for a CPU
  int threads;
  int usual_threads; // the most to start if neither `threads` nor OMP_NUM_THREADS is set

  qv_mapping mapping; // for a GPU
  int register_cap, block_events, tile;
  int device;    // its number plus one
  int node_rank; // without a device, the ranks of a node take the GPUs in turn

  // What is to be run. A GPU sizes its buffers and its blocks by them.
  uint64_t blocks, block_threads;
  bool fetches_events;
  bool bridged;      // whether drawn events are evaluated through run/bridge.h
  bool many_engines; // whether each process of a reaction gets one, so that batches should be small
  bool plans_only;   // to describe a plan where the backend cannot run: no workers, and no device
} qv_settings;

// The parts of a batch that are timed.
typedef enum { QV_RANDOM, QV_RAMBO, QV_MATRIX_ELEMENTS, QV_STATISTICS, QV_PHASES } qv_phase;

// What `fetch` can bring to the host.
enum { QV_FETCH_VALUES = 1, QV_FETCH_WEIGHTS = 2, QV_FETCH_MOMENTA = 4, QV_FETCH_DETAILS = 8 };

// Arrays by event, which belong to the worker and hold until its next batch starts.
typedef struct {
  const double *values;                   // |M|^2; zero for an event that failed the cuts
  const double *weights, *log_weights;    // the weight is zero for an event that failed the cuts
  const double *momenta;                  // [event][leg][E px py pz]
  const double *details;                  // [event][the program's detail_count]
  double seconds[QV_PHASES];              // of the batch, if it was stamped
  double kernel_seconds[QV_KERNEL_COUNT]; // of its first vector's stages, if profiled on a CPU
} qv_fetched;

typedef struct qv_backend qv_backend;
typedef struct qv_setup qv_setup;

// Some trials of one process, for the first stage of unweighting.
typedef struct {
  const qv_sieve *sieve;
  void *worker;        // for its matrix element
  qv_trials trials;    // where work is queued, no more than a batch
  qv_point *survivors; // has room for all, and gets them in order
  qv_sifted sifted;    // starts at zero
  double matrix_seconds;
} qv_sifting;

// A sifter belongs to one worker's thread, and serves all processes.
typedef struct {
  // `largest` has the table of densities, and the greatest counts of any sieve. Close any sifter
  // that is not NULL, even on failure.
  qv_status (*open)(const qv_setup *setup, const qv_sieve *largest, void **sifter, qv_error *error);
  void (*close)(void *sifter);
  qv_status (*sift)(void *sifter, qv_sifting *sifting, qv_error *error);
} qv_sifter_calls;

// A call may only queue its work. Its failure is then reported by `wait`.
typedef struct {
  // The plan outlives the worker. Close any worker that is not NULL, even on failure.
  qv_status (*open)(const qv_plan *plan, const qv_setup *setup, void **worker, qv_error *error);
  void (*close)(void *worker);

  // Each of these starts a batch of 1 to batch_events events. Arrays are by event, and are read
  // before the call returns. Without alpha_s, the plan's holds. `draw` gives Philox numbers unless
  // the source is QV_CURAND_DEVICE.
  void (*draw)(void *worker, const qv_source *source, uint64_t first, size_t count);
  void (*put_random)(void *worker, const double *numbers, size_t count);
  void (*put_events)(void *worker, const double *momenta, const double *alpha_s, size_t count);

  void (*sample)(void *worker, const qv_phase_space *space); // random numbers to events, and cuts
  void (*compact)(void *worker); // optional after `sample`: evaluate only the events that passed
  void (*evaluate)(void *worker);
  void (*put_values)(void *worker, const double *values); // in place of those two
  void (*reduce)(void *worker, uint64_t first);           // only for a batch of whole chunks
  void (*fetch)(void *worker, unsigned what);

  // Notes that `phase` starts now; QV_PHASES ends the last. A timed batch stamps all, in order.
  void (*stamp)(void *worker, qv_phase phase);
  qv_status (*wait)(void *worker, qv_fetched *fetched, qv_error *error);
  // Moves all that `reduce` has summed into `tally`. Call it at least every 2^36 events.
  qv_status (*take_tally)(void *worker, qv_tally *tally, qv_error *error);
  // Optional. After `follow`, the worker's next batch starts when the other's last stamp has
  // passed. So only copies overlap, and no phase is charged with another batch's kernels.
  void (*follow)(void *worker, const void *other);
  const qv_sifter_calls *sifter;
} qv_worker_calls;

// Does one turn of a worker's work, and returns whether there is more.
typedef bool qv_turn(void *context, int worker);

// What a backend settles on, for a process and settings.
struct qv_setup {
  const qv_backend *backend;
  const qv_backend *host_backend; // for work that a device leaves to the calling thread
  qv_settings settings;
  const qv_worker_calls *calls;
  // Calls turn(context, k) until it is done, for each k below `workers`, on the thread of worker k.
  void (*team)(const qv_setup *setup, int workers, qv_turn *turn, void *context);
  int workers;
  size_t batch_events;      // a multiple of QV_CHUNK
  size_t page, random_page; // events in a page of momenta, and of Philox numbers
  qv_plan_options plan_options;
  qv_clock clock;
  size_t least_events;      // that make a worker go through all its code
  uint64_t float_pays_from; // so many operations on
  bool queues_work;         // whether calls return before they are done, and need large batches
  bool samples_on_device;   // whether Philox and Rambo run there
  const void *own;          // the backend's

  // For reports. What does not apply is NULL or empty.
  struct {
    const char *build, *place, *language; // in cudacpp's words: "CPP", "HST" and "C"
    char loops[16];                       // and "avx2+NOVBRK"
    const char *code;                     // the machine code. Another gives other roundings
    const char *instruction_set, *best_instruction_set;
    const char *device_compiler;
    char device[QV_FACT_TEXT], bus_id[32];
  } about;
};

static inline size_t qv_real_bytes(qv_precision precision) {
  return precision == QV_IN_FLOAT ? sizeof(float) : sizeof(double);
}

// If float is asked for but not used, what it would do: "be no faster", say. Otherwise NULL.
const char *qv_against_float(const qv_plan *plan, const qv_setup *setup);

// The precision that the matrix elements run in. Details are always in double.
static inline qv_precision qv_precision_of(const qv_plan *plan, const qv_setup *setup) {
  return qv_against_float(plan, setup) || plan->program.detail_count ? QV_IN_DOUBLE
                                                                     : setup->settings.precision;
}

// Of the workspace that one event needs.
static inline size_t qv_event_bytes(const qv_plan *plan, qv_precision precision) {
  return plan->program.unrolled.kind ? 0 : plan->program.slot_count * qv_real_bytes(precision);
}

// Sets the batch size, and the page size that goes with the layout. A vector has `lanes` events.
void qv_set_batch(qv_setup *setup, size_t batch_events, size_t lanes);

// The workers that so many events at a time have work for: at least one.
int qv_busy_workers(const qv_setup *setup, uint64_t events);

// The threads of the host that run so many workers.
int qv_host_threads(const qv_setup *setup, int workers);

enum { QV_MOST_CANDIDATES = 128 };

// The settings that --tune tries. The search goes in sweeps, each around the best of those before.
typedef struct {
  qv_settings asked; // what is set here is not varied
  bool layout_asked;
  qv_settings best; // at first, `asked` with a grid
  qv_settings candidates[QV_MOST_CANDIDATES];
  int count;
} qv_sweep;

// What a backend is asked to describe. An attempt that could not start has only its settings, and a
// setup that plans only has no worker.
typedef struct {
  const qv_settings *settings;
  const qv_setup *setup;
  const qv_plan *plan;
  const void *worker;
  int threads; // that had work, on all ranks
  double rate; // of the matrix elements
} qv_subject;

struct qv_backend {
  const char *name, *summary;
  // Fills in a setup that has its name and settings. NULL if the backend is not in this build.
  qv_status (*configure)(const qv_process *process, qv_setup *setup, qv_error *error);
  // Adds the candidates of a sweep, from 0 on. Returns false past the last sweep.
  bool (*list_candidates)(int number, qv_sweep *sweep);
  void (*describe)(const qv_subject *subject, qv_topic topic, qv_facts *facts);
  const char *needs;  // what a build lacks if `configure` is NULL
  const char *advice; // for a user whose run it could not serve; or NULL
  bool uses_device;   // whether its ranks are best placed near a device on the bus
};

// Every backend, built or not. The list ends with NULL.
extern const qv_backend *const qv_backends[];

// The programs' default, which is the first that is built.
const qv_backend *qv_default_backend(void);

// The library's default, and the one that others are checked against.
extern const qv_backend *const qv_calling_thread_backend, *const qv_reference_backend;

// A backend by its name, or the default for NULL. One that is not built is given, but is a failure.
qv_status qv_find_backend(const char *name, const qv_backend **backend, qv_error *error);

qv_status qv_configure(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                       qv_error *error);

// A team of up to 64 workers that belong to the calling thread, and take turns.
void qv_serial_team(const qv_setup *setup, int workers, qv_turn *turn, void *context);

#endif
