// The table of `check -p`. Scripts written for cudacpp read it by label and by awk field, and flag
// a log that contains "error", "fault" or "failed". So a new line must avoid those words, and must
// not contain a label that scripts look for, such as "Process", "MeanMatrix" or "EvtsPerSec[".
#include "apps/about.h"
#include "apps/report.h"
#include "backends/cpu/cpu.h"

#include <inttypes.h>
#include <stdarg.h>
#include <unistd.h>

void qv_print_rule(FILE *out, char character) {
  for (int k = 0; k < 79; k++)
    fputc(character, out);
  fputc('\n', out);
}

static void __attribute__((format(printf, 2, 3))) line(const char *label, const char *format, ...) {
  printf("%-27s = ", label);
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
}

static const char *gap(const char *unit) {
  return *unit ? "  " : "";
}

static void one_value(const char *label, double value, const char *unit) {
  line(label, "( %.6e                 )%s%s", value, gap(unit), unit);
}

static void with_error(const char *label, qv_summary summary, const char *unit) {
  line(label, "( %.6e +- %.6e )%s%s", summary.mean, summary.error, gap(unit), unit);
}

static void range(const char *label, double least, double greatest, const char *unit) {
  line(label, "[ %.6e ,  %.6e ]%s%s", least, greatest, gap(unit), unit);
}

static void print_grid(const qv_report *r) {
  const qv_options *options = r->options;
  line("Process", "%s [%s] [inlineHel=1] [hardcodePARAM=0]", r->process, r->compiler);
  line("NumBlocksPerGrid", "%" PRIu64, options->settings.blocks);
  line("NumThreadsPerBlock", "%" PRIu64, options->settings.block_threads);
  line("NumIterations", "%" PRIu64, options->iterations);
  if (r->partial)
    printf("WARNING! PARTIAL RESULTS: interrupted after %" PRIu64 " of %" PRIu64 " events\n",
           r->result->events, qv_event_total(options));
}

static void print_gpu(const qv_report *r) {
  const qv_kernel_facts *kernel = &r->kernel;
  line("GPU", "%s", r->engine->setup.gpu.name);
  line("KernelMapping", "%s, %d events a block%s", qv_mapping_names[kernel->mapping],
       kernel->block_events, kernel->global_workspace ? ", currents in global memory" : "");
  line("KernelResources",
       "%d registers (maxregcount %d), %zu B stack, %zu B shared, %.0f%% occupancy",
       kernel->registers, kernel->register_cap, kernel->stack_bytes, kernel->shared_bytes,
       100 * kernel->occupancy);
}

static void print_workflow(const qv_report *r) {
  const qv_setup *setup = &r->engine->setup;
  line("Workflow summary", "%s", r->workflow);
  line("FP precision", "DOUBLE (NaN/abnormal=%" PRIu64 ", zero=%" PRIu64 ")",
       r->result->tally.abnormal, r->result->tally.zeros);
  line("Complex type", "CXSIMPLE");
  line("RanNumb memory layout", "%s", r->random_layout);
  line("Momenta memory layout", "%s", r->momenta_layout);
  if (setup->isa && setup->isa->lanes == 1)
    line("Internal loops fptype_sv", "SCALAR ('%s': %s)", setup->isa->tag, setup->isa->description);
  else if (setup->isa)
    line("Internal loops fptype_sv", "VECTOR[%d] ('%s': %s)", setup->isa->lanes, setup->isa->tag,
         setup->isa->description);
  line("Random number generation", "%s", r->generator);
  if (setup->isa)
    line("OMP threads / `nproc --all`", "%d / %ld", r->result->workers,
         sysconf(_SC_NPROCESSORS_CONF));
  else
    print_gpu(r);
  line("Backend", "%s (Quiver %s%s)", setup->backend, qv_version,
       qv_openmp_backend.configure ? "" : ", built without OpenMP");
}

static void print_physics(const qv_report *r) {
  const qv_options *options = r->options;
  line("HelicityComb Good/Tot", "%d/%d", r->engine->plan->helicity_count,
       1 << options->process.leg_count);
  line("Energy", "%.10g GeV", options->energy);
  line("AlphaS", "%.10g", options->parameters.alpha_s);
  line("PhaseSpace", "RAMBO %s", options->massless ? "MASSLESS" : "MASSIVE");
  line("Seed / FirstEvent", "%" PRIu64 " / %" PRIu64, options->seed, options->first_event);
  line("Cuts", "%s%s", r->cuts,
       qv_has_cuts(options->cuts) && !r->space->jets ? " (no massless final parton to cut on)"
                                                     : "");
}

