// What the parts of the stand-in share.
#ifndef QV_TESTS_CUDA_STAND_IN_STAND_IN_H
#define QV_TESTS_CUDA_STAND_IN_STAND_IN_H

#include "backends/cuda/host.h"

// These macros do nothing without ASan.
#include <sanitizer/asan_interface.h>

enum { MOST_THREADS = 1024, MOST_SHARED_BYTES = 227 << 10 }; // an H100's

size_t stand_in_number(const char *variable, size_t otherwise);
bool stand_in_setting_is(const char *variable, const char *value);

// What a launch with this block fails with.
cudaError_t stand_in_check_launch(const void *kernel, unsigned threads, size_t shared_bytes);

// The register cap of a matrix-element kernel, or 0 for another.
int stand_in_register_cap(const void *kernel);

// Whether one allocation holds all these bytes.
bool stand_in_is_device(const void *memory, size_t bytes);
bool stand_in_is_pinned(const void *memory, size_t bytes);

// Device memory is open only while queued work runs.
void stand_in_open_device_memory(bool open);

// Runs a kernel. Returns false if the threads of a block disagree about a barrier.
bool stand_in_run_grid(qv_device_function *kernel, const qv_launch *launch, unsigned blocks,
                       unsigned block_threads, size_t shared_bytes);

#endif
