#include "events/lhe_output.h"

#include "events/digits.h"

#include <math.h>
#include <string.h>

enum { EQUAL_WEIGHTS = -3, MEAN_WEIGHT_IS_CROSS_SECTION = -4 };

// Every parameter, as --param-card reads them, and the W mass that follows from them.
void qv_print_lhe_card(FILE *out, const qv_parameters *parameters) {
  fputs("<slha>\n", out);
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
  fputs("</slha>\n", out);
}

void qv_print_lhe_init(FILE *out, const qv_lhe_init *init) {
  const qv_lhe_init *s = init;
  fprintf(out, "<init>\n%d %d %.14e %.14e 0 0 %d %d %d %d\n", s->beams[0], s->beams[1],
          s->energies[0], s->energies[1], s->pdf_number, s->pdf_number,
          s->has_equal_weights ? EQUAL_WEIGHTS : MEAN_WEIGHT_IS_CROSS_SECTION, s->process_count);
  qv_print_lhe_processes(out, s->processes, s->process_count);
}

void qv_print_lhe_processes(FILE *out, const qv_lhe_process *processes, int count) {
  for (const qv_lhe_process *p = processes; p < processes + count; p++)
    fprintf(out, "%.10e %.10e %.10e %d\n", p->cross_section, p->error, p->greatest_weight,
            p->number);
  fputs("</init>\n", out);
}

// CMS reads the attributes in their order, one for each final particle, and no exponents.
static char *put_scales(char *text, const qv_lhe_event *event) {
  text = stpcpy(text, "<scales");
  for (int k = 0; k < event->count; k++) {
    const int64_t digits = llround(1e5 * event->particles[k].cluster_scale);
    if (event->particles[k].status != QV_LHE_FINAL)
      continue;
    text = stpcpy(qv_put_integer(stpcpy(text, " pt_clust_"), k + 1, 1), "=\"");
    char *point = qv_put_integer(text, (int)(digits / 100000), 1);
    text = stpcpy(qv_put_integer(point, 100000 + (int)(digits % 100000), 1), "\"");
    *point = '.';
  }
  return stpcpy(text, "></scales>\n");
}

static char *put_weights(char *text, const qv_lhe_event *event) {
  text = stpcpy(text, "<rwgt>\n");
  for (int k = 0; k < event->weight_count; k++) {
    text = stpcpy(qv_put_integer(stpcpy(text, "<wgt id=\""), QV_FIRST_WEIGHT_ID + k, 1), "\"> ");
    text = stpcpy(qv_put_real(text, event->weights[k], k ? 7 : 10, true), " </wgt>\n");
  }
  return stpcpy(text, "</rwgt>\n");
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
  if (event->particles[event->count - 1].cluster_scale > 0)
    text = put_scales(text, event);
  if (event->weight_count)
    text = put_weights(text, event);
  return stpcpy(text, "</event>\n");
}

void qv_print_lhe_end(FILE *out) {
  fputs("</LesHouchesEvents>\n", out);
}
