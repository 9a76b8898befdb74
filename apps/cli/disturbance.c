#include "apps/cli/disturbance.h"

#include "timing/clock.h"

#include <math.h>
#include <stdlib.h>

// Linux counts the node's time in ticks of 10 ms.
static const double SHORTEST_SECONDS = 0.2;
// Work on other CPUs takes caches, clock speed and shared cores. Work on ours takes the time
// itself.
static const double MOST_OTHERS = 0.15, MOST_WAITING = 0.05;

qv_moment qv_this_moment(void) {
  return (qv_moment){qv_now(), qv_read_cpu_times("")};
}

qv_disturbance qv_disturbance_between(const qv_ranks *ranks, qv_moment start, qv_moment end) {
  const double seconds = end.time - start.time, own = end.cpu.own - start.cpu.own;
  const double waiting = fmax(end.cpu.waiting - start.cpu.waiting, 0);
  double others = end.cpu.busy - start.cpu.busy, *ours = qv_gather(ranks, true, &own, sizeof own);
  for (int k = 0; k < ranks->node_size; k++)
    others -= ours[k];
  free(ours);
  qv_disturbance worst = {0, 0};
  if (seconds >= SHORTEST_SECONDS && end.cpu.cpus)
    worst = (qv_disturbance){fmax(others, 0) / (seconds * end.cpu.cpus),
                             waiting / fmax(own + waiting, seconds)};
  qv_disturbance *all = qv_gather(ranks, false, &worst, sizeof worst);
  for (int k = 0; k < ranks->size; k++)
    worst =
        (qv_disturbance){fmax(worst.others, all[k].others), fmax(worst.waiting, all[k].waiting)};
  free(all);
  return worst;
}

bool qv_is_disturbed(qv_disturbance disturbance) {
  return disturbance.others > MOST_OTHERS || disturbance.waiting > MOST_WAITING;
}

void qv_warn_of_disturbance(FILE *out, qv_disturbance disturbance) {
  if (qv_is_disturbed(disturbance))
    fprintf(out,
            "WARNING! UNRELIABLE RATES: other work took %.0f%% of the node, and threads waited for "
            "a CPU %.0f%% of the time\n",
            100 * disturbance.others, 100 * disturbance.waiting);
}
