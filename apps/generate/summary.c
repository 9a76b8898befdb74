// What `generate` prints.
#include "apps/generate/run.h"

#include <inttypes.h>

void qv_print_generate_help(const qv_options *options) {
  const char *program = options->program;
  printf(
      "Usage: %s [FLAGS]\n\n"
      "Computes a tree-level cross section and, with --events, writes a Les Houches event file.\n"
      "In a process, p and j stand for a gluon or a u, d, s or c quark or antiquark.\n\nFlags:\n",
      program);
  qv_print_flags(stdout, QV_GENERATE);
  printf("\nThe cuts are ptj, etaj, drjj, mmjj, ptl, etal, drll, drjl and mmll.\n\nExamples:\n"
         "  %s --process gg_ttg --cuts ptj=20,etaj=5 --accuracy 0.003\n"
         "  %s --process gg_ttgg --cuts madgraph --events 10000 --output events.lhe.gz\n"
         "  %s --process \"p p > t t~ j\" --energy 13600 --pdf NNPDF23_lo_as_0130_qed \\\n"
         "    --cuts madgraph --grid ttj.grid --seed 1 --events 10000 --output ttj-1.lhe.gz\n",
         program, program, program);
}

void qv_print_settings(const qv_generation *g) {
  FILE *out = g->report;
  const qv_integrand *f = &g->integrand;
  const qv_collision *c = &f->collision;
  const qv_reaction *reaction = c->reaction;
  char cuts[QV_CUTS_TEXT];
  qv_format_cuts(c->cuts, cuts);
  fprintf(out, "Process = %s\n", reaction->spelling);
  if (reaction->subprocess_count > 1)
    fprintf(out, "Subprocesses = %d, with %d plans\n", reaction->subprocess_count,
            reaction->process_count);
  fprintf(out, "Energy = %.15g GeV\nPDF = %s\nCuts = %s\n", c->energy,
          c->pdf ? g->options->pdf : "none", cuts);
  if (c->scale > 0)
    fprintf(out, "Scale = %.15g GeV", c->scale);
  else
    fputs("Scale = ht/2", out);
  fprintf(out, "%s\nalpha_s = %.6g%s\n", c->pdf ? "" : " (only recorded in the events)",
          c->parameters.alpha_s,
          !c->running    ? " (fixed)"
          : c->scale > 0 ? " (the set's, at that scale)"
                         : " at MZ (the set's, running with the scale)");
  fprintf(out, "Seed = %" PRIu64 "\nBackend = %s (%s), threads: %d, ranks: %d\n", g->options->seed,
          f->setup.backend->name,
          *f->setup.about.device ? f->setup.about.device : f->setup.about.code,
          qv_host_threads(&f->setup, f->setup.workers), g->ranks->size);
  fflush(out);
  if (g->options->events && !g->options->seed_given)
    fprintf(stderr, "%s: note: without --seed, every run repeats the same events\n",
            g->options->program);
}

void qv_print_results(const qv_generation *g) {
  FILE *out = g->report;
  const qv_options *o = g->options;
  const qv_spectrum_summary s = qv_summarise_run(&g->production);
  const int64_t trials = g->production.spectrum.trials;
  fprintf(out, "CrossSection = ( %.6e +- %.6e ) pb\n", s.mean, s.error);
  fprintf(out, "Trials = %" PRId64 ", of which %" PRId64 " pass the cuts\n", trials, s.count);
  if (o->output_path)
    fprintf(out, "Events = %" PRIu64 " %sweighted, in %s\n", o->events, o->weighted ? "" : "un",
            o->output_path);
  if (o->events && !o->weighted) {
    const double events =
        (1 - s.excess) * s.mean * (double)trials / qv_level_weight((int)g->production.ceiling);
    fprintf(out,
            "UnweightingEfficiency = %.3g %% of the trials that pass the cuts\nOverweightExcess = "
            "%.3f %%\n",
            100 * events / (double)s.count, 100 * s.excess);
  }
  const double *step = g->seconds, *part = g->integrand.seconds;
  const double total = step[QV_STARTING] + step[QV_ADAPTING] + step[QV_DRAWING] + step[QV_WRITING];
  fprintf(out, "Time = %.2f s: start %.2f, adapting %.2f, drawing %.2f, writing %.2f\n", total,
          step[QV_STARTING], step[QV_ADAPTING], step[QV_DRAWING], step[QV_WRITING]);
  fprintf(out,
          "TimeByTask = phase space %.2f s, densities %.2f, matrix elements %.2f, others %.2f\n",
          part[QV_MAPPING_TIME], part[QV_PDF_TIME], part[QV_MATRIX_TIME],
          total - part[QV_MAPPING_TIME] - part[QV_PDF_TIME] - part[QV_MATRIX_TIME]);
}
