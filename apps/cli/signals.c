#include "apps/cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int caught_signal; // any thread may run the handler

static void catch_signal(int number) {
  caught_signal = number;
}

// Repeats are caught too, since launchers such as `timeout` send a signal twice. A round is short.
void qv_catch_stop_signals(void) {
  const struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

int qv_stop_signal(void) {
  return caught_signal;
}
