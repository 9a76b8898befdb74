// The waves of the GPU's block mapping. This follows their tasks on the CPU, for one event, and
// checks that no bundle of a wave touches what another writes.
#include "backends/cuda/waves/waves.h"
#include "core/kernels/walk.h"
#include "tests/support/events.h"

#include <stdlib.h>

enum { H100_BYTES = 228 << 10, A100_BYTES = 164 << 10, RESERVED_BYTES = 1024 };

typedef struct {
  double value;
  uint32_t written, read; // the last waves
  uint32_t reader;        // the bundle, or UINT32_MAX for several
} cell;

typedef struct {
  const qv_plan *plan;
  const qv_waves *waves;
  qv_event event;
  cell *memory;
  size_t cells, row_reals;
  uint32_t wave, bundle;
  const qv_quad *quads; // of the bundle
  double sum;
} machine;

static uint32_t argument_of(const machine *m, uint32_t argument) {
  if (!(argument & QV_FROM_ENTRY))
    return argument;
  const uint32_t place = QV_HEADER_NUMBERS + (argument ^ QV_FROM_ENTRY);
  const size_t bundles = QV_WARP / m->waves->choices.events;
  return m->quads[place / QV_QUAD_NUMBERS * bundles].number[place % QV_QUAD_NUMBERS];
}

static void move(machine *m, bool stores, double *own, uint32_t reals, uint32_t address) {
  for (uint32_t k = 0; k < reals; k++) {
    const size_t at = address + k / 2 * m->row_reals + k % 2;
    cell *c = &m->memory[at < m->cells ? at : 0];
    if (at >= m->cells || (reals > 1 && address % 2) || c->written == m->wave ||
        (stores && c->read == m->wave && c->reader != m->bundle))
      cr_assert_fail("a bad access to %zu in wave %u", at, m->wave);
    if (stores) {
      *c = (cell){own[k], m->wave, 0, 0};
    } else {
      c->reader = c->read == m->wave && c->reader != m->bundle ? UINT32_MAX : m->bundle;
      c->read = m->wave;
      own[k] = c->written ? c->value : NAN;
    }
  }
}

// `a` are the arguments of QV_DO_ITEM.
static void run_item(const machine *m, const uint32_t *a, uint32_t count, const uint32_t *numbers,
                     double *frame, uint32_t reals) {
  uint32_t op[256] = {0};
  for (uint32_t k = 7; k < count; k++)
    op[k - 7] = a[k] & QV_FROM_ENTRY ? numbers[a[k] ^ QV_FROM_ENTRY] : a[k];
  const qv_item item = {a[2], 0, {(uint16_t)a[3], (uint16_t)a[4], (uint16_t)a[5], (uint16_t)a[6]}};
  const qv_program program = {
      .items = &item, .operands = op, .constants = m->plan->program.constants, .columns = a[1]};
  const qv_slots work = {frame, 1};
  if (a[0] == QV_COLOUR)
    frame[reals - 1] =
        qv_colour_tile(work, program.constants + op[0], op + 1, a[3] + a[4], a[3], a[1]);
  else
    qv_run_stage(&program, (qv_stage){(qv_kernel)a[0], 0, 1}, 0, 1, m->event,
                 m->plan->parameters.alpha_s, work);
}

static void run_bundle(machine *m, const qv_shape *shape) {
  double *own = calloc(shape->own_reals, sizeof *own), frame[1024] = {0};
  uint32_t numbers[QV_MOST_NUMBERS] = {0}, reals = 1;
  for (const uint32_t *code = shape->code; code < shape->code + shape->length;
       code += 2 + code[1]) {
    const uint32_t *a = code + 2;
    if (code[0] == QV_DO_LOAD || code[0] == QV_DO_STORE)
      move(m, code[0] == QV_DO_STORE, own + a[0], a[1], argument_of(m, a[2]));
    else if (code[0] == QV_DO_CONSTANT)
      memcpy(own + a[0], m->plan->program.constants + argument_of(m, a[2]), a[1] * sizeof *own);
    else if (code[0] == QV_DO_OPEN)
      memset(frame, 0xFF, (reals = a[0]) * sizeof *frame);
    else if (code[0] == QV_DO_READ)
      memcpy(frame + a[0], own + a[1], a[2] * sizeof *own);
    else if (code[0] == QV_DO_WRITE)
      memcpy(own + a[0], frame + a[1], a[2] * sizeof *own);
    else if (code[0] == QV_DO_NUMBER)
      numbers[a[0]] = argument_of(m, a[1]);
    else if (code[0] == QV_DO_ITEM)
      run_item(m, a, code[1], numbers, frame, reals);
    else if (code[0] == QV_DO_FINISH)
      m->sum = frame[0];
    for (uint32_t k = 0; code[0] == QV_DO_ADD && k < a[0]; k++)
      frame[a[0]] = (k ? frame[a[0]] : 0) + frame[k];
  }
  free(own);
}

// Runs a warp's tasks up to its next barrier, and returns how many barriers follow.
static uint32_t run_warp(machine *m, const qv_quad **task, bool *ended) {
  const size_t bundles = QV_WARP / m->waves->choices.events;
  uint32_t control = 0;
  while (!(control >> QV_BARRIER_SHIFT)) {
    for (m->quads = *task; m->quads < *task + bundles; m->quads++, m->bundle++)
      if (m->quads->number[0])
        run_bundle(m, &m->waves->shapes[m->quads->number[0] - 1]);
    control = (*task)->number[1];
    *task += control % (1 << QV_BARRIER_SHIFT) * bundles;
  }
  *ended = control >> QV_LAST_SHIFT;
  return control % (1 << QV_LAST_SHIFT) >> QV_BARRIER_SHIFT;
}

