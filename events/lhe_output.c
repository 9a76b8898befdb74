#include "events/lhe_output.h"

#include "events/escapes.h"

enum { PROTON = 2212, MEAN_WEIGHT_IS_CROSS_SECTION = -4 };

// A zero among these changes the diagrams or the flavours, though no value then depends on it.
static qv_parameter_set zeros_of(const qv_parameters *parameters) {
  qv_parameter_set zeros = 0;
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    zeros |= qv_get_parameter(parameters, k) == 0 ? 1U << k : 0;
  return zeros & (QV_YUKAWA_MASSES | 1U << QV_BOTTOM_MASS);
}

// The parameters that the process depends on, as --param-card reads them.
static void print_card(FILE *out, const qv_parameters *parameters, qv_parameter_set needed) {
  static const qv_block order[] = {QV_SMINPUTS, QV_MASS, QV_YUKAWA, QV_WOLFENSTEIN, QV_DECAY};
  const qv_parameter_set shown = needed | zeros_of(parameters);
  for (int b = 0; b < QV_COUNT(order); b++) {
    bool is_open = order[b] == QV_DECAY;
    for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++) {
      const qv_parameter_facts *facts = &qv_parameter_table[k];
      if (!(shown >> k & 1) || facts->block != order[b])
        continue;
      if (!is_open)
        fprintf(out, "BLOCK %s\n", qv_block_names[order[b]]);
      is_open = true;
      fprintf(out, "%s %2d %.15e # %s\n", order[b] == QV_DECAY ? "DECAY" : " ", facts->key,
              qv_get_parameter(parameters, k), facts->name);
    }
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
  print_card(out, &s->parameters, s->needed);
  fputs("</slha>\n</header>\n<init>\n", out);
  fprintf(out, "%d %d %.14e %.14e 0 0 %d %d %d 1\n%.10e %.10e %.10e 1\n</init>\n",
          s->beams ? s->beams[0] : PROTON, s->beams ? s->beams[1] : PROTON, s->energies[0],
          s->energies[1], s->pdf_number, s->pdf_number, MEAN_WEIGHT_IS_CROSS_SECTION,
          s->cross_section, s->error, s->greatest_weight);
}

void qv_print_lhe_event(FILE *out, const qv_lhe_event *event, double alpha_qed) {
  fprintf(out, "<event>\n%2d 1 %.10e %.10e %.10e %.10e\n", event->count, event->weight,
          event->scale, alpha_qed, event->alpha_s);
  for (const qv_lhe_particle *p = event->particles; p < event->particles + event->count; p++)
    fprintf(out, "%4d %2d %d %d %3d %3d %+.14e %+.14e %+.14e %.14e %.15g 0. %2d.\n", p->id,
            p->status, p->mothers[0], p->mothers[1], p->tags[0], p->tags[1], p->x, p->y, p->z, p->e,
            p->mass, p->helicity);
  fputs("</event>\n", out);
}

void qv_print_lhe_end(FILE *out) {
  fputs("</LesHouchesEvents>\n", out);
}
