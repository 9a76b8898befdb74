#include "apps/generate/lhe.h"

#include "events/escapes.h"

#include <stdlib.h>

enum { PROTON = 2212, MEAN_WEIGHT_IS_CROSS_SECTION = -4 };

static void print_command(FILE *out, const qv_options *options) {
  char *command = NULL;
  size_t length = 0;
  FILE *text = open_memstream(&command, &length);
  for (int k = 0; text && k < options->argc; k++) {
    fputs(k ? " " : "", text);
    qv_write_shell_word(text, options->argv[k]);
  }
  if (text && fclose(text) == 0)
    qv_write_xml_text(out, command);
  free(command);
}

// The parameters that the process depends on, as --param-card reads them.
static void print_card(FILE *out, const qv_collision *collision) {
  const qv_parameter_set needed = qv_needed_parameters(collision->reaction->processes);
  static const qv_block order[] = {QV_SMINPUTS, QV_MASS, QV_DECAY};
  for (int b = 0; b < QV_COUNT(order); b++) {
    if (order[b] != QV_DECAY)
      fprintf(out, "BLOCK %s\n", qv_block_names[order[b]]);
    for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++) {
      const qv_parameter_facts *facts = &qv_parameter_table[k];
      if (needed >> k & 1 && facts->block == order[b])
        fprintf(out, "%s %2d %.15e # %s\n", order[b] == QV_DECAY ? "DECAY" : " ", facts->key,
                qv_get_parameter(&collision->parameters, k), facts->name);
    }
  }
}

void qv_print_lhe_start(FILE *out, const qv_generation *g, double greatest_weight) {
  const qv_collision *c = &g->integrand.collision;
  fprintf(out, "<LesHouchesEvents version=\"3.0\">\n<header>\n<quiver version=\"%s\">\ncommand ",
          qv_version());
  print_command(out, g->options);
  for (int k = 0; k < QV_FINGERPRINT_LINES; k++) {
    fputc('\n', out);
    qv_write_xml_text(out, g->job.lines[k]);
  }
  fputs("\n</quiver>\n<slha>\n", out);
  print_card(out, c);
  fputs("</slha>\n</header>\n<init>\n", out);
  const int *ids = c->reaction->subprocesses[0].ids, set = c->pdf ? c->pdf->number : 0;
  const double *energies = g->integrand.channels.space.beam_energy;
  const qv_spectrum_summary sigma = qv_summarise_run(&g->production);
  fprintf(out, "%d %d %.14e %.14e 0 0 %d %d %d 1\n%.10e %.10e %.10e 1\n</init>\n",
          c->pdf ? PROTON : ids[0], c->pdf ? PROTON : ids[1], energies[0], energies[1], set, set,
          MEAN_WEIGHT_IS_CROSS_SECTION, sigma.mean, sigma.error, greatest_weight);
}

void qv_print_lhe_event(FILE *out, const qv_lhe_event *event, double weight, double alpha_qed) {
  fprintf(out, "<event>\n%2d 1 %.10e %.10e %.10e %.10e\n", event->count, weight, event->scale,
          alpha_qed, event->alpha_s);
  for (const qv_lhe_particle *p = event->particles; p < event->particles + event->count; p++)
    fprintf(out, "%4d %2d %d %d %3d %3d %+.14e %+.14e %+.14e %.14e %.15g 0. %2d.\n", p->id,
            p->status, p->mothers[0], p->mothers[1], p->tags[0], p->tags[1], p->x, p->y, p->z, p->e,
            p->mass, p->helicity);
  fputs("</event>\n", out);
}

void qv_print_lhe_end(FILE *out) {
  fputs("</LesHouchesEvents>\n", out);
}
