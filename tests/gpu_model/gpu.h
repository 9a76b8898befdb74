// The GPU that is modelled, and what every file needs.
#pragma once

#include <cstddef>
#include <cstdint>

using u32 = uint32_t;
using u64 = uint64_t;
using i32 = int32_t;
using i64 = int64_t;

constexpr int WARP = 32;
using Mask = u32; // a bit for each lane of a warp
constexpr Mask ALL_LANES = ~0u;

struct Gpu {
  const char *name;
  int architecture; // 90 for sm_90
  int multiprocessors;
  double hertz;
  size_t shared_bytes;  // of a multiprocessor
  size_t storage_bytes; // shared memory and L1 together
  int fp64_interval;    // cycles between a scheduler's FP64 instructions
  u32 shared_start;     // a block's first address in shared memory
};

constexpr size_t RESERVED_SHARED_BYTES = 1024; // for each block

const Gpu &gpu();

// A number from the environment.
size_t setting(const char *variable, size_t otherwise);

// Ends the process with status 99, so that no program can overlook the message.
[[noreturn]] void stop(const char *format, ...) __attribute__((format(printf, 1, 2)));