static void run_waves(machine *m, uint32_t warps) {
  const qv_quad *tasks[QV_WARP];
  uint32_t next_wave[QV_WARP];
  bool ended[QV_WARP] = {false};
  for (uint32_t k = 0; k < warps; k++) {
    tasks[k] = (const qv_quad *)m->waves->stream.data + m->waves->starts[k];
    next_wave[k] = 1;
  }
  for (m->wave = 1; m->wave <= m->waves->wave_count; m->wave++)
    for (uint32_t k = 0; k < warps; k++)
      if (next_wave[k] == m->wave && !ended[k])
        next_wave[k] += run_warp(m, &tasks[k], &ended[k]);
  for (uint32_t k = 0; k < warps; k++)
    cr_assert(ended[k] && next_wave[k] == m->wave, "every warp meets every barrier");
}

static qv_wave_limits limits_of(size_t bytes, size_t real_bytes, uint32_t warps) {
  return (qv_wave_limits){real_bytes, bytes - RESERVED_BYTES, bytes, warps, 0, {0, 0}};
}

// Returns the events of a block, or 0 if none fits.
static uint32_t check_waves(const char *process, qv_wave_limits limits) {
  const qv_process parsed = process_of(process);
  const named_setup simd = configure(&parsed, (qv_settings){.backend = "simd"});
  qv_engine cpu = open_setup(&parsed, NULL, &simd,
                             (qv_plan_options){.saves_memory = true, .items_at_once = true});
  sample events = draw_events(&cpu, 1500, 1);
  qv_waves *waves = NULL;
  MUST(qv_plan_waves(cpu.plan, limits, &waves, &error));
  const uint32_t block_events = waves ? waves->choices.events : 0;
  if (waves) {
    cr_assert(waves->blocks * (waves->shared_bytes + RESERVED_BYTES) <=
              limits.multiprocessor_bytes);
    const size_t row_reals = QV_ROW_BYTES / limits.real_bytes,
                 pair_reals = 2 * (size_t)block_events;
    machine m = {.plan = cpu.plan,
                 .waves = waves,
                 .event = {events.momenta, 1},
                 .cells = (waves->shared_bytes - sizeof(double) * events.width * block_events) /
                          limits.real_bytes,
                 .row_reals = row_reals > pair_reals ? row_reals : pair_reals};
    m.memory = calloc(m.cells, sizeof *m.memory);
    run_waves(&m, limits.warps);
    const double value = m.sum * qv_normalisation(&cpu.plan->program, cpu.plan->parameters.alpha_s);
    cr_assert(deviation(value, events.values[0]) < 1e-11, "%s, %u events", process, block_events);
    free(m.memory);
  }
  qv_destroy_waves(waves);
  free_sample(&events);
  qv_engine_close(&cpu);
  return block_events;
}

Test(waves, any_process_with_any_choices_has_the_cpus_value) {
  uint64_t state = 12;
  int fitting = 0;
  for (int k = 0; k < 60; k++) {
    const qv_process process = random_process(&state, 4 + k % 3);
    qv_wave_limits limits =
        limits_of(k % 5 ? H100_BYTES : 64 << 10, k % 4 ? sizeof(double) : sizeof(float),
                  1 + (uint32_t)(QV_WARP * uniform(&state)));
    limits.choices = (qv_wave_choices){64 >> (1 + (int)(7 * uniform(&state))),
                                       8 >> (1 + (int)(4 * uniform(&state)))};
    fitting += check_waves(process.spelling, limits) > 0;
  }
  cr_assert(fitting > 45);
}

Test(waves, electroweak_processes_and_decays_have_the_cpus_value) {
  const char *names[] = {"u u~ > w+ w- z", "b b~ > ta+ ta- g", "u u~ > u u~ g QED=2",
                         "e+ e- > z h h", "g g > t t~, (t > b w+, w+ > e+ ve), t~ > b~ w-"};
  for (int k = 0; k < QV_COUNT(names); k++)
    cr_expect(check_waves(names[k], limits_of(H100_BYTES, sizeof(double), 8)), "%s", names[k]);
}

Test(waves, shortcuts_have_the_cpus_value) {
  const char *names[] = {"g g > b b~ g g", "g g > g g g", "u u~ > e+ e- g g g",
                         "u d~ > e+ ve g g g", "g g > t t~ g, t > b w+"};
  for (int k = 0; k < QV_COUNT(names); k++)
    cr_expect(check_waves(names[k], limits_of(H100_BYTES, sizeof(double), 8)), "%s", names[k]);
}

Test(waves, the_classic_processes_fit_an_a100, .disabled = SANITIZED) {
  const char *names[] = {"gg_tt",    "gg_ttg",        "gg_ttgg",
                         "gg_ttggg", "g g > g g g g", "u u~ > u u~ u u~"};
  for (int k = 0; k < QV_COUNT(names); k++)
    cr_expect(check_waves(names[k], limits_of(A100_BYTES, sizeof(double), 8)), "%s", names[k]);
}

// With the shared memory of a V100, and of an H100 for too many events.
Test(waves, what_does_not_fit_has_none) {
  cr_expect(!check_waves("gg_ttggg", limits_of(97 << 10, sizeof(double), 8)));
  qv_wave_limits limits = limits_of(H100_BYTES, sizeof(double), 8);
  limits.choices.events = 16;
  cr_expect(!check_waves("gg_ttgg", limits));
}
