// Writes options back as a command line.
#include "apps/check/options.h"
#include "events/escapes.h"

#include <inttypes.h>
#include <stdlib.h>

// With the fewest digits that read back as the same number.
static void print_real(const char *flag, double value) {
  char text[32];
  int digits = 15;
  do
    snprintf(text, sizeof text, "%.*g", digits, value);
  while (strtod(text, NULL) != value && ++digits <= 17);
  printf(" %s %s", flag, text);
}

static void print_physics(const qv_options *o) {
  static const char *const generators[] = {[QV_PHILOX] = "",
                                           [QV_COMMON] = " --common",
                                           [QV_CURAND_HOST] = " --curhst",
                                           [QV_CURAND_DEVICE] = " --curdev"};
  const qv_named_process *named = qv_processes;
  while (named->name && strcmp(named->spelling, o->process.spelling) != 0)
    named++;
  fputs(" --process ", stdout);
  qv_write_shell_word(stdout, named->name ? named->name : o->process.spelling);
  if (o->job->energy != QV_DEFAULT_ENERGY)
    print_real("--energy", o->job->energy);
  if (o->job->model)
    printf(" --model %s", qv_model_names[o->job->model]);
  if (o->command.card_path) {
    fputs(" --param-card ", stdout);
    qv_write_shell_word(stdout, o->command.card_path);
  }
  if (o->job->alpha_s > 0)
    print_real("--alphas", o->parameters.alpha_s);
  if (o->massless)
    fputs(" --rambo massless", stdout);
  char cuts[QV_CUTS_TEXT];
  qv_format_cuts(o->job->cuts, cuts);
  if (qv_has_cuts(o->job->cuts))
    printf(" --cuts %s", cuts);
  fputs(generators[o->random], stdout);
  if (o->seed != QV_DEFAULT_SEED)
    printf(" --seed %" PRIu64, o->seed);
}

void qv_print_command(const qv_options *options) {
  const qv_settings *s = &options->settings;
  qv_write_shell_word(stdout, options->command.path);
  print_physics(options);
  printf(" --backend %s --layout %s", s->backend, qv_layout_names[s->layout]);
  if (s->precision)
    printf(" --precision %s", qv_precision_names[s->precision]);
  if (s->isa)
    printf(" --isa %s", s->isa);
  if (s->threads)
    printf(" --threads %d", s->threads);
  if (s->batch_events)
    printf(" --batch %zu", s->batch_events);
  if (s->mapping)
    printf(" --mapping %s", qv_mapping_names[s->mapping]);
  if (s->register_cap)
    printf(" --maxregcount %d", s->register_cap);
  if (s->block_events)
    printf(" --block-events %d", s->block_events);
  if (s->tile)
    printf(" --tile %d", s->tile);
  if (s->device)
    printf(" --device %d", s->device - 1);
  if (s->rambo_place == QV_RAMBO_ON_HOST)
    fputs(" --rmbhst", stdout);
  printf(" -p %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", s->blocks, s->block_threads,
         options->iterations);
}
