// Runs the real kernels on a type that counts arithmetic in place of doing it. It counts as a
// compiler does: a product that goes into a sum is one operation with it, and signs and the
// constants 0 and 1 cost nothing. A division or a square root counts as one.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

namespace {

uint64_t operations;

struct Counted {
  // NOLINTNEXTLINE(misc-non-private-member-variables-in-classes): a plain value, like a double
  enum Kind : uint64_t { ZERO, ONE, CONSTANT, VALUE, PRODUCT } kind;
  Counted() = default;
  Counted(Kind kind) : kind(kind) {}
  Counted(double x) : kind(x == 0 ? ZERO : std::fabs(x) == 1 ? ONE : CONSTANT) {}
  Counted(int x) : Counted(double(x)) {}
};

Counted count(Counted a, Counted b, Counted::Kind result) {
  if (a.kind <= Counted::CONSTANT && b.kind <= Counted::CONSTANT)
    return Counted::CONSTANT;
  operations++;
  return result;
}

Counted operator+(Counted a, Counted b) {
  if (a.kind == Counted::ZERO || b.kind == Counted::ZERO)
    return a.kind == Counted::ZERO ? b : a;
  if (a.kind == Counted::PRODUCT || b.kind == Counted::PRODUCT)
    return Counted::VALUE;
  return count(a, b, Counted::VALUE);
}

Counted operator*(Counted a, Counted b) {
  if (a.kind == Counted::ZERO || b.kind == Counted::ZERO)
    return Counted::ZERO;
  if (a.kind == Counted::ONE || b.kind == Counted::ONE)
    return a.kind == Counted::ONE ? b : a;
  return count(a, b, Counted::PRODUCT);
}

// clang-format off
Counted operator-(Counted a) { return a; }
Counted operator-(Counted a, Counted b) { return a + b; }
Counted operator/(Counted a, Counted b) { return count(a, b, Counted::VALUE); }
void operator+=(Counted &a, Counted b) { a = a + b; }
int operator<=(Counted, Counted) { return 0; }
int operator==(Counted, Counted) { return 0; }
int operator!=(Counted, Counted) { return 0; }

// In place of real_scalar.h.
using qv_real = Counted;
using qv_double = Counted;
using qv_bits = uint64_t;
using qv_mask = int;
using qv_native = Counted;
union qv_parts { Counted whole, part[1]; };
enum { QV_PARTS = 1 };
Counted qv_narrow(Counted x) { return x; }
Counted qv_abs(Counted x) { return x; }
Counted qv_widen(Counted x) { return x; }
Counted qv_select(int, Counted, Counted) { return Counted::VALUE; }
int qv_less(Counted, Counted) { return 0; }
Counted qv_sqrt(Counted x) { return count(x, x, Counted::VALUE); }
// clang-format on

} // namespace

#define QV_CORE_KERNELS_REAL_SCALAR_H
#define QV_SANITIZE // which leaves the inlining to the compiler
#include "core/kernels/unrolled.h"
#include "core/kernels/walk.h"
#include "tests/count_operations.h"

uint64_t count_stage(const qv_program *program, qv_stage stage) {
  const std::vector<double> constants(program->constant_count, 0.5);
  std::vector<Counted> momenta(size_t(4) * QV_MAX_LEGS, Counted::VALUE);
  std::vector<Counted> work(program->slot_count, Counted::VALUE);
  qv_program unknown = *program;
  unknown.constants = constants.data();
  operations = 0;
  Counted sum = Counted::VALUE;
  sum += qv_run_stage(&unknown, stage, 0, 1, {momenta.data(), 1}, Counted::VALUE, {work.data(), 1});
  return operations;
}

uint64_t count_unrolled(qv_unrolled_kind kind) {
  std::vector<Counted> momenta(size_t(4) * QV_MAX_LEGS, Counted::VALUE);
  const qv_unrolled unknown = {kind, {0, 1, 2, 3, 4},         0.5, 0.5, {0.5, 0.5}, 0.5, 0.5,
                               0.5,  {{0.5, 0.5}, {0.5, 0.5}}};
  operations = 0;
  qv_unrolled_sum(kind, &unknown, {momenta.data(), 1});
  return operations;
}
