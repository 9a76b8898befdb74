// --explain and --debug: the plan of a process.
#include "apps/check/commands.h"
#include "core/forms.h"

#include <inttypes.h>

static void print_stages(const qv_program *program) {
  struct {
    uint64_t stages, items, operations;
  } totals[QV_KERNEL_COUNT] = {{0}};
  printf("%6s  %-26s %10s %14s\n", "stage", "computes", "count", "multiply-adds");
  for (uint32_t k = 0; k < program->stage_count; k++) {
    const qv_stage stage = program->stages[k];
    const uint64_t operations =
        qv_count_operations(stage, program->items, program->operands, program->columns);
    printf("%6" PRIu32 "  %-26s %10" PRIu32 " %14" PRIu64 "\n", k + 1, qv_stage_names[stage.kernel],
           stage.count, operations);
    totals[stage.kernel].stages++;
    totals[stage.kernel].items += stage.count;
    totals[stage.kernel].operations += operations;
  }
  printf("\n%6s  %-26s %10s %14s\n", "stages", "in all", "count", "multiply-adds");
  for (int k = 0; k < QV_KERNEL_COUNT; k++)
    if (totals[k].stages)
      printf("%6" PRIu64 "  %-26s %10" PRIu64 " %14" PRIu64 "\n", totals[k].stages,
             qv_stage_names[k], totals[k].items, totals[k].operations);
}

static void print_orders(const qv_part *part) {
  printf("QED=%d QCD=%d", part->least_order, part->vertices - part->least_order);
  if (part->most_order > part->least_order)
    printf(" to QED=%d QCD=%d", part->most_order, part->vertices - part->most_order);
  putchar('\n');
}

static void print_particles(const qv_process *process, qv_legs legs) {
  for (; legs; legs &= legs - 1)
    printf(" %s", process->particle[qv_first_leg(legs)]->name);
}

static void print_process(const qv_process *process) {
  printf("Plan for %s\n\n%-27s =", process->spelling, "Order of the momenta");
  print_particles(process, qv_all_legs(process));
  printf("\n%-27s = ", "Coupling orders");
  print_orders(process->parts);
  for (int k = 1; k < process->part_count; k++) {
    printf("%-27s = %s to", "Decay", process->parts[k].parent->name);
    print_particles(process, process->parts[k].legs);
    printf(", ");
    print_orders(&process->parts[k]);
  }
  printf("%-27s = %d\n\n", "Divisor", qv_process_divisor(process));
}

void qv_explain(const qv_session *session) {
  const qv_engine *engine = &session->engine;
  const qv_plan *plan = engine->plan;
  const qv_program *p = &plan->program;
  const size_t slots = p->unrolled.kind ? 0 : p->slot_count;
  const size_t event_bytes = qv_event_bytes(plan, qv_precision_of(plan, &engine->setup));
  const size_t plan_bytes = p->stage_count * sizeof *p->stages + p->item_count * sizeof *p->items +
                            p->operand_count * sizeof *p->operands +
                            p->constant_count * sizeof *p->constants;
  print_process(&plan->process);
  if (p->unrolled.kind)
    printf("One unrolled walk takes the place of the stages.\n");
  else
    print_stages(p);
  printf("\n%-27s = %s\n", "Amplitudes from", plan->formula);
  if (plan->general)
    printf("%-27s = %s, with %" PRIu64 " multiply-adds\n", "Awkward events go to",
           plan->general->formula, plan->general->multiply_adds);
  printf("%-27s = %d (%d flows to choose from)\n", "Colour basis size", plan->flow_count,
         qv_flow_count(engine));
  printf("%-27s = %d of %d\n", "Helicities kept", plan->helicity_count, qv_helicity_count(engine));
  printf("%-27s = %" PRIu64 "\n", "Multiply-adds per event", plan->multiply_adds);
  printf("%-27s = %zu bytes (%zu reals)\n", "Memory per event", event_bytes, slots);
  const qv_facts facts = qv_describe_engine(engine, QV_ABOUT_PLAN, 1, 0);
  for (int k = 0; k < facts.count; k++)
    printf("%-27s = %s\n", facts.all[k].label, facts.all[k].text);
  printf("%-27s = %zu bytes\n", "Memory of the plan", plan_bytes);
  printf("%-27s = %.4f sec\n", "Planning time", engine->plan_seconds);
  if (*session->trouble.message)
    printf("WARNING! The plan cannot run here: %s\n", session->trouble.message);
}

void qv_print_setup(const qv_engine *engine) {
  const qv_setup *setup = &engine->setup;
  const qv_plan *plan = engine->plan;
  fprintf(stderr, "Backend %s: %d workers, batches of %zu events\n", setup->backend->name,
          setup->workers, setup->batch_events);
  fprintf(stderr, "Plan for %s: %d colour flows, %" PRIu64 " operations an event",
          plan->process.spelling, plan->flow_count, plan->multiply_adds);
  if (plan->program.unrolled.kind)
    fprintf(stderr, ", unrolled\n");
  else
    fprintf(stderr, " in %" PRIu32 " stages, %" PRIu32 " reals of workspace\n",
            plan->program.stage_count, plan->program.slot_count);
}
