// The stand-in's blocks. Each thread is a coroutine, which runs until its next barrier.
#include "tests/cuda_stand_in/stand_in.h"

#include <setjmp.h>
#include <stdlib.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 18, FINISHED = -1, MOST_BARRIERS = 16 };

dim3 threadIdx, blockIdx, blockDim, gridDim;
double shared_memory[MOST_SHARED_BYTES / sizeof(double)]; // the name that the kernels declare

// A thread, or the scheduler.
typedef struct {
  ucontext_t start;
  jmp_buf place;
  const void *stack;
  size_t stack_bytes;
  bool started;
  int stop; // the line of the barrier that it waits at, or FINISHED
} coroutine;

static coroutine threads[MOST_THREADS], scheduler, *current;
static qv_device_function *running_kernel;
static const qv_launch *running_launch;
static size_t skipped_barrier;
static bool stray_barrier;

// ASan has to be told about every change of stack. Without it these are absent.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

static void arrive(void *fake_stack) {
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(fake_stack, current ? &scheduler.stack : NULL,
                                    current ? &scheduler.stack_bytes : NULL);
}

// swapcontext would make a system call each time, and ASan warns about it.
static void jump(coroutine *from, coroutine *to) {
  void *fake_stack = NULL;
  from->started = true;
  if (_setjmp(from->place)) {
    arrive(fake_stack);
    return;
  }
  current = to == &scheduler ? NULL : to;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_bytes);
  if (to->started)
    _longjmp(to->place, 1);
  setcontext(&to->start);
}

// A coroutine lives on, and runs the same thread of every later block.
static void thread_main(void) {
  arrive(NULL);
  for (;;) {
    running_kernel(*running_launch);
    current->stop = FINISHED;
    jump(current, &scheduler);
  }
}

static void resume(unsigned index) {
  coroutine *thread = &threads[index];
  if (!thread->stack) {
    getcontext(&thread->start);
    thread->stack = thread->start.uc_stack.ss_sp = malloc(STACK_BYTES);
    thread->stack_bytes = thread->start.uc_stack.ss_size = STACK_BYTES;
    makecontext(&thread->start, thread_main, 0);
  }
  threadIdx.x = index;
  jump(&scheduler, thread);
}

static size_t barrier_number(int line) {
  static int lines[MOST_BARRIERS];
  size_t k = 0;
  while (lines[k] && lines[k] != line)
    k++;
  lines[k] = line;
  return k + 1;
}

void stand_in_barrier(int line) {
  if (barrier_number(line) == skipped_barrier)
    return;
  if (!current) {
    stray_barrier = true;
    return;
  }
  current->stop = line;
  jump(current, &scheduler);
}

unsigned atomicAdd(unsigned *counter, unsigned step) {
  *counter += step;
  return *counter - step;
}

static void shuffle(unsigned *order, unsigned count) {
  static uint64_t state = 1;
  for (unsigned k = count; k > 1; k--) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    const unsigned other = (unsigned)(state >> 33) % k, kept = order[k - 1];
    order[k - 1] = order[other];
    order[other] = kept;
  }
}

static bool run_block(unsigned *order, bool shuffled) {
  for (bool first_pass = true;; first_pass = false) {
    if (shuffled)
      shuffle(order, blockDim.x);
    resume(order[0]);
    const int stop = threads[order[0]].stop;
    for (unsigned k = 1; k < blockDim.x; k++) {
      if (first_pass && stop == FINISHED) { // a kernel without barriers needs no coroutines
        threadIdx.x = order[k];
        running_kernel(*running_launch);
        continue;
      }
      resume(order[k]);
      if (threads[order[k]].stop != stop)
        return false;
    }
    if (stop == FINISHED)
      return !stray_barrier;
  }
}

bool stand_in_run_grid(qv_device_function *kernel, const qv_launch *launch, unsigned blocks,
                       unsigned block_threads, size_t shared_bytes) {
  running_kernel = kernel;
  running_launch = launch;
  skipped_barrier = stand_in_number("STAND_IN_SKIP_BARRIER", 0);
  gridDim.x = blocks;
  blockDim.x = block_threads;
  const bool backward = stand_in_setting_is("STAND_IN_ORDER", "backward");
  unsigned order[MOST_THREADS] = {0};
  for (unsigned k = 0; k < block_threads; k++)
    order[k] = backward ? block_threads - 1 - k : k;

  ASAN_POISON_MEMORY_REGION(shared_memory, sizeof shared_memory);
  ASAN_UNPOISON_MEMORY_REGION(shared_memory, shared_bytes);
  for (blockIdx.x = blocks; blockIdx.x--;) {
    memset(shared_memory, 0xFF, shared_bytes);
    if (!run_block(order, !getenv("STAND_IN_ORDER")))
      return false;
  }
  return true;
}
