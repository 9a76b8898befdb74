// Writes "process.h": the data that a walk is specialised for, as macros. It holds no physics.
// Shapes only name the items of core/kernels, and say where their operands are.
#include "backends/cuda/compiler.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The macros of walks/shape.cuh and walks/waves.cu.
static const char *const macros[QV_DO_KINDS] = {
    [QV_DO_LOAD] = "QV_LOAD",        [QV_DO_CONSTANT] = "QV_READ_CONSTANT",
    [QV_DO_STORE] = "QV_STORE",      [QV_DO_OPEN] = "QV_OPEN",
    [QV_DO_READ] = "QV_READ",        [QV_DO_ITEM] = "QV_ITEM",
    [QV_DO_NUMBER] = "QV_NUMBER",    [QV_DO_ADD] = "QV_ADD",
    [QV_DO_FINISH] = "QV_FINISH",    [QV_DO_WRITE] = "QV_WRITE",
    [QV_DO_CLOSE] = "QV_CLOSE_FRAME"};

static void write_shape(FILE *out, uint32_t number, const qv_shape *shape) {
  fprintf(out, " \\\n  QV_SHAPE(%u, %u)", number, shape->own_reals);
  for (const uint32_t *code = shape->code; code < shape->code + shape->length;
       code += 2 + code[1]) {
    fprintf(out, "%s%s(", code[0] == QV_DO_OPEN ? " \\\n    " : " ", macros[code[0]]);
    for (uint32_t k = 0; k < code[1]; k++) {
      const bool is_entry = code[0] != QV_DO_ITEM && code[2 + k] & QV_FROM_ENTRY;
      fprintf(out, is_entry ? "%sQV_ENTRY(%u)" : "%s%u", k ? ", " : "",
              code[2 + k] ^ (is_entry ? QV_FROM_ENTRY : 0));
    }
    fputc(')', out);
  }
  fputs(" QV_END_SHAPE()", out);
}

// As a whole number times a power of two, since %a would follow the caller's locale.
static void write_constant(FILE *out, double value) {
  int exponent = 0;
  const double whole = ldexp(frexp(fabs(value), &exponent), 53);
  fprintf(out, " %s0x%llxp%d,", value < 0 ? "-" : "", (unsigned long long)whole, exponent - 53);
}

// Waves read all but the colour sum's constants from memory, so one kernel serves any card.
static void write_shapes(FILE *out, const qv_plan *plan, const qv_waves *waves, bool all_fixed) {
  const qv_program *p = &plan->program;
  const uint32_t first = all_fixed ? 0 : plan->first_colour_weight;
  fputs("#define QV_FIXED_CONSTANTS", out);
  for (uint32_t k = 0; k < p->constant_count; k++)
    write_constant(out, k < first ? 0 : p->constants[k]);
  fputs("\n#define QV_SHAPES", out);
  for (uint32_t k = 0; k < waves->shape_count; k++)
    write_shape(out, k + 1, &waves->shapes[k]);
  fputc('\n', out);
}

// All plans of a kind share an interpreter.
static void write_unused_kernels(FILE *out, const qv_plan *plan) {
  fprintf(out, "#define QV_UNUSED_KERNELS(k) (k >= %d && k < %d)\n",
          plan->general ? QV_FLOW_WEIGHT : QV_CONE_GLUON,
          plan->program.detail_count ? QV_FLOW_WEIGHT : QV_BUTTERFLY);
}

char *qv_write_process(const qv_plan *plan, bool interprets, const qv_waves *waves,
                       uint32_t block_events) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out)
    return NULL;
  if (block_events)
    fprintf(out, "#define QV_BLOCK_EVENTS %u\n", block_events);
  if (interprets)
    write_unused_kernels(out, plan);
  else
    fprintf(out, "#define QV_LEGS %u\n#define QV_ALPHA_S_ORDER %u\n", plan->program.leg_count,
            plan->program.alpha_s_order);
  if (waves) {
    write_shapes(out, plan, waves, !block_events);
  } else if (!interprets) {
    const qv_unrolled *walk = &plan->program.unrolled;
    fprintf(out, "#define QV_UNROLLED_KIND %d\n#define QV_UNROLLED_LEGS", walk->kind);
    for (int k = 0; k < QV_COUNT(walk->legs); k++)
      fprintf(out, " %u,", walk->legs[k]);
    fputc('\n', out);
  }
  if (fclose(out) == 0)
    return text;
  free(text);
  return NULL;
}
