// The table of `check -p`. Scripts written for cudacpp read it by label and by awk field, and flag
// a log that contains "error", "fault" or "failed". So a new line must avoid those words, and must
// not contain a label that scripts look for, such as "Process", "MeanMatrix" or "EvtsPerSec[".
#include "apps/check/report.h"
#include "apps/cli/about.h"
#include "sampling/divergences.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

static const double STEADY_SECONDS = 0.2;

void qv_print_rule(FILE *out, char character) {
  for (int k = 0; k < 79; k++)
    fputc(character, out);
  fputc('\n', out);
}

static void __attribute__((format(printf, 3, 4)))
line(FILE *out, const char *label, const char *format, ...) {
  fprintf(out, "%-27s = ", label);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(out, format, arguments);
  va_end(arguments);
  fputc('\n', out);
}

void qv_print_hardware(FILE *out, const char *label, const char *name) {
  char text[512];
  snprintf(text, sizeof text, "%s", name);
  for (char *word = strstr(text, "Process"); word; word = strstr(word, "Process"))
    *word = 'p';
  line(out, label, "%s", text);
}

static const char *gap(const char *unit) {
  return *unit ? "  " : "";
}

static void one_value(FILE *out, const char *label, double value, const char *unit) {
  line(out, label, "( %.6e                 )%s%s", value, gap(unit), unit);
}

static void with_error(FILE *out, const char *label, qv_summary summary, const char *unit) {
  line(out, label, "( %.6e +- %.6e )%s%s", summary.mean, summary.error, gap(unit), unit);
}

static void range(FILE *out, const char *label, double least, double greatest, const char *unit) {
  line(out, label, "[ %.6e ,  %.6e ]%s%s", least, greatest, gap(unit), unit);
}

static void print_grid(const qv_report *r, FILE *out) {
  const qv_options *options = r->options;
  line(out, "Process", "%s [%s] [inlineHel=1] [hardcodePARAM=0]", r->process, r->compiler);
  line(out, "NumBlocksPerGrid", "%" PRIu64, options->settings.blocks);
  line(out, "NumThreadsPerBlock", "%" PRIu64, options->settings.block_threads);
  line(out, "NumIterations", "%" PRIu64, options->iterations);
  if (r->partial)
    fprintf(out, "WARNING! PARTIAL RESULTS: interrupted after %" PRIu64 " of %" PRIu64 " events\n",
            r->result->events, qv_event_total(options));
}

static void print_facts(const qv_report *r, qv_topic topic, FILE *out) {
  const qv_facts facts = qv_report_facts(r, topic);
  for (int k = 0; k < facts.count; k++)
    qv_print_hardware(out, facts.all[k].label, facts.all[k].text);
}

static void print_workflow(const qv_report *r, FILE *out) {
  const qv_setup *setup = &r->engine->setup;
  line(out, "Workflow summary", "%s", r->workflow);
  line(out, "FP precision", "%s (NaN/abnormal=%" PRIu64 ", zero=%" PRIu64 ")", r->precision,
       r->result->tally.abnormal, r->result->tally.zeros);
  const char *reason = qv_against_float(r->engine->plan, setup);
  if (reason)
    fprintf(out, "NOTE: float was asked for, but it would %s here\n", reason);
  if (setup->settings.precision == QV_IN_FLOAT || r->engine->plan->general)
    line(out, "EventsRedoneInDouble", "%" PRIu64 " (%.3f%%)", r->result->tally.redone,
         100.0 * (double)r->result->tally.redone / fmax((double)r->result->tally.passed, 1));
  line(out, "Complex type", "CXSIMPLE");
  line(out, "RanNumb memory layout", "%s", r->random_layout);
  line(out, "Momenta memory layout", "%s", r->momenta_layout);
  print_facts(r, QV_ABOUT_VECTORS, out);
  line(out, "Random number generation", "%s", r->generator);
  print_facts(r, QV_ABOUT_HARDWARE, out);
  line(out, "MPI ranks", "%d", r->session->ranks->size);
  qv_print_hardware(out, "CPU", r->cpu);
  line(out, "Placement", "%s%s", r->session->ranks->size > 1 ? "rank 0 " : "",
       r->session->placement.summary);
  line(out, "Clock", "%s", qv_clock_names[setup->clock.kind]);
  const qv_backend *first = qv_backends[0]; // the default, if it is built
  line(out, "Backend", "%s (Quiver %s%s%s)", setup->backend->name, qv_version(),
       first->configure ? "" : ", built without ", first->configure ? "" : first->needs);
}

static void print_physics(const qv_report *r, FILE *out) {
  const qv_options *options = r->options;
  line(out, "HelicityComb Good/Tot", "%d/%d", r->engine->plan->helicity_count,
       qv_helicity_count(r->engine));
  line(out, "Energy", "%.10g GeV", options->job->energy);
  line(out, "AlphaS", "%.10g", options->parameters.alpha_s);
  line(out, "Parameters", "%s (%s)", r->parameters,
       options->command.card_path ? "from the card" : "MadGraph's usual ones");
  line(out, "PhaseSpace", "RAMBO %s", options->massless ? "MASSLESS" : "MASSIVE");
  line(out, "Seed / FirstEvent", "%" PRIu64 " / %" PRIu64, options->seed, options->first_event);
  line(out, "Cuts", "%s%s", r->cuts,
       qv_has_cuts(options->job->cuts) && !r->space->cuts.any ? " (no final particle to cut on)"
                                                              : "");
}

