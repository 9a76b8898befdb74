// The timing model. Four schedulers each issue at most one instruction a cycle. A warp waits for
// the stall counts and scoreboards that ptxas encoded, for its pipe, and for memory.
#include "timing.h"

#include <algorithm>
#include <cfenv>
#include <numeric>

using std::max;

namespace {

// Assumed latencies, in cycles. Those of ordinary arithmetic are in the stall counts.
constexpr int SHARED_LATENCY = 29, L1_LATENCY = 36, L2_LATENCY = 260, SHUFFLE_LATENCY = 24;
constexpr int FP64_LATENCY = 12, CONSTANT_LATENCY = 28, OTHER_LATENCY = 24, OPERAND_LATENCY = 6;
constexpr int JUMP_LATENCY = 7, BARRIER_LATENCY = 20;
// How far the load-store unit and the stores to L2 may fall behind, in cycles.
constexpr u64 LOAD_STORE_QUEUE = 32, L2_QUEUE = 256;

constexpr int SCHEDULERS = 4, BANKS = 32, SECTOR_BYTES = 32, LINE_SECTORS = 4, WAYS = 8;
constexpr u64 NEVER = ~u64(0);

// Cycles until the pipe takes another instruction from the same scheduler.
int issue_interval(const Instruction &instruction) {
  switch (instruction.pipe) {
  case Pipe::FP64:
    return gpu().fp64_interval;
  case Pipe::SPECIAL:
    return 8;
  case Pipe::IMAD:
    return instruction.has("WIDE") || instruction.has("HI") ? 4 : 2;
  case Pipe::FP32:
  case Pipe::CONSTANT:
  case Pipe::OTHER:
    return 1;
  default:
    return 2;
  }
}

int result_latency(Pipe pipe) {
  return pipe == Pipe::FP64       ? FP64_LATENCY
         : pipe == Pipe::CONSTANT ? CONSTANT_LATENCY
                                  : OTHER_LATENCY;
}

int words_of(const Step &s) {
  return (s.instruction.bytes + 3) / 4;
}

struct Line {
  u64 tag = 0, last_use = 0;
  u64 filled[LINE_SECTORS] = {}; // when each sector arrives; 0 if absent
};

struct Scheduler {
  std::vector<Warp *> warps;
  size_t last = 0; // it keeps to one warp until that stalls
  u64 pipe_free[PIPES] = {};
};

class Multiprocessor {
public:
  explicit Multiprocessor(const Launch &launch);
  Counts run();

private:
  void start_next_block(Block &block);
  u64 schedule(Scheduler &scheduler);
  void issue(Scheduler &scheduler, Warp &warp);
  u64 time_memory(const Step &s);
  u64 time_shared(const Step &s);
  u64 time_global(const Step &s);
  u64 time_local(const Step &s);
  u64 time_sectors(const Step &s, std::span<const u64> sectors);
  u64 take_passes(int passes);
  u64 &sector_arrival(u64 sector);
  u64 read_sector(u64 sector);

