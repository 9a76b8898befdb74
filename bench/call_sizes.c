// The rate of small calls of the library, and of calls with details, over that of large plain ones:
//
//   build/check --process gg_ttgg 8 256 1 --dump-momenta - | build/call_sizes gg_ttgg
//
// Each figure is the median over alternating runs of the same events, on one thread.
#include <quiver/quiver.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { EVENTS = 2048, PAIRS = 51, WIDEST = 32 };

static double momenta[EVENTS * WIDEST], values[EVENTS], random_numbers[EVENTS];
static int helicities[EVENTS], flows[EVENTS];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_for(qv_engine *engine, size_t call, const qv_details *details) {
  const size_t width = 4 * (size_t)qv_particle_count(engine);
  qv_error error;
  const double start = now();
  for (size_t first = 0; first < EVENTS; first += call) {
    if (qv_evaluate_details(engine, call, momenta + first * width, NULL, values, details, &error)) {
      fprintf(stderr, "%s\n", error.message);
      exit(EXIT_FAILURE);
    }
  }
  return now() - start;
}

static int by_size(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void compare(qv_engine *engine, size_t call, const qv_details *details) {
  double ratios[PAIRS];
  for (int k = 0; k < PAIRS; k++)
    ratios[k] = seconds_for(engine, EVENTS, NULL) / seconds_for(engine, call, details);
  qsort(ratios, PAIRS, sizeof *ratios, by_size);
  printf("| %zu%s | %.2f (%.2f to %.2f) |\n", call, details ? ", choosing helicity and flow" : "",
         ratios[PAIRS / 2], ratios[0], ratios[PAIRS - 1]);
}

int main(int argc, char **argv) {
  qv_engine *engine = NULL;
  qv_error error;
  if (qv_open(argc > 1 ? argv[1] : "gg_ttgg", NULL, NULL, &engine, &error) != QV_OK) {
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
  }
  size_t count = 0;
  const size_t width = 4 * (size_t)qv_particle_count(engine);
  for (char line[2048]; count < EVENTS && fgets(line, sizeof line, stdin); count += *line != '#') {
    char *at = line;
    for (size_t k = 0; k < width; k++)
      momenta[count * width + k] = strtod(at, &at);
    random_numbers[count] = (double)count / EVENTS;
  }
  if (count < EVENTS) {
    fprintf(stderr, "standard input must have %d events\n", EVENTS);
    return EXIT_FAILURE;
  }
  printf("| events a call | rate over that of %d a call (range) |\n|---|---|\n", EVENTS);
  for (size_t call = 1; call <= 32; call *= call == 1 ? 4 : 8)
    compare(engine, call, NULL);
  compare(engine, EVENTS,
          &(qv_details){sizeof(qv_details), NULL, NULL, random_numbers, random_numbers, helicities,
                        flows});
  qv_close(engine);
  return EXIT_SUCCESS;
}
