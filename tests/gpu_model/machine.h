// The state of running blocks, and what a handler uses to read and write its operands.
#pragma once

#include "module.h"

#include <array>
#include <bit>
#include <cstring>

template <class T> using Lanes = std::array<T, WARP>;

// The value of `function(lane)` for each lane.
template <class Function> auto each(Function function) {
  Lanes<decltype(function(0))> values;
  for (int lane = 0; lane < WARP; lane++)
    values[lane] = function(lane);
  return values;
}

// The lanes for which `function(lane)` is true.
template <class Function> Mask where(Function function) {
  Mask mask = 0;
  for (int lane = 0; lane < WARP; lane++)
    mask |= Mask(bool(function(lane))) << lane;
  return mask;
}

inline u32 bit(Mask mask, int lane) {
  return mask >> lane & 1;
}

struct Launch {
  Kernel *kernel;
  u32 grid[3], block[3];
  size_t shared_bytes; // static and dynamic

  u32 threads() const {
    return block[0] * block[1] * block[2];
  }
  u32 warps() const {
    return (threads() + WARP - 1) / WARP;
  }
  u64 blocks() const {
    return u64(grid[0]) * grid[1] * grid[2];
  }
};

// The upper halves of generic pointers into local and shared memory. No host address has them.
constexpr u32 LOCAL_WINDOW = 0x1000000, SHARED_WINDOW = 0x2000000;

// Lanes that have left the running ones, and what they wait for.
struct Path {
  enum { RUNNABLE = -1, /* 0 to 15 are BSYNC's */ BLOCK_BARRIER = 16, WARP_BARRIER = 17 };
  u32 pc;
  Mask lanes;
  int barrier = RUNNABLE;
  Mask members = ALL_LANES; // of a WARP_BARRIER
};

struct Block;

struct Warp {
  alignas(64) Lanes<u32> registers[REGISTERS]; // a uniform one is repeated in every lane
  Mask predicates[PREDICATES];
  Mask convergence[16]; // the lanes that each BSYNC waits for
  u32 pc;               // in instructions
  Mask running, alive;
  std::vector<Path> paths;
  bool at_barrier;
  u32 epoch; // counts __syncwarp
  u32 first_thread;
  Block *block;
  std::vector<char> stacks;

  u64 ready, scoreboards[6]; // cycles, kept by timing.cpp
};

// The last write and the last reads of a piece of shared memory.
struct Shadow {
  struct Use {
    enum { SOME_LANES = -1, SOME_WARPS = -1 };
    u32 block_epoch = 0, warp_epoch = 0;
    short warp = 0, lane = 0;
  } write, read;
};

struct Block {
  const Launch *launch;
  u64 number;
  u32 epoch; // counts __syncthreads, from 1
  u32 live_warps, waiting_warps;
  std::vector<Warp> warps;
  std::vector<char> shared;
  std::vector<Shadow> shadows;
  int shadow_bytes; // what one shadow covers
};

enum class Space { NONE, GLOBAL, SHARED, LOCAL, SHUFFLE };

// One instruction of one warp. Operands are given by their place in the text, from 0.
struct Step {
  Warp &warp;
  const Instruction &instruction;
  Mask lanes; // those that run and pass the guard

  // What the handler did, for timing.cpp.
  int jumps = 0;
  bool diverged = false, stores = false;
  Space space = Space::NONE;
  Lanes<u64> addresses;

  Step(Warp &warp, const Instruction &instruction);

  bool has(Modifier modifier) const {
    return instruction.has(modifier);
  }
  const Operand &operand(int place) const {
    return instruction.operands[place];
  }
  int operand_count() const {
    return instruction.operands.size();
  }

  // Without the operand's -, | | and ~. T has 32 or 64 bits; the latter take a pair of registers.
  template <class T> Lanes<T> raw(int place) const {
    const Operand &from = operand(place);
    if (from.kind == Operand::REGISTER) {
      const Lanes<u32> *r = &warp.registers[from.index];
      return each([&](int l) { return T(r[0][l] | (sizeof(T) == 8 ? u64(r[1][l]) << 32 : 0)); });
    }
    T value = from.kind == Operand::REAL && sizeof(T) == 8 ? u64(from.value) << 32 : from.value;
    if (from.kind == Operand::CONSTANT)
      memcpy(&value, constant(from, 0, sizeof value), sizeof value);
    else if (from.kind != Operand::INTEGER && from.kind != Operand::REAL)
      unknown();
    return each([&](int) { return value; });
  }

  // With them. T is u32, u64, float or double.
  template <class T> Lanes<T> get(int place) const {
    using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;
    const Operand &from = operand(place);
    const auto bits = raw<Bits>(place);
    if constexpr (std::is_integral_v<T>) {
      const Bits flip = -Bits(from.negated || from.inverted);
      return each([&](int l) { return T((bits[l] ^ flip) + from.negated); });
    } else {
      const Bits sign = Bits(1) << (8 * sizeof(T) - 1);
      const Bits keep = from.absolute ? ~sign : ~Bits(0), flip = from.negated ? sign : 0;
      return each([&](int l) { return std::bit_cast<T>((bits[l] & keep) ^ flip); });
    }
  }

  template <class T> void set(int place, const Lanes<T> &values) {
    const int index = operand(place).index;
    if (index == RZ)
      return;
    using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;
    for (size_t word = 0; word < sizeof(T) / 4; word++) {
      Lanes<u32> &to = warp.registers[index + word];
      const auto part =
          each([&](int l) { return u32(std::bit_cast<Bits>(values[l]) >> 32 * word); });
      to = lanes == ALL_LANES ? part : each([&](int l) { return bit(lanes, l) ? part[l] : to[l]; });
    }
  }

  Mask predicate(const Operand &from) const {
    return warp.predicates[from.index] ^ -Mask(from.inverted);
  }
  Mask predicate(int place) const {
    return predicate(operand(place));
  }

  void set_predicate(const Operand &to, Mask value) {
    if (to.index != PT)
      warp.predicates[to.index] = (warp.predicates[to.index] & ~lanes) | (value & lanes);
  }

  // The two results of ISETP and its like, each combined with operand 4.
  void set_comparison(Mask first, Mask second);

  const char *constant(const Operand &from, int lane, size_t bytes) const;

  // These stop the run, and say where.
  [[noreturn]] void unknown() const;
  [[noreturn]] void fault(const std::string &what, int lane) const;
};

// execute.cpp
void set_arguments(const Launch &launch, const std::vector<std::string> &arguments);
void start_block(Block &block, const Launch &launch, u64 number);
void execute(Step &step);

// memory.cpp. Device memory is host memory whose bounds are known. It starts as NaN.
char *allocate_device(size_t bytes);
void protect_device(void *memory, size_t bytes, bool open); // to the host, and so to the model
bool free_device(void *memory);
bool is_device_range(const void *start, size_t bytes);
