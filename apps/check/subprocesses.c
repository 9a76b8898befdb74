#include "apps/check/subprocesses.h"

#include "apps/check/session.h"
#include "events/event_process.h"

#include <inttypes.h>
#include <stdlib.h>

// Printouts have seven digits.
static const double SAME_PARAMETER = 1e-6;

static qv_status open_subprocess(qv_subprocesses *all, qv_file_event *event, const char *name,
                                 qv_engine **engine, qv_error *error) {
  const qv_options *options = all->options;
  const qv_parameters preview = qv_job_preview(options->job);
  qv_process process;
  QV_TRY(qv_process_of_event(event, &preview, &process, error));
  if (!qv_order_event(&process, event))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "in '%s', only some of the identical particles decay, which no chain can spell",
                   name);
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
  qv_tell_precision(all->options, engine);
}

// Warns, once for each parameter, if the file was made with another value.
static void compare_parameters(qv_subprocesses *all, const qv_event_file *file,
                               const qv_plan *plan) {
  const qv_process *process = &plan->process;
  const bool may_mix = process->quarks && process->needed & QV_WEAK_PARAMETERS;
  const qv_parameter_set fresh =
      (process->needed | (may_mix ? 1U << QV_CKM_LAMBDA : 0)) & ~all->warned;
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

static qv_status find_own_engine(qv_subprocesses *all, const qv_event_file *file,
                                 qv_file_event *event, qv_engine **engine, qv_error *error) {
  char *name = all->names[all->count];
  QV_TRY(qv_name_event(event, name, error));
  for (int k = 0; k < all->count; k++) {
    *engine = all->engines[k];
    if (strcmp(all->names[k], name) == 0 && qv_order_event(&(*engine)->plan->process, event))
      return QV_OK;
  }
  QV_TRY(open_subprocess(all, event, name, engine, error));
  add_engine(all, *engine);
  const qv_process *process = &(*engine)->plan->process;
  if (process->part_count > 1 || process->parts[0].states_orders)
    fprintf(stderr,
            "%s: %s, line %" PRIu64 ": for their resonances, events like this are taken as %s\n",
            all->options->command.program, file->text->name, event->line, process->spelling);
  return QV_OK;
}

static qv_status find_engine(qv_subprocesses *all, const qv_event_file *file, qv_file_event *event,
                             qv_engine **engine, qv_error *error) {
  if (file->format == QV_LHE && !all->options->job->process_given)
    return find_own_engine(all, file, event, engine, error);
  *engine = (qv_engine *)all->model;
  if (!all->count)
    add_engine(all, *engine);
  if (file->format != QV_LHE || qv_order_event(&(*engine)->plan->process, event))
    return QV_OK;
  char name[QV_SPELLING_SIZE];
  QV_TRY(qv_name_event(event, name, error));
  return QV_FAIL(error, QV_BAD_INPUT,
                 "the event is '%s', not '%s': without --process, each event is taken as it is",
                 name, all->options->process.spelling);
}

qv_status qv_find_subprocess(qv_subprocesses *all, const qv_event_file *file, qv_file_event *event,
                             qv_engine **engine, qv_error *error) {
  qv_error cause;
  const qv_status status = find_engine(all, file, event, engine, &cause);
  if (status != QV_OK)
    return QV_FAIL(error, status, "%s, line %" PRIu64 ": %s", file->text->name, event->line,
                   cause.message);
  if (!all->options->job->card_is_header)
    compare_parameters(all, file, (*engine)->plan);
  return QV_OK;
}

void qv_close_subprocesses(qv_subprocesses *all) {
  for (int k = 0; k < all->count; k++)
    if (all->engines[k] != all->model)
      qv_close(all->engines[k]);
  all->count = 0;
}
