#include "apps/check/subprocesses.h"

#include "apps/check/session.h"
#include <inttypes.h>
#include <stdlib.h>

// Printouts have seven digits.
static const double SAME_PARAMETER = 1e-6;

static bool reorder(const qv_process *process, qv_file_event *event) {
  if (process->leg_count != event->leg_count)
    return false;
  double momenta[4 * QV_MAX_LEGS];
  qv_legs taken = 0;
  for (int leg = 0; leg < process->leg_count; leg++) {
    int from = leg < QV_INCOMING ? 0 : QV_INCOMING;
    const int end = leg < QV_INCOMING ? QV_INCOMING : process->leg_count;
    while (from < end && (taken & qv_leg(from) || event->ids[from] != process->particle[leg]->id))
      from++;
    if (from == end)
      return false;
    taken |= qv_leg(from);
    memcpy(momenta + (size_t)4 * leg, event->momenta + (size_t)4 * from, sizeof(double[4]));
  }
  memcpy(event->momenta, momenta, (size_t)process->leg_count * sizeof(double[4]));
  return true;
}

static qv_status process_of(const qv_file_event *event, qv_process *process, qv_error *error) {
  char spelling[sizeof process->spelling];
  size_t used = 0;
  for (int leg = 0; leg < event->leg_count; leg++) {
    const qv_particle *particle = qv_particle_of(event->ids[leg]);
    if (!particle)
      return QV_FAIL(error, QV_BAD_INPUT, "Quiver has no particle with the PDG code %d",
                     event->ids[leg]);
    used += (size_t)snprintf(spelling + used, sizeof spelling - used, "%s%s",
                             leg ? (leg == QV_INCOMING ? " > " : " ") : "", particle->name);
  }
  return qv_find_process(spelling, NULL, process, error);
}

static qv_status open_subprocess(qv_subprocesses *all, const qv_file_event *event,
                                 qv_engine **engine, qv_error *error) {
  const qv_options *options = all->options;
  qv_process process;
  QV_TRY(process_of(event, &process, error));
  if (options->job->process_given)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "the event is %s, not %s: without --process, each event is taken as it is",
                   process.spelling, options->process.spelling);
  if (all->count == QV_MOST_SUBPROCESSES)
    return QV_FAIL(error, QV_BAD_INPUT, "the file has more than %d processes",
                   QV_MOST_SUBPROCESSES);
  qv_parameters parameters;
  QV_TRY(qv_job_parameters(options->job, &process, false, &parameters, error));
  qv_settings settings = options->settings;
  settings.usual_threads = all->model->setup.settings.usual_threads;
  *engine = calloc(1, sizeof **engine);
  if (!*engine)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for an engine");
  const qv_status status =
      qv_engine_open(&process, &parameters, &settings, (qv_plan_options){0}, *engine, error);
  if (status != QV_OK)
    free(*engine);
  return status;
}

static void add_engine(qv_subprocesses *all, qv_engine *engine) {
  all->engines[all->count++] = engine;
  qv_tell_card(all->options->job, &engine->plan->process, false, &all->listener);
  qv_tell_precision(all->options, &engine->plan->process);
}

// Warns, once for each parameter, if the file was made with another value.
static void compare_parameters(qv_subprocesses *all, const qv_event_file *file,
                               const qv_plan *plan) {
  const qv_parameter_set fresh = plan->process.needed & ~all->warned;
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++) {
    const qv_card_entry *stated = &file->card.entries[k];
    const double used = qv_get_parameter(&plan->parameters, k);
    if (!(fresh >> k & 1) || k == QV_ALPHA_S || !stated->is_number ||
        qv_deviation(stated->value, used) <= SAME_PARAMETER)
      continue;
    all->warned |= 1U << k;
    fprintf(stderr,
            "%s: warning: %s, line %" PRIu64 " has %s = %.10g, but %.10g is used: give "
            "--param-card %s\n",
            all->options->command.program, file->text->name, stated->line,
            qv_parameter_table[k].name, stated->value, used,
            file->format == QV_LHE ? "this file" : "the card of that run");
  }
}

static qv_status find_engine(qv_subprocesses *all, const qv_event_file *file, qv_file_event *event,
                             qv_engine **engine, qv_error *error) {
  if (!all->count && (file->format != QV_LHE || all->options->job->process_given))
    add_engine(all, (qv_engine *)all->model);
  for (int k = 0; k < all->count; k++) {
    *engine = all->engines[k];
    if (file->format != QV_LHE || reorder(&(*engine)->plan->process, event))
      return QV_OK;
  }
  qv_error cause;
  const qv_status status = open_subprocess(all, event, engine, &cause);
  if (status != QV_OK)
    return QV_FAIL(error, status, "%s, line %" PRIu64 ": %s", file->text->name, event->line,
                   cause.message);
  add_engine(all, *engine);
  return QV_OK;
}

qv_status qv_find_subprocess(qv_subprocesses *all, const qv_event_file *file, qv_file_event *event,
                             qv_engine **engine, qv_error *error) {
  QV_TRY(find_engine(all, file, event, engine, error));
  compare_parameters(all, file, (*engine)->plan);
  return QV_OK;
}

void qv_close_subprocesses(qv_subprocesses *all) {
  for (int k = 0; k < all->count; k++)
    if (all->engines[k] != all->model)
      qv_close(all->engines[k]);
}
