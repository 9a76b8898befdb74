// Chooses the instruction set. This file is compiled for the baseline CPU.
#include "backends/cpu/cpu.h"

#include <stdio.h>
#include <strings.h>

// The build defines QV_WITH_avx2 and its like for the sets that it has.
extern const qv_worker_calls qv_worker_calls_none, qv_worker_calls_sse4, qv_worker_calls_avx2,
    qv_worker_calls_avx512, qv_worker_calls_neon;

static bool always(void) {
  return true;
}

// The built-in also asks whether the operating system saves the wide registers.
#ifdef QV_WITH_sse4
static bool has_sse4(void) {
  return __builtin_cpu_supports("sse4.2");
}
#endif

#if defined(QV_WITH_avx2) || defined(QV_WITH_avx512)
static bool has_avx2(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

#ifdef QV_WITH_avx512
static bool has_avx512(void) {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl");
}
#endif

const qv_isa qv_isas[] = {
#ifdef QV_WITH_avx512
    {"avx512", "512z", "AVX512, 512bit", 8, &qv_worker_calls_avx512, has_avx512},
#endif
#ifdef QV_WITH_avx2
    {"avx2", "avx2", "AVX2, 256bit", 4, &qv_worker_calls_avx2, has_avx2},
#endif
#ifdef QV_WITH_sse4
    {"sse4", "sse4", "SSE4.2, 128bit", 2, &qv_worker_calls_sse4, has_sse4},
#endif
#ifdef QV_WITH_neon
    {"neon", "neon", "ARM NEON, 128bit", 2, &qv_worker_calls_neon, always},
#endif
    {"none", "none", "~vector[1], no SIMD", 1, &qv_worker_calls_none, always},
};
const int qv_isa_count = QV_COUNT(qv_isas);

const qv_isa *qv_best_isa(void) {
  const qv_isa *isa = qv_isas;
  while (!isa->runs_here())
    isa++;
  return isa;
}

void qv_use_isa(const qv_process *process, const qv_isa *isa, qv_setup *setup) {
  setup->own = isa;
  setup->calls = isa->calls;
  setup->least_events = (size_t)isa->lanes;
  setup->float_pays_from = isa->lanes > 1 ? 200 : 20000;
  setup->about.build = "CPP";
  setup->about.place = "HST";
  setup->about.language = "C";
  snprintf(setup->about.loops, sizeof setup->about.loops, "%s+%s", isa->tag,
           isa->lanes > 1 ? "NOVBRK" : "NAVBRK");
  setup->about.code = setup->about.instruction_set = isa->name;
  setup->about.best_instruction_set = qv_best_isa()->name;
  // A batch stays in the first-level cache, and is small enough to balance threads.
  const size_t usual = process->leg_count <= 4 ? 2 * QV_CHUNK : QV_CHUNK;
  const size_t asked = setup->settings.batch_events;
  qv_set_batch(setup, asked ? asked : usual, (size_t)isa->lanes);
}

qv_status qv_choose_isa(const qv_process *process, qv_setup *setup, qv_error *error) {
  const qv_settings *settings = &setup->settings;
  if (settings->mapping || settings->register_cap || settings->block_events || settings->tile ||
      settings->device || settings->rambo_place == QV_RAMBO_ON_DEVICE)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "mapping, maxregcount, block-events, tile, device and Rambo on a device need "
                   "the backend 'cuda', not '%s'",
                   setup->backend->name);
  for (const qv_isa *isa = qv_isas; isa < qv_isas + qv_isa_count; isa++) {
    if (settings->isa ? strcasecmp(settings->isa, isa->name) != 0 : !isa->runs_here())
      continue;
    if (!isa->runs_here())
      return QV_FAIL(error, QV_UNAVAILABLE,
                     "this CPU lacks the instruction set '%s': its best is '%s'", isa->name,
                     qv_best_isa()->name);
    qv_use_isa(process, isa, setup);
    return QV_OK;
  }
  return QV_FAIL(error, QV_UNAVAILABLE,
                 "instruction set '%s' is not in this build: the best that runs here is '%s'",
                 settings->isa, qv_best_isa()->name);
}

bool qv_list_cpu_candidates(int number, qv_sweep *sweep) {
  const qv_settings *asked = &sweep->asked;
  for (const qv_isa *isa = qv_isas; number == 0 && isa < qv_isas + qv_isa_count; isa++) {
    // Scalar code is tried only on request, or if nothing else runs.
    if (asked->isa ? strcasecmp(asked->isa, isa->name) != 0
                   : !isa->runs_here() || (isa->lanes == 1 && sweep->count))
      continue;
    for (qv_layout layout = 0; layout < QV_LAYOUT_COUNT; layout++) {
      for (size_t k = 0; k < (asked->batch_events ? 1 : 4); k++) {
        qv_settings candidate = sweep->best;
        candidate.isa = isa->name;
        candidate.layout = layout;
        candidate.batch_events = asked->batch_events ? asked->batch_events : (size_t)QV_CHUNK << k;
        if (!sweep->layout_asked || layout == asked->layout)
          sweep->candidates[sweep->count++] = candidate;
      }
    }
  }
  return number == 0;
}