  const Launch &launch;
  const std::vector<Instruction> &code;
  std::vector<Block> blocks;
  u64 blocks_started = 0, blocks_finished = 0;
  Scheduler schedulers[SCHEDULERS];
  std::vector<Line> l1;
  u64 now = 1, load_store_free = 0, l2_free = 0;
  Counts counts;
};

Multiprocessor::Multiprocessor(const Launch &launch) : launch(launch), code(launch.kernel->code) {
  blocks.resize(std::min<u64>(
      launch.blocks(), resident_blocks(*launch.kernel, launch.threads(), launch.shared_bytes)));
  int count = 0;
  for (Block &block : blocks) {
    start_next_block(block);
    for (Warp &warp : block.warps)
      schedulers[count++ % SCHEDULERS].warps.push_back(&warp);
  }
  // L1 gets what shared memory leaves, and that comes in a few sizes.
  size_t carved = 0;
  for (size_t kilobytes : {8, 16, 32, 64, 100, 132, 164, 196, 228})
    if (carved < blocks.size() * (launch.shared_bytes + RESERVED_SHARED_BYTES))
      carved = kilobytes << 10;
  l1.resize((gpu().storage_bytes - carved) / (LINE_SECTORS * SECTOR_BYTES));
}

void Multiprocessor::start_next_block(Block &block) {
  start_block(block, launch, blocks_started++);
  for (Warp &warp : block.warps) {
    warp.ready = now;
    std::ranges::fill(warp.scoreboards, 0);
  }
}

Counts Multiprocessor::run() {
  for (;;) {
    u64 next = NEVER;
    for (int k = 0; k < SCHEDULERS; k++)
      next = std::min(next, schedule(schedulers[(now + k) % SCHEDULERS]));
    if (blocks_finished == launch.blocks())
      break;
    if (next == NEVER)
      stop("deadlock at a barrier in %s", demangled(launch.kernel->name).c_str());
    now = next;
  }
  counts.cycles = now;
  return counts;
}

// Issues an instruction if one is ready, and returns the first cycle at which the next might be.
u64 Multiprocessor::schedule(Scheduler &scheduler) {
  u64 next = NEVER;
  const size_t count = scheduler.warps.size();
  for (size_t tried = 0, k = scheduler.last; tried < count;
       tried++, k = k + 1 < count ? k + 1 : 0) {
    Warp &warp = *scheduler.warps[k];
    if (!warp.alive || warp.at_barrier)
      continue;
    u64 ready = warp.ready;
    if (ready <= now) {
      const Pipe pipe = code[warp.pc].pipe;
      ready = scheduler.pipe_free[int(pipe)];
      if (pipe == Pipe::MEMORY && load_store_free > LOAD_STORE_QUEUE)
        ready = max(ready, load_store_free - LOAD_STORE_QUEUE);
    }
    if (ready <= now) {
      issue(scheduler, warp);
      scheduler.last = k;
      return now + 1;
    }
    next = std::min(next, ready);
  }
  return next;
}

void Multiprocessor::issue(Scheduler &scheduler, Warp &warp) {
  const Instruction &instruction = code[warp.pc];
  Block &block = *warp.block;
  const u32 epoch = block.epoch;
  counts.by_pipe[int(instruction.pipe)]++;
  counts.lanes += std::popcount(warp.running);
  Step step(warp, instruction);
  execute(step);
  counts.divergences += step.diverged;

  scheduler.pipe_free[int(instruction.pipe)] = now + issue_interval(instruction);
  u64 written = now + result_latency(instruction.pipe), read = now + OPERAND_LATENCY;
  if (step.space != Space::NONE) {
    written = time_memory(step);
    read = max(read, load_store_free + 4);
  }
  for (auto [board, time] : {std::pair(instruction.write_scoreboard, written),
                             std::pair(instruction.read_scoreboard, read)})
    if (board < int(std::size(warp.scoreboards)))
      warp.scoreboards[board] = max(warp.scoreboards[board], time);

  warp.ready = now + max(1, instruction.stall) + step.jumps * JUMP_LATENCY;
  for (u32 waits = warp.alive ? code[warp.pc].wait_mask : 0; waits; waits &= waits - 1)
    warp.ready = max(warp.ready, warp.scoreboards[std::countr_zero(waits)]);
  if (block.epoch != epoch) {
    counts.barriers++;
    for (Warp &released : block.warps)
      released.ready = max(released.ready, now + BARRIER_LATENCY);
  }
  if (!block.live_warps) {
    blocks_finished++;
    if (blocks_started < launch.blocks())
      start_next_block(block);
  }
}

// The load-store unit makes one pass of 128 bytes a cycle. Returns the cycle of the last.
u64 Multiprocessor::take_passes(int passes) {
  return load_store_free = max(load_store_free, now) + passes;
}

// Each of these returns the cycle at which the result arrives.
u64 Multiprocessor::time_memory(const Step &s) {
  return s.space == Space::SHARED   ? time_shared(s)
         : s.space == Space::GLOBAL ? time_global(s)
         : s.space == Space::LOCAL  ? time_local(s)
                                    : take_passes(1) + SHUFFLE_LATENCY;
}

// Wide accesses go by half or quarter warps; twice as many lanes if neighbours share addresses.
// Such a group takes as many passes as its busiest bank has different addresses.
u64 Multiprocessor::time_shared(const Step &s) {
  const int words = words_of(s);
  const auto is_paired = [&](int distance) {
    return !(s.lanes & where([&](int l) {
               return bit(s.lanes, l ^ distance) && s.addresses[l] != s.addresses[l ^ distance];
             }));
  };
  const int group = WARP / words * (words > 1 && (is_paired(1) || is_paired(2)) ? 2 : 1);
  int passes = 0;
  for (int first = 0; first < WARP; first += group) {
    u32 seen[BANKS][WARP];
    int depth[BANKS] = {}, deepest = 0;
    for (int lane = first; lane < first + group; lane++) {
      const u32 word = s.addresses[lane] / 4, bank = word % BANKS;
      if (bit(s.lanes, lane) && !std::count(seen[bank], seen[bank] + depth[bank], word)) {
        seen[bank][depth[bank]++] = word;
        deepest = max(deepest, depth[bank]);
      }
    }
    passes += deepest;
    counts.conflict_passes += max(0, deepest - 1);
  }
  counts.shared_accesses++;
  counts.shared_passes += passes;
  return take_passes(passes) + SHARED_LATENCY - 1;
}

// The sector's entry in L1. If its line is absent, that replaces the least recently used.
u64 &Multiprocessor::sector_arrival(u64 sector) {
  const u64 tag = sector / LINE_SECTORS;
  Line *set = &l1[(tag * 0x9e3779b97f4a7c15 >> 32) % (l1.size() / WAYS) * WAYS];
  Line *line = std::ranges::find(set, set + WAYS, tag, &Line::tag);
  if (line == set + WAYS) {
    line = std::ranges::min_element(set, set + WAYS, {}, &Line::last_use);
    *line = {tag};
  }
  line->last_use = load_store_free;
  return line->filled[sector % LINE_SECTORS];
}

// L2 always hits, and moves one sector a cycle.
u64 Multiprocessor::read_sector(u64 sector) {
  u64 &arrival = sector_arrival(sector);
  if (!arrival) {
    l2_free = max(l2_free, load_store_free) + 1;
    arrival = l2_free + L2_LATENCY;
    counts.l1_misses++;
  }
  return max(arrival, load_store_free + L1_LATENCY);
}

// Stores go through to L2, and stay in L1.
u64 Multiprocessor::time_sectors(const Step &s, std::span<const u64> sectors) {
  const int passes = (sectors.size() + LINE_SECTORS - 1) / LINE_SECTORS;
  counts.l1_passes += passes;
  u64 done = take_passes(passes);
  for (const u64 sector : sectors) {
    if (s.stores && s.space == Space::LOCAL)
      sector_arrival(sector) = load_store_free;
    done = max(done, read_sector(sector));
  }
  if (s.stores) {
    l2_free = max(l2_free, load_store_free) + sectors.size();
    load_store_free = max(load_store_free, l2_free - std::min(l2_free, L2_QUEUE));
  }
  return done;
}

u64 Multiprocessor::time_global(const Step &s) {
  u64 sectors[WARP];
  size_t count = 0;
  for (int lane = 0; lane < WARP; lane++) {
    const u64 sector = s.addresses[lane] / SECTOR_BYTES;
    if (bit(s.lanes, lane) && !std::count(sectors, sectors + count, sector))
      sectors[count++] = sector;
  }
  counts.global_accesses++;
  return time_sectors(s, {sectors, count});
}

// A warp's stacks are interleaved by words, so each word is a line. One lane stands for all.
u64 Multiprocessor::time_local(const Step &s) {
  const u64 start = u64(s.warp.stacks.data()) + WARP * s.addresses[std::countr_zero(s.lanes)];
  u64 sectors[4 * LINE_SECTORS];
  const size_t count = words_of(s) * LINE_SECTORS;
  std::iota(sectors, sectors + count, start / SECTOR_BYTES / LINE_SECTORS * LINE_SECTORS);
  counts.local_accesses++;
  return time_sectors(s, {sectors, count});
}

} // namespace

int resident_blocks(const Kernel &kernel, u32 threads, size_t shared_bytes) {
  constexpr int MOST_BLOCKS = 32, MOST_WARPS = 64, SCHEDULER_REGISTERS = 16384;
  const int warps = (threads + WARP - 1) / WARP;
  const int warp_registers = (max(kernel.registers, 1) + 7) / 8 * 8 * WARP;
  const size_t block_bytes = (shared_bytes + RESERVED_SHARED_BYTES + 127) / 128 * 128;
  return std::min({MOST_BLOCKS, MOST_WARPS / warps,
                   SCHEDULER_REGISTERS / warp_registers * SCHEDULERS / warps,
                   int(gpu().shared_bytes / block_bytes)});
}

// A GPU raises no floating-point exception on the host.
Counts run(const Launch &launch) {
  std::fenv_t hosts;
  std::feholdexcept(&hosts);
  const Counts counts = Multiprocessor(launch).run();
  std::fesetenv(&hosts);
  return counts;
}