static void print_times(const qv_report *r) {
  const qv_result *result = r->result;
  const double mean = r->time[QV_TIME_3] / (double)result->iterations;
  line("NumberOfEntries", "%" PRIu64, result->iterations);
  one_value("TotalTime[Rnd+Rmb+ME] (123)", r->time[QV_TIME_123], "sec");
  one_value("TotalTime[Rambo+ME]    (23)", r->time[QV_TIME_23], "sec");
  one_value("TotalTime[RndNumGen]    (1)", r->time[QV_TIME_1], "sec");
  one_value("TotalTime[Rambo]        (2)", r->time[QV_TIME_2], "sec");
  one_value("TotalTime[MatrixElems]  (3)", r->time[QV_TIME_3], "sec");
  one_value("MeanTimeInMatrixElems", mean, "sec");
  range("[Min,Max]TimeInMatrixElems", result->fastest, result->slowest, "sec");
  one_value("TotalTime[MECalcOnly]  (3a)", r->time[QV_TIME_3A], "sec");
  one_value("MeanTimeInMECalcOnly", mean, "sec");
  range("[Min,Max]TimeInMECalcOnly", result->fastest, result->slowest, "sec");
}

static void print_rates(const qv_report *r) {
  const qv_result *result = r->result;
  line("TotalEventsComputed", "%" PRIu64, result->events);
  if (qv_has_cuts(r->options->cuts))
    line("TotalEventsPassingCuts", "%" PRIu64 " (%.2f%%)", result->tally.passed,
         100.0 * (double)result->tally.passed / (double)result->events);
  one_value("EvtsPerSec[Rnd+Rmb+ME](123)", r->rate[QV_TIME_123], "sec^-1");
  one_value("EvtsPerSec[Rmb+ME]     (23)", r->rate[QV_TIME_23], "sec^-1");
  one_value("EvtsPerSec[MatrixElems] (3)", r->rate[QV_TIME_3], "sec^-1");
  one_value("EvtsPerSec[MECalcOnly] (3a)", r->rate[QV_TIME_3A], "sec^-1");
  if (r->engine->setup.isa)
    one_value("EvtsPerSecPerThread     (3)", r->rate[QV_TIME_3] / result->workers, "sec^-1");
}

static void print_statistics(const qv_report *r) {
  line("NumMatrixElems(notAbnormal)", "%" PRIu64, r->normal);
  with_error("MeanMatrixElemValue", r->value, r->unit);
  range("[Min,Max]MatrixElemValue", r->value.least, r->value.greatest, r->unit);
  one_value("StdDevMatrixElemValue", r->value.deviation, r->unit);
  with_error("MeanWeight", r->log_weight, "");
  range("[Min,Max]Weight", r->log_weight.least, r->log_weight.greatest, "");
  one_value("StdDevWeight", r->log_weight.deviation, "");
  if (*r->no_cross_section)
    line("CrossSection", "%s", r->no_cross_section);
  else
    with_error("CrossSection", r->cross_section, "pb");
}

static void print_timers(const qv_report *r) {
  static const char *const totals[QV_TIMES] = {"TOTAL (123)", "TOTAL  (23)", "TOTAL   (1)",
                                               "TOTAL   (2)", "TOTAL   (3)", "TOTAL  (3a)"};
  for (int k = 0; k < QV_TIMERS; k++)
    printf("%-11s : %12.6f sec\n", r->timers[k].key, r->timers[k].seconds);
  printf("%-11s : %12.6f sec\n", "TOTAL", r->total_seconds);
  for (int k = 0; k < QV_TIMES; k++)
    printf("%-11s : %12.6f sec\n", totals[k], r->time[k]);
}

void qv_print_table(const qv_report *report) {
  const struct {
    char rule;
    void (*print)(const qv_report *report);
  } sections[] = {{'*', print_grid},  {'-', print_workflow}, {'-', print_physics},
                  {'-', print_times}, {'-', print_rates},    {'*', print_statistics},
                  {'*', print_timers}};
  for (int k = 0; k < QV_COUNT(sections); k++) {
    qv_print_rule(stdout, sections[k].rule);
    sections[k].print(report);
  }
  qv_print_rule(stdout, '*');
}
