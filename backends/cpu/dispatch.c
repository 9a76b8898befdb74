// Chooses the instruction set. This file is compiled for the baseline CPU.
#include "backends/cpu/cpu.h"

#include <strings.h>

extern const qv_stages qv_stages_none;

static bool always(void) {
  return true;
}

#ifdef QV_HAVE_X86
extern const qv_stages qv_stages_sse4, qv_stages_avx2, qv_stages_avx512;

// The built-in also asks whether the operating system saves the wide registers.
static bool has_sse4(void) {
  return __builtin_cpu_supports("sse4.2");
}

static bool has_avx2(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void) {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl");
}
#endif

#ifdef QV_HAVE_NEON
extern const qv_stages qv_stages_neon;
#endif

const qv_isa qv_isas[] = {
#ifdef QV_HAVE_X86
    {"avx512", "512z", "AVX512, 512bit", 8, &qv_stages_avx512, has_avx512},
    {"avx2", "avx2", "AVX2, 256bit", 4, &qv_stages_avx2, has_avx2},
    {"sse4", "sse4", "SSE4.2, 128bit", 2, &qv_stages_sse4, has_sse4},
#endif
#ifdef QV_HAVE_NEON
    {"neon", "neon", "ARM NEON, 128bit", 2, &qv_stages_neon, always},
#endif
    {"none", "none", "~vector[1], no SIMD", 1, &qv_stages_none, always},
};
const int qv_isa_count = QV_COUNT(qv_isas);

void qv_use_isa(const qv_process *process, const qv_isa *isa, qv_setup *setup) {
  setup->isa = isa;
  setup->stages = isa->stages;
  // A batch stays in the first-level cache, and is small enough to balance threads.
  setup->batch_events = process->leg_count <= 4 ? 2 * QV_CHUNK : QV_CHUNK;
  const size_t pages[QV_LAYOUT_COUNT] = {
      [QV_AOSOA] = (size_t)isa->lanes, [QV_SOA] = setup->batch_events, [QV_AOS] = 1};
  setup->page = pages[setup->layout];
}

qv_status qv_choose_isa(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                        qv_error *error) {
  for (const qv_isa *isa = qv_isas; isa < qv_isas + qv_isa_count; isa++) {
    if (settings->isa ? strcasecmp(settings->isa, isa->name) != 0 : !isa->runs_here())
      continue;
    if (!isa->runs_here())
      return QV_FAIL(error, QV_UNAVAILABLE,
                     "this CPU lacks the instruction set '%s': --list shows what runs here",
                     isa->name);
    qv_use_isa(process, isa, setup);
    return QV_OK;
  }
  return QV_FAIL(error, QV_UNAVAILABLE,
                 "instruction set '%s' is not in this build: --list shows what runs here",
                 settings->isa);
}

qv_status qv_configure_simd(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                            qv_error *error) {
  if (settings->threads > 1)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "backend '%s' runs one thread, not %d: more need the backend 'openmp'",
                   setup->backend, settings->threads);
  return qv_choose_isa(process, settings, setup, error);
}

qv_status qv_configure_scalar(const qv_process *process, const qv_settings *settings,
                              qv_setup *setup, qv_error *error) {
  qv_settings scalar = *settings;
  scalar.isa = qv_isas[qv_isa_count - 1].name;
  if (settings->isa && strcasecmp(settings->isa, scalar.isa) != 0)
    return QV_FAIL(error, QV_BAD_INPUT, "backend 'scalar' cannot use the instruction set '%s'",
                   settings->isa);
  return qv_configure_simd(process, &scalar, setup, error);
}
