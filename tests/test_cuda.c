// The CUDA backend through the library, on a GPU or else on the model.
#include "backends/cuda/host.h"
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

static long fact(const qv_engine *engine, const char *label) {
  const qv_facts facts = qv_describe_engine(engine, QV_ABOUT_ATTEMPT_CSV, 1, 0);
  return strtol(qv_find_fact(&facts, label), NULL, 10);
}

// In the model all memory starts as NaN, so padding that leaked into a result would show.
Test(cuda, any_count_with_any_block_size_and_cap, .disabled = SANITIZED) {
  const uint64_t threads[] = {1, 33, 256, 512, 1024};
  const int caps[] = {100, 100, 0, 0, 0}, chosen[] = {100, 100, 0, 128, 64};
  const size_t counts[] = {1, 255, 257};
  for (qv_mapping mapping = QV_THREAD_MAPPING; mapping < QV_MAPPING_COUNT; mapping++) {
    for (int k = 0; k < QV_COUNT(threads); k++) {
      qv_engine engine = open_cuda("gg_tt", (qv_settings){.mapping = mapping,
                                                          .register_cap = caps[k],
                                                          .blocks = 300,
                                                          .block_threads = threads[k]});
      cr_assert(!chosen[k] || fact(&engine, "maxregcount") == chosen[k]);
      cr_assert(fact(&engine, "registers") <= fact(&engine, "maxregcount"));
      for (int n = 0; n < QV_COUNT(counts); n++)
        cr_assert(deviation_from_cpu(&engine, counts[n]) < 1e-10, "%d threads", (int)threads[k]);
      qv_engine_close(&engine);
    }
  }
}

Test(cuda, any_events_a_block_and_any_tile, .disabled = SANITIZED) {
  const int events[] = {1, 4, 32}, tiles[] = {4, 1, 2};
  for (int k = 0; k < QV_COUNT(events); k++) {
    qv_engine engine = open_cuda("uux_ttg", (qv_settings){.block_events = events[k],
                                                          .tile = tiles[k],
                                                          .blocks = 1,
                                                          .block_threads = 96});
    cr_assert(fact(&engine, "block_events") == events[k] && fact(&engine, "tile") == tiles[k]);
    cr_assert(deviation_from_cpu(&engine, 67) < 1e-10);
    qv_engine_close(&engine);
  }
}

// A spill, or an array that the compiler failed to resolve, would cost much of the speed.
Test(cuda, the_default_kernels_keep_everything_in_registers, .disabled = SANITIZED) {
  const char *names[] = {"gg_ttg", "gg_ttgg", "gg_ttggg"};
  for (int k = 0; k < QV_COUNT(names); k++) {
    qv_engine engine = open_cuda(names[k], (qv_settings){.blocks = 1, .block_threads = 256});
    cr_expect(fact(&engine, "shared_bytes") > 1 << 15 && fact(&engine, "stack_bytes") == 0, "%s",
              names[k]);
    cr_assert(deviation_from_cpu(&engine, 3) < 1e-10);
    qv_engine_close(&engine);
  }
}

Test(cuda, eight_particles, .disabled = SANITIZED) {
  qv_engine engine =
      open_cuda("g g > t t~ g g g g", (qv_settings){.blocks = 1, .block_threads = 256});
  cr_assert(deviation_from_cpu(&engine, 2) < 1e-10);
  qv_engine_close(&engine);
}

Test(cuda, helicities_and_flows_are_the_cpus) {
  enum { EVENTS = 5, ROWS = 32, FLOWS = 6 };
  qv_engine engines[] = {open_simd("gg_ttg", NULL),
                         open_cuda("gg_ttg", (qv_settings){.blocks = 1, .block_threads = 256})};
  sample events = draw_events(engines, 1500, EVENTS);
  double values[EVENTS], parts[2][EVENTS * (ROWS + FLOWS)];
  for (int k = 0; k < 2; k++) {
    const qv_details details = {
        sizeof details, parts[k], parts[k] + (size_t)EVENTS * ROWS, NULL, NULL, NULL, NULL};
    MUST(qv_evaluate_details(&engines[k], EVENTS, events.momenta, NULL, values, &details, &error));
    qv_engine_close(&engines[k]);
  }
  for (int k = 0; k < QV_COUNT(parts[0]); k++)
    cr_expect(deviation(parts[1][k], parts[0][k]) < 1e-7, "part %d", k);
  free_sample(&events);
}

