// An event depends on the seed and its number alone, and the statistics on the set of events alone.
#include "backends/cpu/cpu.h"
#include "tests/support/events.h"

static qv_engine open_threads(const qv_process *process, const qv_isa *isa, int threads,
                              qv_layout layout) {
  const qv_parameters parameters = qv_default_parameters();
  qv_settings settings = {.isa = isa->name, .layout = layout};
#ifdef QV_HAVE_OPENMP
  settings.threads = threads;
#else
  (void)threads;
#endif
  qv_engine engine;
  MUST(qv_engine_open(process, &parameters, &settings, (qv_plan_options){0}, &engine, &error));
  return engine;
}

static void check_splits(const char *name, const qv_isa *isa, qv_cuts cuts, uint64_t first_event) {
  enum { EVENTS = 2310 }; // 2 * 3 * 5 * 7 * 11
  const uint64_t iteration_events[] = {EVENTS, 1, 33, 70, 462, 1155};
  const int threads[] = {1, 2, 3, 7};
  const qv_process process = process_of(name);
  sample first = {0};
  for (int k = 0; k < 12; k++) {
    qv_engine engine = open_threads(&process, isa, threads[k % 4], (qv_layout)(k / 4));
    const uint64_t size = iteration_events[k % 6];
    qv_benchmark benchmark = benchmark_of(&engine, 1500, size, EVENTS / size);
    benchmark.first_event = first_event;
    MUST(qv_make_phase_space(&process, &engine.plan->parameters, 1500, false, cuts,
                             &benchmark.source.space, &error));
    check_same_run(&engine, benchmark, &first);
    qv_engine_close(&engine);
  }
  free_sample(&first);
}

Test(reproducibility, threads_layouts_and_splits_change_no_bit) {
  for (const qv_isa *isa = qv_isas; isa < qv_isas + qv_isa_count; isa++) {
    if (!isa->runs_here())
      continue;
    check_splits("ee_mumu", isa, (qv_cuts){0}, 0);
    check_splits("uux_ttg", isa, cuts_of("ptj=200"), UINT32_MAX - 1000);
  }
}

Test(reproducibility, batch_sizes_from_1_to_16384) {
  qv_engine engine = open_simd("ee_mumu", NULL);
  const uint64_t sizes[] = {16384, 32, 1};
  qv_result results[3];
  for (int k = 0; k < 3; k++) {
    const qv_benchmark benchmark = benchmark_of(&engine, 1500, sizes[k], 65536 / sizes[k]);
    MUST(qv_run_benchmark(&engine, &benchmark, &results[k], &error));
    check_same_statistics(&results[k], &results[0]);
  }
  qv_engine_close(&engine);
}

Test(reproducibility, the_mean_is_that_of_the_events) {
  qv_engine engine = open_simd("gg_ttg", NULL);
  qv_benchmark benchmark = benchmark_of(&engine, 1500, 333, 3);
  benchmark.first_event = 45;
  sample events = keep_run(&engine, benchmark);
  long double sum = 0;
  for (size_t e = 0; e < events.count; e++)
    sum += events.values[e];
  cr_assert(deviation(qv_summarise(&events.result.tally, QV_VALUE, 999).mean, (double)(sum / 999)) <
            1e-15);
  free_sample(&events);
  qv_engine_close(&engine);
}

Test(reproducibility, every_backend_draws_the_same_events) {
  const qv_process process = process_of("gg_ttg");
  named_setup setups[MOST_SETUPS];
  const int count = list_setups(&process, false, setups);
  sample scalar = {0};
  for (int k = 0; k < count; k++) {
    qv_engine engine = open_setup(&process, NULL, &setups[k], (qv_plan_options){0});
    sample events = draw_events(&engine, 1500, 100);
    qv_engine_close(&engine);
    if (k == 0) {
      scalar = events;
      continue;
    }
    for (size_t n = 0; n < 100 * events.width; n++)
      cr_assert(fabs(events.momenta[n] - scalar.momenta[n]) < 1e-9, "%s", setups[k].name);
    free_sample(&events);
  }
  free_sample(&scalar);
}

Test(reproducibility, all_64_bits_of_seed_and_event_number_count) {
  const uint64_t high = (uint64_t)1 << 32;
  const uint64_t cases[][2] = {{0, 0}, {1, 0}, {0, 1}, {high, 0}, {0, high}, {0, high << 30}};
  qv_engine engine = open_simd("ee_mumu", NULL);
  double px[QV_COUNT(cases)];
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_benchmark benchmark = benchmark_of(&engine, 1500, 1, 1);
    benchmark.source.seed = cases[k][0];
    benchmark.first_event = cases[k][1];
    sample events = keep_run(&engine, benchmark);
    px[k] = events.momenta[9];
    free_sample(&events);
    for (int earlier = 0; earlier < k; earlier++)
      cr_assert(px[k] != px[earlier]);
  }
  qv_engine_close(&engine);
}

Test(reproducibility, event_counts_are_checked_in_64_bits) {
  uint64_t events = 0;
  MUST(qv_count_events(65536, 65536, 3, 0, &events, &error));
  cr_assert(events == (uint64_t)3 << 32);
  qv_error error;
  const uint64_t large = (uint64_t)1 << 32;
  cr_assert(qv_count_events(large, large, 1, 0, &events, &error) == QV_BAD_INPUT);
  cr_assert(qv_count_events(large, 2, large, 0, &events, &error) == QV_BAD_INPUT);
  cr_assert(qv_count_events(1, 1, 2, INT64_MAX - 1, &events, &error) == QV_BAD_INPUT);
  cr_assert(qv_count_events(1, 1, 1, UINT64_MAX, &events, &error) == QV_BAD_INPUT);
  cr_assert(qv_count_events(1, 0, 1, 0, &events, &error) == QV_BAD_INPUT);
}

// The couplings overflow, so every event that passes the cuts is infinite.
Test(reproducibility, the_first_abnormal_event_is_named) {
  qv_parameters parameters = qv_default_parameters();
  parameters.alpha_s = 1e200;
  qv_engine engine = open_simd("gg_ttg", &parameters);
  qv_benchmark benchmark = benchmark_of(&engine, 1500, 1000, 2);
  benchmark.first_event = 5000000000;
  MUST(qv_make_phase_space(&engine.plan->process, &parameters, 1500, false, cuts_of("ptj=680"),
                           &benchmark.source.space, &error));
  sample events = keep_run(&engine, benchmark);
  size_t first = 0;
  while (events.weights[first] == 0)
    first++;
  cr_assert(first > 0 && events.result.tally.first_abnormal == benchmark.first_event + first);
  cr_assert(events.result.tally.abnormal == events.result.tally.passed);
  free_sample(&events);
  qv_engine_close(&engine);
}
