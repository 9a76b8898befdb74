// The CUDA backend's kernels and host code, on the stand-in. The other tests cover its values.
#include "tests/support/events.h"

#include <stdlib.h>

static qv_engine open_cuda(const char *name, qv_settings settings) {
  const qv_process process = process_of(name);
  settings.backend = "cuda";
  const named_setup setup = configure(&process, settings);
  return open_setup(&process, NULL, &setup, (qv_plan_options){0});
}

// The worst deviation from the CPU's values, on `count` events.
static double deviation_from_cpu(qv_engine *engine, size_t count) {
  qv_engine cpu = open_simd(engine->plan->process.spelling, NULL);
  sample events = draw_events(&cpu, 1500, count);
  double *values = malloc(count * sizeof(double)), worst = 0;
  const qv_status status = qv_evaluate(engine, count, events.momenta, NULL, values, NULL);
  cr_assert(status == QV_OK || status == QV_BAD_RESULT);
  for (size_t e = 0; e < count; e++)
    worst = fmax(worst, deviation(values[e], events.values[e]));
  free(values);
  free_sample(&events);
  qv_engine_close(&cpu);
  return worst;
}

// All memory starts as NaN, so padding that leaked into a result would show.
Test(cuda, any_count_with_any_block_size_and_cap) {
  const uint64_t threads[] = {1, 33, 256, 512, 1024};
  const int caps[] = {96, 168, 255, 128, 64};
  const size_t counts[] = {1, 255, 257};
  for (qv_mapping mapping = QV_THREAD_MAPPING; mapping < QV_MAPPING_COUNT; mapping++) {
    for (int k = 0; k < QV_COUNT(threads); k++) {
      qv_engine engine = open_cuda("gg_ttg", (qv_settings){.mapping = mapping,
                                                           .register_cap = caps[k],
                                                           .blocks = 300,
                                                           .block_threads = threads[k]});
      cr_assert(qv_engine_kernel(&engine).register_cap == caps[k]);
      for (int n = 0; n < QV_COUNT(counts); n++)
        cr_assert(deviation_from_cpu(&engine, counts[n]) < 1e-10, "%d threads", (int)threads[k]);
      qv_engine_close(&engine);
    }
  }
}

Test(cuda, the_largest_process_with_any_block_size) {
  const uint64_t threads[] = {1, 33, 512, 1024};
  const int caps[] = {255, 255, 128, 64};
  for (int k = 0; k < QV_COUNT(threads); k++) {
    qv_engine engine =
        open_cuda("gg_ttggg", (qv_settings){.blocks = 1, .block_threads = threads[k]});
    cr_assert(qv_engine_kernel(&engine).register_cap == caps[k]);
    cr_assert(deviation_from_cpu(&engine, 1) < 1e-10);
    qv_engine_close(&engine);
  }
}

// With the shared memory of an H100, an A100, a V100 and a T4.
Test(cuda, currents_go_to_shared_memory_if_they_fit) {
  const struct {
    const char *shared_bytes, *name;
    int block_events;
    bool global;
  } cases[] = {{"232448", "gg_tt", 32, false},   {"232448", "gg_ttgg", 8, false},
               {"232448", "gg_ttggg", 1, false}, {"166912", "gg_ttggg", 1, false},
               {"98304", "gg_ttggg", 4, true},   {"98304", "gg_ttgg", 2, false},
               {"65536", "gg_ttg", 4, false}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    setenv("STAND_IN_SHARED_BYTES", cases[k].shared_bytes, 1);
    qv_engine engine = open_cuda(cases[k].name, (qv_settings){.blocks = 2, .block_threads = 32});
    const qv_kernel_facts kernel = qv_engine_kernel(&engine);
    cr_expect(kernel.mapping == QV_BLOCK_MAPPING && kernel.global_workspace == cases[k].global &&
                  kernel.block_events == cases[k].block_events,
              "case %d: %d events", k, kernel.block_events);
    cr_assert(deviation_from_cpu(&engine, 11) < 1e-10, "case %d", k);
    qv_engine_close(&engine);
  }
}

Test(cuda, every_order_of_threads_is_right_and_every_barrier_is_needed) {
  qv_engine engine = open_cuda("gg_ttg", (qv_settings){.blocks = 2, .block_threads = 64});
  const char *orders[] = {"forward", "backward"};
  for (int k = 0; k < QV_COUNT(orders); k++) {
    setenv("STAND_IN_ORDER", orders[k], 1);
    cr_assert(deviation_from_cpu(&engine, 100) < 1e-10);
  }
  unsetenv("STAND_IN_ORDER");
  const char *barriers[] = {"1", "2"};
  for (int k = 0; k < QV_COUNT(barriers); k++) {
    setenv("STAND_IN_SKIP_BARRIER", barriers[k], 1);
    cr_expect(deviation_from_cpu(&engine, 100) > 1e-3, "barrier %s", barriers[k]);
  }
  setenv("STAND_IN_SKIP_BARRIER", "3", 1); // there is no third
  cr_assert(deviation_from_cpu(&engine, 100) < 1e-10);
  qv_engine_close(&engine);
}

