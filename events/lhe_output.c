#include "events/lhe_output.h"

#include "events/digits.h"
#include "events/escapes.h"

#include <string.h>

enum { MEAN_WEIGHT_IS_CROSS_SECTION = -4 };

// Every parameter, as --param-card reads them, and the W mass that follows from them.
static void print_card(FILE *out, const qv_parameters *parameters) {
  static const qv_block order[] = {QV_SMINPUTS, QV_MASS, QV_YUKAWA, QV_WOLFENSTEIN, QV_DECAY};
  for (int b = 0; b < QV_COUNT(order); b++) {
    if (order[b] == QV_WOLFENSTEIN && parameters->ckm_lambda == 0)
      continue;
    if (order[b] != QV_DECAY)
      fprintf(out, "BLOCK %s\n", qv_block_names[order[b]]);
    for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
      if (qv_parameter_table[k].block == order[b])
        fprintf(out, "%s %2d %.15e # %s\n", order[b] == QV_DECAY ? "DECAY" : " ",
                qv_parameter_table[k].key, qv_get_parameter(parameters, k),
                qv_parameter_table[k].name);
    if (order[b] == QV_MASS)
      fprintf(out, "  %2d %.15e # MW\n", QV_W_CODE, qv_mass(parameters, qv_particle_of(QV_W_CODE)));
  }
}

void qv_print_lhe_start(FILE *out, const qv_lhe_start *start) {
  const qv_lhe_start *s = start;
  fprintf(out, "<LesHouchesEvents version=\"3.0\">\n<header>\n<quiver version=\"%s\">\ncommand ",
          qv_version());
  qv_write_xml_text(out, s->command);
  for (const char *const *line = s->settings; *line; line++) {
    fputc('\n', out);
    qv_write_xml_text(out, *line);
  }
  fputs("\n</quiver>\n<slha>\n", out);
  print_card(out, &s->parameters);
  fputs("</slha>\n</header>\n<init>\n", out);
  fprintf(out, "%d %d %.14e %.14e 0 0 %d %d %d %d\n", s->beams[0], s->beams[1], s->energies[0],
          s->energies[1], s->pdf_number, s->pdf_number, MEAN_WEIGHT_IS_CROSS_SECTION,
          s->process_count);
  for (const qv_lhe_process *p = s->processes; p < s->processes + s->process_count; p++)
    fprintf(out, "%.10e %.10e %.10e %d\n", p->cross_section, p->error, p->greatest_weight,
            p->number);
  fputs("</init>\n", out);
}

static char *put_particle(char *text, const qv_lhe_particle *p) {
  const int integers[] = {p->id, p->status, p->mothers[0], p->mothers[1], p->tags[0], p->tags[1]};
  static const int widths[] = {4, 2, 1, 1, 3, 3};
  for (int k = 0; k < QV_COUNT(integers); k++)
    text = stpcpy(qv_put_integer(text, integers[k], widths[k]), " ");
  const double reals[] = {p->x, p->y, p->z, p->e};
  for (int k = 0; k < QV_COUNT(reals); k++)
    text = stpcpy(qv_put_real(text, reals[k], 14, k < 3), " ");
  text = p->mass == 0 ? stpcpy(text, "0") : qv_put_real(text, p->mass, 14, false);
  return stpcpy(qv_put_integer(stpcpy(text, " 0. "), p->helicity, 2), ".\n");
}

char *qv_put_lhe_event(char *text, const qv_lhe_event *event) {
  text = qv_put_integer(stpcpy(text, "<event>\n"), event->count, 2);
  text = qv_put_integer(stpcpy(text, " "), event->process, 1);
  const double reals[] = {event->weight, event->scale, event->alpha_qed, event->alpha_s};
  for (int k = 0; k < QV_COUNT(reals); k++)
    text = qv_put_real(stpcpy(text, " "), reals[k], 10, false);
  *text++ = '\n';
  for (const qv_lhe_particle *p = event->particles; p < event->particles + event->count; p++)
    text = put_particle(text, p);
  return stpcpy(text, "</event>\n");
}

void qv_print_lhe_end(FILE *out) {
  fputs("</LesHouchesEvents>\n", out);
}
