// Loads, stores and atomics, with the checks of bounds and of shared memory.
#include "machine.h"

#include <sys/mman.h>

// From each allocation's start to its end. Never destroyed, since programs free memory at exit.
static std::map<u64, u64> &bounds = *new std::map<u64, u64>;
static std::pair<u64, u64> last_found;

// One byte more is mapped, so that no allocation starts where another ends.
char *allocate_device(size_t bytes) {
  void *memory =
      mmap(nullptr, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return nullptr;
  bounds[u64(memory)] = u64(memory) + bytes;
  return (char *)memset(memory, 0xff, bytes);
}

void protect_device(void *memory, size_t bytes, bool open) {
  mprotect(memory, bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

bool free_device(void *memory) {
  const auto found = bounds.find(u64(memory));
  if (found == bounds.end())
    return !memory;
  munmap(memory, found->second - found->first + 1);
  bounds.erase(found);
  last_found = {};
  return true;
}

bool is_device_range(const void *start, size_t bytes) {
  const u64 address = u64(start);
  if (address < last_found.first || address >= last_found.second) {
    const auto next = bounds.upper_bound(address);
    if (next == bounds.begin())
      return false;
    last_found = *std::prev(next);
  }
  return address <= last_found.second && bytes <= last_found.second - address;
}

[[noreturn]] static void bad_access(const Step &s, int lane, const char *what) {
  char text[160];
  snprintf(text, sizeof text, "%s, at address %#lx", what, s.addresses[lane]);
  s.fault(text, lane);
}

// Whether another thread made the earlier use, with no barrier since.
static bool races(const Shadow::Use &earlier, const Shadow::Use &now) {
  return earlier.block_epoch == now.block_epoch &&
         (earlier.warp != now.warp ||
          (earlier.lane != now.lane && earlier.warp_epoch == now.warp_epoch));
}

static void check_shared(const Step &s, int lane) {
  Block &block = *s.warp.block;
  const Shadow::Use now = {block.epoch, s.warp.epoch, short(s.warp.first_thread / WARP),
                           short(lane)};
  bool written = false;
  Shadow *shadow = &block.shadows[s.addresses[lane] / block.shadow_bytes];
  for (int done = 0; done < s.instruction.bytes; done += block.shadow_bytes, shadow++) {
    if (races(shadow->write, now))
      bad_access(s, lane, "shared memory race: another thread wrote here since the last barrier");
    written |= shadow->write.block_epoch != 0;
    if (s.stores && races(shadow->read, now))
      bad_access(s, lane, "shared memory race: another thread read here since the last barrier");
    if (s.stores)
      shadow->write = now;
    else if (!races(shadow->read, now))
      shadow->read = now;
    else if (shadow->read.warp == now.warp)
      shadow->read.lane = Shadow::Use::SOME_LANES;
    else
      shadow->read.warp = Shadow::Use::SOME_WARPS;
  }
  // ptxas widens loads over padding, so one written part is enough.
  if (!s.stores && !written)
    bad_access(s, lane, "read of unwritten shared memory");
}

// Checks a lane's access, and finds its bytes.
static char *locate(const Step &s, int lane) {
  const u64 address = s.addresses[lane], bytes = s.instruction.bytes;
  if (address & (bytes - 1))
    bad_access(s, lane, "misaligned access");
  if (s.space == Space::SHARED) {
    if (address < gpu().shared_start || address + bytes > s.warp.block->shared.size())
      bad_access(s, lane, "shared memory out of bounds");
    check_shared(s, lane);
    return &s.warp.block->shared[address];
  }
  if (s.space == Space::LOCAL) {
    const size_t stack_bytes = s.warp.stacks.size() / WARP;
    if (address + bytes > stack_bytes)
      bad_access(s, lane, "local memory out of bounds");
    return &s.warp.stacks[lane * stack_bytes + address];
  }
  if (!is_device_range((char *)address, bytes))
    bad_access(s, lane, "global memory out of bounds");
  return (char *)address;
}

// A space of NONE stands for a generic pointer, which tells its own.
static void find_addresses(Step &s, int place, Space space) {
  constexpr u32 WINDOW_MASK = 0xffffff;
  const Operand &at = s.operand(place);
  const Lanes<u32> *r = &s.warp.registers[at.index], *u = &s.warp.registers[at.uniform];
  const bool wide = at.wide || at.uniform == RZ;
  s.space = space;
  if (space == Space::SHARED || space == Space::LOCAL) {
    s.addresses =
        each([&](int l) -> u64 { return (r[0][l] * at.scale + u[0][l] + at.value) & WINDOW_MASK; });
    return;
  }
  s.addresses = each([&](int l) {
    return (r[0][l] | (wide ? u64(r[1][l]) << 32 : 0)) + (u[0][l] | u64(u[1][l]) << 32) + at.value;
  });
  if (space == Space::GLOBAL)
    return;
  const auto space_of = [&](int l) {
    const u32 window = s.addresses[l] >> 32;
    return window == LOCAL_WINDOW    ? Space::LOCAL
           : window == SHARED_WINDOW ? Space::SHARED
                                     : Space::GLOBAL;
  };
  s.space = space_of(std::countr_zero(s.lanes));
  if (const Mask others = s.lanes & where([&](int l) { return space_of(l) != s.space; }))
    s.fault("one access to several kinds of memory is not modelled", std::countr_zero(others));
  if (s.space != Space::GLOBAL)
    s.addresses = each([&](int l) { return s.addresses[l] & ~0u; });
}

template <class Function> static void for_each_lane(const Step &s, Function function) {
  for (Mask left = s.lanes; left; left &= left - 1)
    function(std::countr_zero(left));
}

static void read_into(Step &s, int place, int lane, const char *from) {
  const int index = s.operand(place).index, bytes = s.instruction.bytes;
  if (index == RZ)
    return;
  if (bytes == 1)
    s.warp.registers[index][lane] = s.has("S8") ? *(int8_t *)from : *(uint8_t *)from;
  if (bytes == 2)
    s.warp.registers[index][lane] = s.has("S16") ? *(int16_t *)from : *(uint16_t *)from;
  for (int word = 0; word < bytes / 4; word++)
    memcpy(&s.warp.registers[index + word][lane], from + 4 * word, 4);
}

// LDC d, c[bank][address]
static void load_constant(Step &s) {
  for_each_lane(
      s, [&](int l) { read_into(s, 0, l, s.constant(s.operand(1), l, s.instruction.bytes)); });
}

// LDG d, [address]
template <Space space> static void load(Step &s) {
  if (s.operand_count() != 2)
    s.unknown();
  find_addresses(s, 1, space);
  for_each_lane(s, [&](int l) { read_into(s, 0, l, locate(s, l)); });
}

// STG [address], a
template <Space space> static void store(Step &s) {
  s.stores = true;
  find_addresses(s, 0, space);
  const int index = s.operand(1).index, bytes = s.instruction.bytes;
  for_each_lane(s, [&](int l) {
    char *to = locate(s, l);
    if (bytes < 4)
      memcpy(to, &s.warp.registers[index][l], bytes);
    for (int word = 0; word < bytes / 4; word++)
      memcpy(to + 4 * word, &s.warp.registers[index == RZ ? RZ : index + word][l], 4);
  });
}

// For the race check an atomic counts as a read: it conflicts with plain stores only.
template <class T> static void add_in_place(Step &s, int place) {
  const auto addend = s.has("POPC") ? each([](int) { return T(1); }) : s.get<T>(place + 1);
  for_each_lane(s, [&](int l) {
    char *target = locate(s, l);
    if (place > 0)
      read_into(s, place - 1, l, target);
    *(T *)target += addend[l];
  });
}

// ATOMG p, old, [address], a; ATOMS old, [address], a; RED [address], a
template <Space space, int place> static void atomic_add(Step &s) {
  find_addresses(s, place, space);
  const auto add = s.has("F64")               ? add_in_place<double>
                   : s.has("F32")             ? add_in_place<float>
                   : s.instruction.bytes == 8 ? add_in_place<u64>
                                              : add_in_place<u32>;
  add(s, place);
}

constexpr std::string_view ACCESS = "E U8 S8 U16 S16 64 128 CONSTANT LU EF EL STRONG SM GPU SYS";
constexpr std::string_view ATOMIC = "E ADD 64 F32 F64 RN FTZ STRONG GPU";

const std::vector<Opcode> MEMORY_OPCODES = {
    {"LDC", load_constant, Pipe::CONSTANT, "U8 S8 U16 S16 64"},
    {"LDG", load<Space::GLOBAL>, Pipe::MEMORY, ACCESS},
    {"LDS", load<Space::SHARED>, Pipe::MEMORY, ACCESS},
    {"LDL", load<Space::LOCAL>, Pipe::MEMORY, ACCESS},
    {"LD", load<Space::NONE>, Pipe::MEMORY, ACCESS},
    {"STG", store<Space::GLOBAL>, Pipe::MEMORY, ACCESS},
    {"STS", store<Space::SHARED>, Pipe::MEMORY, ACCESS},
    {"STL", store<Space::LOCAL>, Pipe::MEMORY, ACCESS},
    {"ST", store<Space::NONE>, Pipe::MEMORY, ACCESS},
    {"ATOMG", atomic_add<Space::GLOBAL, 2>, Pipe::MEMORY, ATOMIC},
    {"RED", atomic_add<Space::GLOBAL, 0>, Pipe::MEMORY, ATOMIC},
    {"REDG", atomic_add<Space::GLOBAL, 0>, Pipe::MEMORY, ATOMIC},
    {"ATOMS", atomic_add<Space::SHARED, 1>, Pipe::MEMORY, "ADD POPC INC 32"},
};