static void print_times(const qv_report *r, FILE *out) {
  const qv_result *result = r->result;
  const double mean = r->time[QV_TIME_3] / (double)result->iterations;
  line(out, "NumberOfEntries", "%" PRIu64, result->iterations);
  one_value(out, "TotalTime[Rnd+Rmb+ME] (123)", r->time[QV_TIME_123], "sec");
  one_value(out, "TotalTime[Rambo+ME]    (23)", r->time[QV_TIME_23], "sec");
  one_value(out, "TotalTime[RndNumGen]    (1)", r->time[QV_TIME_1], "sec");
  one_value(out, "TotalTime[Rambo]        (2)", r->time[QV_TIME_2], "sec");
  one_value(out, "TotalTime[MatrixElems]  (3)", r->time[QV_TIME_3], "sec");
  one_value(out, "MeanTimeInMatrixElems", mean, "sec");
  range(out, "[Min,Max]TimeInMatrixElems", result->times.fastest, result->times.slowest, "sec");
  one_value(out, "TotalTime[MECalcOnly]  (3a)", r->time[QV_TIME_3A], "sec");
  one_value(out, "MeanTimeInMECalcOnly", mean, "sec");
  range(out, "[Min,Max]TimeInMECalcOnly", result->times.fastest, result->times.slowest, "sec");
}

static void print_rates(const qv_report *r, FILE *out) {
  const qv_result *result = r->result;
  line(out, "TotalEventsComputed", "%" PRIu64, result->events);
  if (qv_has_cuts(r->options->job->cuts))
    line(out, "TotalEventsPassingCuts", "%" PRIu64 " (%.2f%%)", result->tally.passed,
         100.0 * (double)result->tally.passed / (double)result->events);
  one_value(out, "EvtsPerSec[Rnd+Rmb+ME](123)", r->rate[QV_TIME_123], "sec^-1");
  one_value(out, "EvtsPerSec[Rmb+ME]     (23)", r->rate[QV_TIME_23], "sec^-1");
  one_value(out, "EvtsPerSec[MatrixElems] (3)", r->rate[QV_TIME_3], "sec^-1");
  one_value(out, "EvtsPerSec[MECalcOnly] (3a)", r->rate[QV_TIME_3A], "sec^-1");
  print_facts(r, QV_ABOUT_RATE, out);
  const qv_measurement *m = r->measurement;
  if (r->options->min_time > 0) {
    line(out, "NumberOfRepeats", "%" PRIu64 " (the times and rates are the median's)", m->repeats);
    range(out, "[Min,Max]RepeatRate     (3)", r->least_rate, r->greatest_rate, "sec^-1");
  }
  if (m->timed_seconds < STEADY_SECONDS)
    fprintf(out, "NOTE: only %.2g sec were timed, so the rates are rough: try --min-time 1\n",
            m->timed_seconds);
  qv_warn_of_disturbance(out, m->disturbance);
  if (r->session->placement.gpu_ranks > 1)
    fprintf(out, "WARNING! %d ranks share this GPU\n", r->session->placement.gpu_ranks);
}

static void print_statistics(const qv_report *r, FILE *out) {
  line(out, "NumMatrixElems(notAbnormal)", "%" PRIu64, r->normal);
  with_error(out, "MeanMatrixElemValue", r->value, r->unit);
  range(out, "[Min,Max]MatrixElemValue", r->value.least, r->value.greatest, r->unit);
  one_value(out, "StdDevMatrixElemValue", r->value.deviation, r->unit);
  with_error(out, "MeanWeight", r->log_weight, "");
  range(out, "[Min,Max]Weight", r->log_weight.least, r->log_weight.greatest, "");
  one_value(out, "StdDevWeight", r->log_weight.deviation, "");
  if (*r->no_cross_section) {
    line(out, "CrossSection", "%s", r->no_cross_section);
    return;
  }
  with_error(out, "CrossSection", r->cross_section, "pb");
  if (qv_has_narrow_peaks(r->engine->plan, r->space->energy))
    fputs("NOTE: flat phase space seldom meets narrow resonances, so this may be far too low\n",
          out);
}

static void print_timers(const qv_report *r, FILE *out) {
  static const char *const totals[QV_TIMES] = {"TOTAL (123)", "TOTAL  (23)", "TOTAL   (1)",
                                               "TOTAL   (2)", "TOTAL   (3)", "TOTAL  (3a)"};
  for (int k = 0; k < QV_TIMERS; k++)
    fprintf(out, "%-11s : %12.6f sec\n", r->timers[k].key, r->timers[k].seconds);
  fprintf(out, "%-11s : %12.6f sec\n", "TOTAL", r->total_seconds);
  for (int k = 0; k < QV_TIMES; k++)
    fprintf(out, "%-11s : %12.6f sec\n", totals[k], r->time[k]);
}

void qv_print_table(const qv_report *report, FILE *out) {
  const struct {
    char rule;
    void (*print)(const qv_report *report, FILE *out);
  } sections[] = {{'*', print_grid},  {'-', print_workflow}, {'-', print_physics},
                  {'-', print_times}, {'-', print_rates},    {'*', print_statistics},
                  {'*', print_timers}};
  for (int k = 0; k < QV_COUNT(sections); k++) {
    qv_print_rule(out, sections[k].rule);
    sections[k].print(report, out);
  }
  qv_print_rule(out, '*');
}
