// Starts blocks, and hands each instruction to its handler.
#include "machine.h"

#include <algorithm>
#include <cfenv>

// Constant bank 0 starts with what the driver tells a kernel, in 32-bit words.
void set_arguments(const Launch &launch, const std::vector<std::string> &arguments) {
  enum { BLOCK = 0, GRID = 3, SHARED_BASE = 6, LOCAL_BASE = 8, STACK = 10, DYNAMIC_SHARED = 11 };
  const Kernel &kernel = *launch.kernel;
  u32 *words = (u32 *)kernel.banks[0].data();
  std::copy_n(launch.block, 3, words + BLOCK);
  std::copy_n(launch.grid, 3, words + GRID);
  words[SHARED_BASE + 1] = SHARED_WINDOW;
  words[LOCAL_BASE + 1] = LOCAL_WINDOW;
  words[STACK] = kernel.stack_bytes;
  words[DYNAMIC_SHARED] = launch.shared_bytes - kernel.static_shared_bytes;
  for (size_t k = 0; k < arguments.size(); k++)
    std::ranges::copy(arguments[k],
                      &kernel.banks[0][kernel.parameter_start + kernel.parameters[k].offset]);
}

static bool may_share_bytes(const Instruction &instruction) {
  return instruction.opcode && instruction.bytes < 4 &&
         (instruction.opcode->name == "STS" || instruction.opcode->name == "ST");
}

// Registers and memory start as NaN, so that a result shows when it depends on them.
void start_block(Block &block, const Launch &launch, u64 number) {
  if (block.warps.empty())
    block.shadow_bytes = std::ranges::any_of(launch.kernel->code, may_share_bytes) ? 1 : 4;
  block.launch = &launch;
  block.number = number;
  block.epoch = 1;
  block.live_warps = launch.warps();
  block.waiting_warps = 0;
  block.shared.assign(gpu().shared_start + launch.shared_bytes, -1);
  block.shadows.assign(block.shared.size() / block.shadow_bytes + 1, Shadow());
  block.warps.resize(launch.warps());
  for (Warp &warp : block.warps) {
    memset(warp.registers, 0xff, sizeof warp.registers);
    warp.registers[RZ] = warp.registers[RZ + 1] = {};
    std::ranges::fill(warp.predicates, 0);
    warp.predicates[PT] = ALL_LANES;
    warp.pc = warp.epoch = 0;
    warp.first_thread = WARP * (&warp - block.warps.data());
    warp.running = warp.alive =
        where([&](int l) { return warp.first_thread + l < launch.threads(); });
    warp.at_barrier = false;
    warp.block = &block;
    warp.stacks.assign(WARP * launch.kernel->stack_bytes, -1);
  }
}

Step::Step(Warp &warp, const Instruction &instruction) : warp(warp), instruction(instruction) {
  lanes = predicate(instruction.guard) & (instruction.uniform ? ALL_LANES : warp.running);
}

void execute(Step &step) {
  step.warp.pc++;
  if (!step.lanes)
    return;
  if (!step.instruction.opcode)
    step.unknown();
  const int rounding = step.has("RM")   ? FE_DOWNWARD
                       : step.has("RP") ? FE_UPWARD
                       : step.has("RZ") ? FE_TOWARDZERO
                                        : FE_TONEAREST;
  if (rounding != FE_TONEAREST)
    fesetround(rounding);
  step.instruction.opcode->execute(step);
  if (rounding != FE_TONEAREST)
    fesetround(FE_TONEAREST);
}

void Step::set_comparison(Mask first, Mask second) {
  const Mask other = predicate(4);
  const auto combine = [&](Mask m) {
    return has("OR") ? m | other : has("XOR") ? m ^ other : m & other;
  };
  set_predicate(operand(0), combine(first));
  set_predicate(operand(1), combine(second));
}

const char *Step::constant(const Operand &from, int lane, size_t bytes) const {
  const auto &banks = warp.block->launch->kernel->banks;
  const u32 offset =
      from.value + warp.registers[from.index][lane] + warp.registers[from.uniform][lane];
  if (size_t(from.bank) >= std::size(banks) || offset + bytes > banks[from.bank].size())
    fault("constant memory out of bounds", lane);
  return &banks[from.bank][offset];
}

void Step::unknown() const {
  fault("unknown instruction (docs/gpu-model.md says how to add it)", std::countr_zero(lanes));
}

void Step::fault(const std::string &what, int lane) const {
  const Kernel &kernel = *warp.block->launch->kernel;
  const u32 offset = 16 * (&instruction - kernel.code.data());
  stop("%s\n  /*%04x*/ %s\n  in %s, block %lu, thread %u\n  %s", what.c_str(), offset,
       instruction.text.c_str(), demangled(kernel.name).c_str(), warp.block->number,
       warp.first_thread + lane, kernel.module->source_line(kernel, offset).c_str());
}
