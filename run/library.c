// The public functions that make and describe an engine.
#include "core/growing.h"
#include "core/helicities.h"
#include "core/text/values.h"
#include "run/engine.h"

#include <limits.h>
#include <stdlib.h>

static qv_status read_options(const qv_engine_options *theirs, qv_settings *settings,
                              qv_error *error) {
  qv_engine_options options = {0};
  QV_TRY(qv_take_struct("qv_engine_options", theirs, &options, sizeof options, error));
  if (options.threads < 0 || options.device < 0 || options.device == INT_MAX)
    return QV_FAIL(error, QV_BAD_INPUT, "threads = %d or device = %d is out of range",
                   options.threads, options.device);
  int precision = QV_IN_DOUBLE;
  qv_error cause;
  if (options.precision && qv_read_choice(options.precision, qv_precision_names, QV_PRECISION_COUNT,
                                          &precision, &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "precision: %s", cause.message);
  *settings =
      (qv_settings){.backend = options.backend ? options.backend : qv_calling_thread_backend->name,
                    .precision = (qv_precision)precision,
                    .isa = options.isa,
                    .threads = options.threads,
                    .device = options.device ? options.device + 1 : 0,
                    .clock = QV_MONOTONIC_CLOCK,
                    .fetches_events = true};
  return QV_OK;
}

qv_status qv_open(const char *process, const qv_parameters *parameters,
                  const qv_engine_options *options, qv_engine **engine, qv_error *error) {
  qv_error ignored;
  error = error ? error : &ignored;
  if (engine)
    *engine = NULL;
  if (!process || !engine)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_open needs a process and a place for the engine");
  qv_parameters chosen = qv_default_parameters();
  QV_TRY(qv_take_struct("qv_parameters", parameters, &chosen, sizeof chosen, error));
  QV_TRY(qv_check_parameters(&chosen, error));
  qv_process parsed;
  QV_TRY(qv_find_process(process, &chosen, &parsed, error));
  qv_settings settings;
  QV_TRY(read_options(options, &settings, error));

  qv_engine *made = malloc(sizeof *made);
  if (!made)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for an engine");
  const qv_status status =
      qv_engine_open(&parsed, &chosen, &settings, (qv_plan_options){0}, made, error);
  if (status != QV_OK) {
    free(made);
    return status;
  }
  made->setup.settings.backend = made->setup.backend->name; // the caller's strings may go away
  made->setup.settings.isa = NULL;
  *engine = made;
  return QV_OK;
}

int qv_particle_count(const qv_engine *engine) {
  return engine ? engine->plan->process.leg_count : 0;
}

int qv_helicity_count(const qv_engine *engine) {
  return engine ? (int)qv_state_total(&engine->plan->process) : 0;
}

int qv_flow_count(const qv_engine *engine) {
  return engine ? engine->plan->table.count : 0;
}

void qv_get_particles(const qv_engine *engine, int *pdg_codes) {
  for (int leg = 0; leg < qv_particle_count(engine); leg++)
    pdg_codes[leg] = engine->plan->process.particle[leg]->id;
}

static qv_status check_index(const char *kind, int index, int count, const int *array,
                             qv_error *error) {
  if (!count || !array)
    return QV_FAIL(error, QV_BAD_INPUT, "the engine or the array for a %s is NULL", kind);
  if (index < 1 || index > count)
    return QV_FAIL(error, QV_BAD_INPUT, "there is no %s %d: they are numbered from 1 to %d", kind,
                   index, count);
  return QV_OK;
}

qv_status qv_get_helicity(const qv_engine *engine, int index, int *helicities, qv_error *error) {
  QV_TRY(check_index("helicity", index, qv_helicity_count(engine), helicities, error));
  for (int leg = 0; leg < qv_particle_count(engine); leg++)
    helicities[leg] = qv_helicity(&engine->plan->process, index - 1, leg);
  return QV_OK;
}

qv_status qv_get_flow(const qv_engine *engine, int index, int *tags, qv_error *error) {
  QV_TRY(check_index("colour flow", index, qv_flow_count(engine), tags, error));
  qv_flow_tags(&engine->plan->process, engine->plan->table.flows[index - 1].links, tags);
  return QV_OK;
}
