// What the host files of the CUDA backend share.
#ifndef QV_BACKENDS_CUDA_HOST_H
#define QV_BACKENDS_CUDA_HOST_H

#include "backends/buffers.h"
#include "backends/cuda/cuda.h"
#include "backends/cuda/kernels.h"
#include "backends/cuda/waves/waves.h"

#include <cuda_runtime_api.h>

// QV_OK for cudaSuccess. Otherwise describes the failure to do `action`, with its remedy.
qv_status qv_cuda_check(cudaError_t result, const char *action, qv_error *error);

// A GPU, and the driver's functions for the calling thread's context. They are NULL without a
// driver.
typedef struct {
  int number;
  int (*get_context)(void **context), (*set_context)(void *context);
} qv_device;

// Sets a pointer to a function of the driver, or to NULL.
void qv_find_in_driver(const char *name, void *function);

qv_device qv_device_of(const qv_setup *setup);

// Makes a device current until the end of the enclosing block, and then gives the thread back the
// context that it had, or none. cudaSetDevice could not: it would start a GPU that is not in use.
typedef struct {
  const qv_device *device;
  void *before;
  cudaError_t result;
} qv_visit;

qv_visit qv_enter(const qv_device *device);
void qv_leave(const qv_visit *visit);
#define QV_VISIT(visit, device)                                                                    \
  __attribute__((cleanup(qv_leave), unused)) const qv_visit visit = qv_enter(device)

// The runtime takes a kernel as an object pointer.
static inline const void *qv_kernel_handle(qv_device_function *kernel) {
  const void *handle = NULL;
  memcpy(&handle, &kernel, sizeof handle);
  return handle;
}

enum { QV_LEAST_CAP = 32, QV_NO_CAP = 255 };

// The files of walks/.
typedef enum {
  QV_UNROLLED_WALK,
  QV_REGISTER_WALK,
  QV_WAVE_WALK,
  QV_THREAD_INTERPRETER,
  QV_BLOCK_INTERPRETER
} qv_walk_kind;

// A compiled kernel, as it is launched.
typedef struct {
  const void *handle;
  int registers;
  size_t stack_bytes;  // of a thread
  size_t shared_bytes; // of a block, the static part included
  int resident_blocks; // on a multiprocessor
  double occupancy;    // resident threads over the most that a multiprocessor holds
} qv_loaded_kernel;

// How the matrix elements of a plan are launched.
typedef struct {
  qv_walk_kind kind;
  void *module;
  qv_loaded_kernel walk, chain; // only four fermions have a chain
  int register_cap;
  unsigned threads, block_events; // of a block
  unsigned most_blocks;           // of a grid
  size_t dynamic_bytes;           // of shared memory
  size_t scratch_bytes;           // of global memory
  qv_waves *waves;                // or NULL
  const qv_quad *tasks;           // their stream, on the device
  qv_program program;             // with its arrays on the device
} qv_walk_launch;

static inline qv_mapping qv_mapping_of(qv_walk_kind kind) {
  return kind == QV_WAVE_WALK || kind == QV_BLOCK_INTERPRETER ? QV_BLOCK_MAPPING
                                                              : QV_THREAD_MAPPING;
}

// Chooses and compiles the walk for the current device, with at most `scratch_limit` bytes of
// global workspace. Refuses a block size that the kernel cannot have. Close it even after a
// failure.
qv_status qv_open_walk(const qv_plan *plan, const qv_setup *setup, qv_precision precision,
                       size_t scratch_limit, qv_walk_launch *launch, qv_error *error);
void qv_close_walk(qv_walk_launch *launch);

// module.c: code that was compiled at run time.
cudaError_t qv_load_image(const void *image, void **module);
cudaError_t qv_unload_image(void *module);

// Fills in all but the occupancy. The kernel may then have `dynamic_bytes` of shared memory.
// No block is resident if the kernel's registers or shared memory do not allow `threads`.
cudaError_t qv_load_kernel(void *module, const char *name, int threads, size_t dynamic_bytes,
                           qv_loaded_kernel *kernel, int *most_threads);
cudaError_t qv_launch_loaded(const qv_loaded_kernel *kernel, unsigned blocks, unsigned threads,
                             size_t dynamic_bytes, qv_launch *argument, cudaStream_t stream);

// The CPU worker that draws and samples a GPU's batches, with Rambo on the host.
qv_status qv_configure_host_rambo(const qv_process *process, const qv_setup *gpu, qv_setup *host,
                                  qv_error *error);

// Empty sets of buffers, and the failure of any allocation in one.
qv_buffers qv_device_buffers(void);
qv_buffers qv_pinned_buffers(void);
qv_status qv_check_buffers(const qv_buffers *memory, const char *kind, qv_error *error);

// A GPU's name, with its number and architecture.
void qv_name_device(int number, const struct cudaDeviceProp *properties, char name[QV_FACT_TEXT]);

void qv_describe_cuda(const qv_subject *subject, qv_topic topic, qv_facts *facts);
bool qv_list_cuda_candidates(int number, qv_sweep *sweep);

extern const qv_worker_calls qv_cuda_calls;
extern const qv_sifter_calls qv_cuda_sifter;

#endif
