#include "apps/generate/report.h"

#include "apps/cli/about.h"
#include "apps/cli/files.h"
#include "apps/cli/record.h"

#include <inttypes.h>
#include <math.h>

static double total_seconds(const qv_outcome *outcome) {
  double total = 0;
  for (int k = 0; k < QV_STEPS; k++)
    total += outcome->seconds[k];
  return total;
}

void qv_print_outcome(const qv_outcome *outcome, FILE *out) {
  const qv_generate_options *o = outcome->options;
  const qv_results r = outcome->results;
  fprintf(out, "CrossSection = ( %.6e +- %.6e ) pb\n", r.cross_section, r.error);
  for (const qv_process_result *p = r.processes;
       r.process_count > 1 && p < r.processes + r.process_count; p++)
    fprintf(out, "  @%d: ( %.6e +- %.6e ) pb for %s\n", p->number, p->cross_section, p->error,
            p->spelling);
  fprintf(out, "Trials = %" PRIu64 ", of which %" PRIu64 " pass the cuts\n", r.trials,
          r.passing_trials);
  if (o->output_path)
    fprintf(out, "Events = %" PRIu64 " %sweighted, in %s\n", o->run.events,
            o->run.weighted ? "" : "un", o->output_path);
  if (o->run.events && !o->run.weighted)
    fprintf(out,
            "UnweightingEfficiency = %.3g %% of the trials that pass the cuts\n"
            "OverweightExcess = %.3f %%\n",
            100 * r.efficiency, 100 * r.excess);
  const double *step = outcome->seconds;
  const double total = total_seconds(outcome);
  fprintf(out, "Time = %.2f s: start %.2f, adapting %.2f, drawing %.2f, writing %.2f\n", total,
          step[QV_STARTING], step[QV_ADAPTING], step[QV_DRAWING], step[QV_WRITING]);
  fprintf(out,
          "TimeByTask = phase space %.2f s, densities %.2f, matrix elements %.2f, others %.2f\n",
          r.phase_space_seconds, r.density_seconds, r.matrix_element_seconds,
          total - r.phase_space_seconds - r.density_seconds - r.matrix_element_seconds);
}

static void record_physics(const qv_outcome *outcome, FILE *out) {
  const qv_results *r = &outcome->results;
  qv_record_lines(out, "physics", r->physics);
  qv_record_count(out, "seed", outcome->options->run.seed);
  qv_record_real(out, "cross_section_pb", r->cross_section);
  qv_record_real(out, "cross_section_error_pb", r->error);
  qv_record_key(out, "processes");
  for (const qv_process_result *p = r->processes; p < r->processes + r->process_count; p++) {
    fputs(p > r->processes ? ",\n    {\"process\": " : "[\n    {\"process\": ", out);
    qv_write_json_string(out, p->spelling);
    fprintf(out,
            ", \"number\": %d, \"cross_section_pb\": %.17g, \"cross_section_error_pb\": %.17g}",
            p->number, p->cross_section, p->error);
  }
  fputs("\n  ]", out);
}

static void record_work(const qv_outcome *outcome, FILE *out) {
  static const char *const steps[QV_STEPS] = {"seconds_starting", "seconds_adapting",
                                              "seconds_drawing", "seconds_writing"};
  const qv_generate_options *o = outcome->options;
  const qv_results *r = &outcome->results;
  const bool unweights = r->events && !o->run.weighted;
  qv_record_text(out, "output", o->output_path);
  qv_record_count(out, "events", r->events);
  qv_record_truth(out, "weighted", o->run.weighted);
  qv_record_truth(out, "resumed", o->run.resume);
  qv_record_count(out, "trials", r->trials);
  qv_record_count(out, "trials_passing_cuts", r->passing_trials);
  qv_record_real(out, "unweighting_efficiency", unweights ? r->efficiency : NAN);
  qv_record_real(out, "overweight_excess", unweights ? r->excess : NAN);
  for (int k = 0; k < QV_STEPS; k++)
    qv_record_real(out, steps[k], outcome->seconds[k]);
  qv_record_real(out, "seconds", total_seconds(outcome));
  qv_record_real(out, "cpu_seconds", outcome->cpu_seconds);
  qv_record_real(out, "events_per_cpu_second",
                 r->events && !o->run.resume ? (double)r->events / outcome->cpu_seconds : NAN);
  qv_record_disturbance(out, outcome->disturbance);
}

qv_status qv_record_outcome(const qv_outcome *outcome, const char *path, qv_error *error) {
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  qv_start_record(file.stream, "quiver_generate", &outcome->options->command);
  qv_record_text(file.stream, "compiler", qv_compiler);
  qv_record_lines(file.stream, "backend", outcome->results.backend);
  record_physics(outcome, file.stream);
  record_work(outcome, file.stream);
  fputs("\n}\n", file.stream);
  return qv_output_close(&file, QV_OK, error);
}