static qv_benchmark with_cuts(const qv_engine *engine, uint64_t iteration_events,
                              uint64_t iterations) {
  qv_benchmark benchmark = benchmark_of(engine, 1500, iteration_events, iterations);
  benchmark.first_event = UINT32_MAX - 100;
  MUST(qv_make_phase_space(&engine->plan->process, &engine->plan->parameters, 1500, false,
                           cuts_of("ptj=200,ptl=500"), &benchmark.source.space, &error));
  return benchmark;
}

Test(cuda, block_sizes_batches_and_layouts_change_no_bit, .disabled = SANITIZED) {
  enum { EVENTS = 1155 };
  const qv_settings grids[] = {
      {.blocks = 15, .block_threads = 77},
      {.blocks = 3, .block_threads = 385, .batch_events = 128, .layout = QV_SOA},
      {.blocks = 77, .block_threads = 5, .fetches_events = true, .layout = QV_AOS},
      {.blocks = 1, .block_threads = 33, .layout = QV_SOA}};
  for (qv_mapping mapping = QV_AUTO_MAPPING; mapping < QV_MAPPING_COUNT; mapping++) {
    sample first = {0};
    for (int k = 0; k < QV_COUNT(grids); k++) {
      qv_settings settings = grids[k];
      settings.mapping = mapping;
      const uint64_t size = settings.blocks * settings.block_threads;
      qv_engine engine = open_cuda(mapping ? "uux_ttg" : "ee_mumu", settings);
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
  for (qv_random_kind generator = QV_PHILOX; generator <= QV_COMMON; generator++) {
    qv_benchmark benchmark = with_cuts(&cpu, 500, 1);
    benchmark.source.random = generator;
    sample truth = keep_run(&cpu, benchmark), events = keep_run(&gpu, benchmark);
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
  setenv("GPU_MODEL_MEMORY_BYTES", "80000000000", 1);
  for (int k = 0; k < QV_COUNT(names); k++) {
    const qv_process process = process_of(names[k]);
    const qv_settings settings = {
        .backend = "cuda", .blocks = (uint64_t)1 << 40, .block_threads = 1024};
    const qv_setup setup = configure(&process, settings).setup;
    cr_assert(setup.batch_events >= 32768 && setup.batch_events <= QV_MAX_BATCH);
  }
}

Test(cuda, a_call_of_the_library_can_fill_a_gpu) {
  qv_engine *engine = NULL;
  const qv_engine_options options = {.size = sizeof options, .backend = "cuda"};
  MUST(qv_open("ee_mumu", NULL, &options, &engine, &error));
  cr_expect(engine->setup.batch_events >= (size_t)128 * 1024);
  cr_expect(deviation_from_cpu(engine, 5000) < 1e-10);
  qv_close(engine);
}

// The model refuses work on a stream of another device than the current one.
Test(cuda, the_caller_keeps_its_current_gpu_or_none) {
  setenv("GPU_MODEL_DEVICES", "2", 1);
  int devices = 0, (*get_context)(void **) = NULL;
  cr_assert(cudaGetDeviceCount(&devices) == cudaSuccess);
  qv_find_in_driver("cuCtxGetCurrent", &get_context);
  for (int has_one = 0; has_one < 2; has_one++) {
    void *before = NULL, *after = NULL;
    cr_assert(!has_one || cudaSetDevice(0) == cudaSuccess);
    cr_assert(get_context(&before) == 0 && !before == !has_one);
    qv_engine engine =
        open_cuda("ee_mumu", (qv_settings){.device = devices, .blocks = 1, .block_threads = 64});
    cr_expect(get_context(&after) == 0 && after == before);
    cr_assert(deviation_from_cpu(&engine, 100) < 1e-10);
    cr_expect(get_context(&after) == 0 && after == before);
    qv_engine_close(&engine);
    cr_expect(get_context(&after) == 0 && after == before);
  }
}
