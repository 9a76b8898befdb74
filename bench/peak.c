// Prints the double-precision multiply-adds a second that one core reaches from registers alone.
// It is compiled for each instruction set, with the flags of the kernels.
#include "core/kernels/real.h"
#include "timing/clock.h"

#include <stdio.h>

// Enough independent chains to hide the latency, and few enough for sixteen registers.
enum { CHAINS = 12, STEPS = 100000 };

static volatile double factor = 0.5, term = 1, sink;

static void run_chains(void) {
  const qv_double a = qv_splat_double(factor), b = qv_splat_double(term);
  qv_double x[CHAINS];
  QV_UNROLL
  for (int k = 0; k < CHAINS; k++)
    x[k] = qv_splat_double(term + k);
  for (int step = 0; step < STEPS; step++) {
    QV_UNROLL
    for (int k = 0; k < CHAINS; k++)
      x[k] = x[k] * a + b;
  }
  qv_double sum = qv_splat_double(0.0);
  QV_UNROLL
  for (int k = 0; k < CHAINS; k++)
    sum += x[k];
  for (int lane = 0; lane < QV_LANES; lane++)
    sink += qv_lanes(&sum)[lane];
}

int main(void) {
  const double start = qv_now();
  double runs = 0;
  do {
    run_chains();
    runs++;
  } while (qv_now() - start < 0.1);
  printf("%.6e\n", runs * STEPS * CHAINS * QV_LANES / (qv_now() - start));
  return 0;
}
