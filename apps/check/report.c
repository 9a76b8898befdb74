#include "apps/check/report.h"

#include "apps/cli/about.h"
#include "node/node.h"
#include "sampling/divergences.h"
#include "sampling/random/stream.h"

#include <stdlib.h>

// Each generator's name, and its tag in the workflow.
static const struct {
  const char *name, *tag;
} generators[] = {[QV_PHILOX] = {"PHILOX4x32-10", "PHILOX"},
                  [QV_COMMON] = {"COMMON RANDOM", "COMMON"},
                  [QV_CURAND_HOST] = {"CURAND", "CURHST"},
                  [QV_CURAND_DEVICE] = {"CURAND", "CURDEV"}};

static void add_tag(qv_report *r, const char *before, const char *tag) {
  const size_t used = strlen(r->process);
  snprintf(r->process + used, sizeof r->process - used, "%s%s", before, tag);
}

static void name_species(qv_report *r, const char *before, qv_species species) {
  for (; species; species &= species - 1, before = "")
    add_tag(r, before, qv_particles[__builtin_ctzll(species)].tag);
}

// As MadGraph names a folder: GG_TTX_T_BWP_TX_BXWM, or UUX_Z_EPEMG_NO_H.
static void name_part(qv_report *r, const qv_part *part) {
  const qv_process *process = &r->options->process;
  const qv_part *decays[QV_MAX_PARTS], *end = process->parts + process->part_count;
  const int first_final = part->parent ? qv_first_leg(part->legs) : QV_INCOMING;
  int count = 0;
  for (qv_legs rest = part->legs; rest;) {
    const int leg = qv_first_leg(rest);
    const qv_part *decay = part + 1;
    while (decay < end && !(decay->legs & qv_leg(leg)))
      decay++;
    name_species(r, "_", leg == first_final ? part->required : 0);
    add_tag(r, leg == first_final ? "_" : "",
            (decay < end ? decay->parent : process->particle[leg])->tag);
    rest &= ~(decay < end ? decay->legs : qv_leg(leg));
    if (decay < end)
      decays[count++] = decay;
  }
  name_species(r, "_NO_", part->forbidden);
  for (int k = 0; k < count; k++) {
    add_tag(r, "_", decays[k]->parent->tag);
    name_part(r, decays[k]);
  }
}

static void name_layout(size_t page, const char *remark, char *name, size_t size) {
  snprintf(name, size, "AOSOA[%zu]%s", page, page == 1 ? " == AOS" : remark);
}

static void describe_setup(qv_report *r) {
  const qv_setup *setup = &r->engine->setup;
  const qv_random_kind generator = r->options->random;
  const bool in_float = qv_precision_of(r->engine->plan, setup) == QV_IN_FLOAT;
  const char *precision = in_float ? "FLT" : "DBL";
  r->precision = in_float ? "FLOAT" : "DOUBLE";
  const char *evaluator = setup->settings.bridged ? "BRD" : "MES";
  add_tag(r, "", "SIGMA_SM_");
  name_part(r, r->options->process.parts);
  add_tag(r, "_", setup->about.build);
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

static const char *name_massive(const qv_options *options) {
  const qv_process *process = &options->process;
  if (qv_total_mass(process, &options->parameters, qv_all_legs(process) & ~process->quarks) > 0)
    return "massive particles";
  for (int leg = 0; leg < process->leg_count; leg++)
    if (abs(process->particle[leg]->id) == QV_TOP)
      return "tops";
  return "bottoms";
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
             name_massive(options));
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