static qv_benchmark with_cuts(const qv_engine *engine, uint64_t iteration_events,
                              uint64_t iterations) {
  qv_benchmark benchmark = benchmark_of(engine, 1500, iteration_events, iterations);
  benchmark.first_event = UINT32_MAX - 100;
  MUST(qv_make_phase_space(&engine->plan->process, &engine->plan->parameters, 1500, false,
                           (qv_cuts){.ptj = 200}, &benchmark.source.space, &error));
  return benchmark;
}

Test(cuda, block_sizes_batches_and_layouts_change_no_bit) {
  enum { EVENTS = 1155 };
  const qv_settings grids[] = {
      {.blocks = 15, .block_threads = 77},
      {.blocks = 3, .block_threads = 385, .batch_events = 128, .layout = QV_SOA},
      {.blocks = 77, .block_threads = 5, .fetches_events = true, .layout = QV_AOS},
      {.blocks = 1, .block_threads = 33, .layout = QV_SOA}};
  for (qv_mapping mapping = QV_THREAD_MAPPING; mapping < QV_MAPPING_COUNT; mapping++) {
    sample first = {0};
    for (int k = 0; k < QV_COUNT(grids); k++) {
      qv_settings settings = grids[k];
      settings.mapping = mapping;
      const uint64_t size = settings.blocks * settings.block_threads;
      qv_engine engine = open_cuda("uux_ttg", settings);
      const qv_benchmark benchmark = with_cuts(&engine, size, EVENTS / size);
      check_same_run(&engine, benchmark, &first);
      qv_engine_close(&engine);
    }
    free_sample(&first);
  }
}

Test(cuda, the_reduction_has_the_hosts_bits) {
  enum { CHUNKS = 37, EVENTS = CHUNKS * QV_CHUNK };
  qv_engine engine = open_cuda(
      "gg_tt",
      (qv_settings){.mapping = QV_THREAD_MAPPING, .blocks = CHUNKS, .block_threads = QV_CHUNK});
  sample events = draw_events(&engine, 1500, EVENTS);
  qv_tally tally;
  qv_tally_clear(&tally);
  qv_tally_chunks(&tally, 0, CHUNKS, events.values, events.weights, events.weights);
  const qv_quantity quantities[] = {QV_VALUE, QV_PRODUCT_OF_BOTH};
  for (int k = 0; k < QV_COUNT(quantities); k++) {
    const qv_summary host = qv_summarise(&tally, quantities[k], EVENTS);
    const qv_summary device = qv_summarise(&events.result.tally, quantities[k], EVENTS);
    cr_assert(host.mean == device.mean && host.deviation == device.deviation);
    cr_assert(host.least == device.least && host.greatest == device.greatest);
  }
  free_sample(&events);
  qv_engine_close(&engine);
}

Test(cuda, rambo_on_the_host_gives_the_cpus_events) {
  qv_engine cpu = open_simd("gg_ttg", NULL);
  qv_engine gpu = open_cuda("gg_ttg", (qv_settings){.rambo_place = QV_RAMBO_ON_HOST,
                                                    .blocks = 10,
                                                    .block_threads = 50,
                                                    .batch_events = 128});
  for (qv_generator generator = QV_PHILOX; generator <= QV_COMMON; generator++) {
    qv_benchmark benchmark = with_cuts(&cpu, 500, 1);
    benchmark.source.generator = generator;
    sample truth = record(&cpu, benchmark), events = record(&gpu, benchmark);
    cr_assert(same_bits(events.momenta, truth.momenta, 500 * truth.width));
    cr_assert(same_bits(events.weights, truth.weights, 500));
    qv_result unobserved; // here batches follow each other without a pause
    MUST(qv_run_benchmark(&gpu, &benchmark, &unobserved, &error));
    check_same_statistics(&unobserved, &events.result);
    cr_assert(deviation(qv_summarise(&unobserved.tally, QV_PRODUCT_OF_BOTH, 500).mean,
                        qv_summarise(&truth.result.tally, QV_PRODUCT_OF_BOTH, 500).mean) < 1e-11);
    free_sample(&truth);
    free_sample(&events);
  }
  qv_engine_close(&cpu);
  qv_engine_close(&gpu);
}

Test(cuda, a_huge_grid_gets_bounded_batches) {
  const char *names[] = {"ee_mumu", "gg_ttgg", "gg_ttggg"};
  setenv("STAND_IN_MEMORY_BYTES", "80000000000", 1);
  for (int k = 0; k < QV_COUNT(names); k++) {
    const qv_process process = process_of(names[k]);
    const qv_settings settings = {
        .backend = "cuda", .blocks = (uint64_t)1 << 40, .block_threads = 1024};
    const qv_setup setup = configure(&process, settings).setup;
    cr_assert(setup.batch_events >= 32768 && setup.batch_events <= QV_MAX_BATCH);
  }
}
