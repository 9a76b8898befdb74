#include "apps/check/report.h"

#include "apps/cli/about.h"
#include "node/node.h"
#include "sampling/divergences.h"
#include "sampling/random/stream.h"

// Each generator's name, and its tag in the workflow.
static const struct {
  const char *name, *tag;
} generators[] = {[QV_PHILOX] = {"PHILOX4x32-10", "PHILOX"},
                  [QV_COMMON] = {"COMMON RANDOM", "COMMON"},
                  [QV_CURAND_HOST] = {"CURAND", "CURHST"},
                  [QV_CURAND_DEVICE] = {"CURAND", "CURDEV"}};

static void name_process(const qv_process *process, const char *build, char *name, size_t size) {
  size_t used = (size_t)snprintf(name, size, "SIGMA_SM_");
  for (int leg = 0; leg < process->leg_count; leg++)
    used += (size_t)snprintf(name + used, size - used, "%s%s", leg == QV_INCOMING ? "_" : "",
                             process->particle[leg]->tag);
  snprintf(name + used, size - used, "_%s", build);
}

static void name_layout(size_t page, const char *remark, char *name, size_t size) {
  snprintf(name, size, "AOSOA[%zu]%s", page, page == 1 ? " == AOS" : remark);
}

static void describe_setup(qv_report *r) {
  const qv_setup *setup = &r->engine->setup;
  const qv_random_kind generator = r->options->random;
  const bool in_float = r->engine->setup.settings.precision == QV_IN_FLOAT;
  const char *precision = in_float ? "FLT" : "DBL";
  r->precision = in_float ? "FLOAT" : "DOUBLE";
  const char *evaluator = setup->settings.bridged ? "BRD" : "MES";
  name_process(&r->options->process, setup->about.build, r->process, sizeof r->process);
  if (setup->about.device_compiler)
    snprintf(r->compiler, sizeof r->compiler, "%s (%s)", setup->about.device_compiler, qv_compiler);
  else
    snprintf(r->compiler, sizeof r->compiler, "%s", qv_compiler);
  snprintf(r->workflow, sizeof r->workflow, "%.3s:%s+CXS:%s+%s+%s%s/%s", setup->about.build,
           precision, generators[generator].tag, setup->samples_on_device ? "RMBDEV" : "RMBHST",
           evaluator, setup->about.place, setup->about.loops);
  snprintf(r->generator, sizeof r->generator, "%s %s (%s code)", generators[generator].name,
           setup->samples_on_device && !qv_is_host_stream(generator) ? "DEVICE" : "HOST",
           setup->about.language);
  if (generator == QV_PHILOX)
    name_layout(setup->random_page, "", r->random_layout, sizeof r->random_layout);
  else
    name_layout(QV_STREAM_PAGE, " [HARDCODED FOR REPRODUCIBILITY]", r->random_layout,
                sizeof r->random_layout);
  name_layout(setup->page, setup->settings.layout == QV_SOA ? " == SOA" : "", r->momenta_layout,
              sizeof r->momenta_layout);
  qv_format_parameters(&r->options->parameters, r->options->process.needed, r->parameters);
  qv_cpu_model(r->cpu, sizeof r->cpu);
  qv_format_cuts(r->options->job->cuts, r->cuts);
  snprintf(r->unit, sizeof r->unit, "GeV^%d", qv_gev_power(&r->options->process));
}

static void add_up_times(qv_report *r, double output_seconds) {
  const qv_result *result = r->result;
  const double *seconds = result->times.seconds;
  r->time[QV_TIME_1] = seconds[QV_RANDOM];
  r->time[QV_TIME_2] = seconds[QV_RAMBO];
  r->time[QV_TIME_3] = r->time[QV_TIME_3A] = seconds[QV_MATRIX_ELEMENTS];
  r->time[QV_TIME_23] = r->time[QV_TIME_2] + r->time[QV_TIME_3];
  r->time[QV_TIME_123] = r->time[QV_TIME_1] + r->time[QV_TIME_23];
  for (int k = 0; k < QV_TIMES; k++) {
    const uint64_t events = k >= QV_TIME_3 ? result->tally.passed : result->events;
    r->rate[k] = r->time[k] > 0 ? (double)events / r->time[k] : 0;
  }

  r->least_rate = (double)result->tally.passed / r->measurement->longest;
  r->greatest_rate = (double)result->tally.passed / r->measurement->quickest;

  // All of cudacpp's keys, since scripts look them up. Those at zero have no separate work here.
  const qv_timer timers[QV_TIMERS] = {
      {"00 MpiInit ", r->session->mpi_seconds},
      {"0a ProcInit", r->engine->plan_seconds},
      {"0b MemAlloc", r->session->place_seconds + r->engine->open_seconds},
      {"0c GenCreat", r->measurement->setup_seconds},
      {"0e SGoodHel", 0},
      {"0f WarmUp  ", r->measurement->warm_up_seconds},
      {"1a GenSeed ", 0},
      {"1b GenRnGen", seconds[QV_RANDOM]},
      {"2a RamboIni", 0},
      {"2b RamboFin", seconds[QV_RAMBO]},
      {"3a SigmaKin", seconds[QV_MATRIX_ELEMENTS]},
      {"4@ UpdtStat", seconds[QV_STATISTICS]},
      {"4a DumpLoop", output_seconds},
      {"8a CompStat", 0},
      {"9a DumpScrn", 0},
      {"9b DumpJson", 0}};
  for (int k = 0; k < QV_TIMERS; k++) {
    r->timers[k] = timers[k];
    r->total_seconds += timers[k].seconds;
  }
}

static void find_cross_section(qv_report *r) {
  const qv_options *options = r->options;
  char lacks[QV_DIVERGENCE_TEXT];
  char *reason = r->no_cross_section;
  const size_t size = sizeof r->no_cross_section;
  if (qv_find_divergence(r->engine->plan, options->job->cuts, options->job->energy, true, lacks))
    snprintf(reason, size, "diverges without %s", lacks);
  else if (r->space->off_shell)
    snprintf(reason, size, "none: the massless Rambo leaves the %s off shell",
             options->process.needed >> QV_TOP_MASS & 1 ? "tops" : "bottoms");
  else if (r->result->tally.abnormal)
    snprintf(reason, size, "none: some events are not finite");
  else if (!r->normal)
    snprintf(reason, size, "none: no event passed the cuts");

  r->cross_section = qv_summarise(&r->result->tally, QV_PRODUCT_OF_BOTH, r->result->events);
  r->cross_section.mean *= qv_picobarn_factor(r->space);
  r->cross_section.error *= qv_picobarn_factor(r->space);
}

qv_report qv_make_report(const qv_session *session, const qv_phase_space *space,
                         const qv_measurement *measurement, double output_seconds) {
  const qv_options *options = session->options;
  const qv_result *result = &measurement->result;
  qv_report report = {.session = session,
                      .measurement = measurement,
                      .options = options,
                      .engine = &session->engine,
                      .space = space,
                      .result = result,
                      .partial = result->events < qv_event_total(options),
                      .normal = result->tally.passed - result->tally.abnormal};
  describe_setup(&report);
  add_up_times(&report, output_seconds);
  report.value = qv_summarise(&result->tally, QV_VALUE, report.normal);
  report.log_weight = qv_summarise(&result->tally, QV_LOG_WEIGHT, report.normal);
  find_cross_section(&report);
  return report;
}
