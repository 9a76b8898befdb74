// What a generator says of itself: its settings, its subprocesses and its results.
#include "cards/cuts_text.h"
#include "core/growing.h"
#include "generator/state.h"

static void print_decay(const qv_collision *c, const qv_particle *parent, FILE *out) {
  bool is_made = false;
  for (const qv_process *p = c->processes; p < c->processes + c->process_count; p++)
    for (int leg = QV_INCOMING; leg < p->leg_count; leg++)
      is_made |= p->particle[leg] == parent;
  if (is_made)
    fprintf(out, "Decay = %s, with a branching ratio of %.5f\n", parent->name,
            qv_branching_ratio(&c->decays, parent));
  else
    fprintf(out, "Decay = %s, which is not used: no process has such a final particle\n",
            parent->name);
}

static void print_physics(const qv_generator *g, const char *pdf, FILE *out) {
  const qv_collision *c = &g->collision;
  char cuts[QV_CUTS_TEXT], scale[QV_SCALE_TEXT];
  qv_format_cuts(c->cuts, cuts);
  qv_format_scale(&c->scales, " GeV", scale);
  int subprocesses = 0;
  for (const qv_reaction *line = c->lines; line < c->lines + c->line_count; line++) {
    subprocesses += line->subprocess_count;
    fprintf(out, c->line_count > 1 || line->number != 1 ? "Process = %s @%d\n" : "Process = %s\n",
            line->spelling, line->number);
  }
  if (subprocesses > 1)
    fprintf(out, "Subprocesses = %d, with %d plans\n", subprocesses, c->process_count);
  for (const qv_decay_channel *d = c->decays.all; d && d < c->decays.all + c->decays.count; d++)
    if (d == c->decays.all || d->parent != d[-1].parent)
      print_decay(c, d->parent, out);
  fprintf(out, "Energy = %.15g GeV\nPDF = %s\nCuts = %s\nScale = %s%s\nalpha_s = %.6g%s\n",
          c->energy, pdf, cuts, scale, c->pdf.densities ? "" : " (only recorded in the events)",
          c->parameters.alpha_s,
          !c->running                    ? " (fixed)"
          : c->scales.fixed_coupling > 0 ? " (the set's, at that scale)"
                                         : " at MZ (the set's, running with the scale)");
  char parameters[QV_PARAMETERS_TEXT];
  qv_format_parameters(&c->parameters, c->processes->needed & ~(1U << QV_ALPHA_S), parameters);
  if (*parameters)
    fprintf(out, "Parameters = %s\n", parameters);
  if (c->antiprotons[0] || c->antiprotons[1])
    fprintf(out, "Beams = %s %s\n", c->antiprotons[0] ? "p~" : "p", c->antiprotons[1] ? "p~" : "p");
  if (c->event_norm != QV_AVERAGE_WEIGHTS)
    fprintf(out, "EventNorm = %s (all weights are equal, so the overweight excess is cut off)\n",
            qv_event_norms[c->event_norm]);
  if (g->variations.count)
    fprintf(out, "Variations = %d weights for each event\n", g->variations.count);
}

static void print_backend(const qv_generator *g, const char *pdf, FILE *out) {
  (void)pdf;
  const qv_setup *setup = &g->sample.setup;
  fprintf(out, "Backend = %s (%s), threads: %d, ranks: %d\n", setup->backend->name,
          *setup->about.device ? setup->about.device : setup->about.code, qv_threads(setup),
          g->crew.size);
}

static void print_subprocesses(const qv_generator *g, const char *pdf, FILE *out) {
  (void)pdf;
  for (int k = 0; k < g->sample.stratum_count; k++) {
    const qv_stratum *s = g->sample.strata + k;
    fprintf(out, "Plan %d = %s @%d\n", k + 1, s->process->spelling,
            g->collision.lines[s->line].number);
    for (int n = 0; n < s->subprocess_count; n++) {
      for (int leg = 0; leg < s->process->leg_count; leg++)
        fprintf(out, "%s %s",
                leg == 0             ? " "
                : leg == QV_INCOMING ? " >"
                                     : "",
                qv_particle_of(s->subprocesses[n]->ids[leg])->name);
      fputc('\n', out);
    }
  }
}

qv_status qv_describe_generator(qv_generator *generator, const char *pdf, qv_error *error) {
  qv_generator *g = generator;
  const struct {
    char **text;
    void (*print)(const qv_generator *g, const char *pdf, FILE *out);
  } all[] = {{&g->physics, print_physics},
             {&g->backend, print_backend},
             {&g->subprocesses, print_subprocesses}};
  for (int k = 0; k < QV_COUNT(all); k++) {
    size_t bytes = 0;
    FILE *out = open_memstream(all[k].text, &bytes);
    if (out)
      all[k].print(g, pdf, out);
    if (!out || fclose(out) != 0)
      return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a generator");
  }
  for (int k = 0; k < g->collision.line_count; k++)
    g->processes[k] =
        (qv_process_result){g->collision.lines[k].spelling, g->collision.lines[k].number, 0, 0};
  return QV_OK;
}

static double seconds_of(const qv_sample *sample, qv_sample_time kind) {
  double sum = 0;
  for (int k = 0; k < qv_threads(&sample->setup); k++)
    sum += sample->hands[k].seconds[kind];
  return sum / qv_threads(&sample->setup);
}

qv_status qv_get_results(const qv_generator *generator, qv_results *results, qv_error *error) {
  const qv_generator *g = generator;
  if (!g || !results)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_get_results needs a generator and results, not NULL");
  qv_results r = {.physics = g->physics,
                  .backend = g->backend,
                  .particles = g->collision.most_decayed_legs,
                  .phase_space_seconds = seconds_of(&g->sample, QV_MAPPING_TIME),
                  .density_seconds = seconds_of(&g->sample, QV_PDF_TIME),
                  .matrix_element_seconds = seconds_of(&g->sample, QV_MATRIX_TIME),
                  .subprocesses = g->subprocesses,
                  .processes = g->processes,
                  .process_count = (size_t)g->collision.line_count};
  if (g->is_complete) {
    const qv_estimate sigma = qv_cross_section(&g->sample, g->production, -1);
    const qv_unweighting unweighting =
        g->goal.weighted ? (qv_unweighting){0, 0} : qv_rate_unweighting(&g->sample, g->production);
    r.events = g->goal.events;
    r.cross_section = sigma.mean;
    r.error = sigma.error;
    r.trials = (uint64_t)(g->production->trials + g->production->heritage.trials);
    r.passing_trials = (uint64_t)sigma.passing;
    r.efficiency = unweighting.efficiency;
    r.excess = unweighting.excess;
  }
  return qv_give_struct("qv_results", &r, sizeof r, results, error);
}
