// What stands before the events of a file.
#include "events/escapes.h"
#include "generator/state.h"

// What a shower's matching reads, as a run card. Pythia skips any line with a '#'.
static void print_run_card(FILE *out, const qv_collision *c) {
  const qv_scales *s = &c->scales;
  const qv_cuts *cuts = &c->cuts;
  const struct {
    const char *key;
    double value;
  } keys[] = {{"lpp1", qv_beam_code(c, 0) > 0 ? 1 : -1},
              {"lpp2", qv_beam_code(c, 1) > 0 ? 1 : -1},
              {"ebeam1", c->energy / 2},
              {"ebeam2", c->energy / 2},
              {"lhaid", c->pdf.number},
              {"dynamical_scale_choice", s->choice},
              {"scalefact", s->factor},
              {"ickkw", s->matches},
              {"xqcut", s->xqcut},
              {"maxjetflavor", s->last_jet},
              {"asrwgtflavor", s->last_radiating},
              {"alpsfact", 1},
              {"ktscheme", 1},
              {"ptj", cuts->pt[QV_JET].least},
              {"etaj", cuts->eta[QV_JET].most > 0 ? cuts->eta[QV_JET].most : -1},
              {"drjj", cuts->distance[QV_JET][QV_JET].least},
              {"mmjj", cuts->mass[QV_JET].least},
              {"bwcutoff", s->widths}};
  fputs("<MGRunCard>\n", out);
  for (int k = 0; k < QV_COUNT(keys); k++)
    fprintf(out, " %.15g = %s\n", keys[k].value, keys[k].key);
  fprintf(out, " %s = pdfwgt\n %s = event_norm\n</MGRunCard>\n",
          s->follows_densities ? "True" : "False", qv_event_norms[c->event_norm]);
}

// Lines with the same number are one process of the file, and one without a cross section is none.
static int list_processes(const qv_generator *g, qv_lhe_process *processes) {
  int count = 0;
  for (const qv_process_result *line = g->processes; line < g->processes + g->collision.line_count;
       line++) {
    qv_lhe_process *p = processes;
    if (g->sample.grid.lines[line - g->processes].mean == 0)
      continue;
    while (p < processes + count && p->number != line->number)
      p++;
    count += p == processes + count;
    *p = (qv_lhe_process){line->number, p->cross_section + line->cross_section,
                          hypot(p->error, line->error),
                          fmax(p->greatest_weight, g->greatest_weights[line - g->processes])};
  }
  return count;
}

void qv_print_header(const qv_generator *generator, FILE *out) {
  const qv_generator *g = generator;
  const qv_collision *c = &g->collision;
  fprintf(out, "<LesHouchesEvents version=\"3.0\">\n<header>\n<quiver version=\"%s\">\ncommand ",
          qv_version());
  qv_write_xml_text(out, g->command);
  for (int k = 0; k < QV_FINGERPRINT_LINES; k++) {
    fputc('\n', out);
    qv_write_xml_text(out, g->fingerprint.lines[k]);
  }
  if (c->event_norm != QV_AVERAGE_WEIGHTS)
    fprintf(out, "\nevent_norm %s", qv_event_norms[c->event_norm]);
  fputs("\n</quiver>\n", out);
  if (c->pdf.densities)
    print_run_card(out, c);
  qv_print_lhe_card(out, &c->card);
  qv_print_variations(out, &g->variations);
  fputs("</header>\n", out);
  qv_lhe_process processes[QV_MOST_PROCESSES] = {{0}};
  const qv_lhe_init init = {.beams = {qv_beam_code(c, 0), qv_beam_code(c, 1)},
                            .energies = g->sample.strata->sieve.channels.space.beam_energy,
                            .pdf_number = c->pdf.number,
                            .has_equal_weights = c->event_norm != QV_AVERAGE_WEIGHTS,
                            .process_count = list_processes(g, processes),
                            .processes = processes};
  qv_print_lhe_init(out, &init);
}
