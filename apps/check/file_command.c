// --momenta and --validate. The file is read a block at a time, so memory does not grow with it.
#include "apps/check/commands.h"
#include "apps/check/subprocesses.h"
#include "events/kinematics.h"
#include "events/output_file.h"
#include "run/rounding.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BLOCK_EVENTS = 4096 };

// Past this, rounding explains nothing: a tolerance so loose would pass a wrong value too.
static const double LOOSEST_TOLERANCE = 0.1;

typedef struct {
  const qv_options *options;
  qv_parameters preview;
  qv_event_file file;
  qv_subprocesses subprocesses;
  bool warned_of_kinematics, warned_of_alpha_s, warned_of_resonance, at_end;
  qv_reported_faults reported;

  size_t count; // of the block
  qv_file_event block[BLOCK_EVENTS];
  qv_engine *engines[BLOCK_EVENTS];
  double values[BLOCK_EVENTS];
  double momenta[BLOCK_EVENTS * 4 * QV_MAX_LEGS], alpha_s[BLOCK_EVENTS], results[BLOCK_EVENTS];

  uint64_t events, abnormal, first_abnormal_line, failures;
  struct {
    double deviation, value, reference;
    uint64_t line;
  } worst;
  struct {
    bool ruled_out;
    double bound; // the greatest, among the events that failed
    int digits, reference_digits;
  } rounding;
} evaluation;

static void warn_of_alpha_s(evaluation *e, const qv_plan *plan, const qv_file_event *event) {
  const char *program = e->options->command.program, *name = e->file.text->name;
  const bool overrides = event->has_alpha_s && e->options->job->alpha_s > 0;
  const bool lacks = !event->has_alpha_s && e->options->job->alpha_s == 0 &&
                     e->file.format == QV_LHE && qv_alpha_s_order(&plan->process);
  if (overrides && !e->warned_of_alpha_s)
    fprintf(stderr, "%s: warning: %s gives alpha_s for each event, so --alphas is not used\n",
            program, name);
  if (lacks && !e->warned_of_alpha_s)
    fprintf(stderr,
            "%s: warning: %s, line %" PRIu64 ": AQCDUP is not set, so alpha_s = %g is used\n",
            program, name, event->line, plan->parameters.alpha_s);
  e->warned_of_alpha_s |= overrides || lacks;
}

static void warn_at(const evaluation *e, const qv_file_event *event, const char *text,
                    const char *more) {
  fprintf(stderr, "%s: warning: %s, line %" PRIu64 ": %s. %s\n", e->options->command.program,
          e->file.text->name, event->line, text, more);
}

static void warn_of_particles(evaluation *e, const qv_plan *plan, const qv_file_event *event) {
  qv_error fault;
  while (qv_find_particle_fault(&plan->process, &plan->parameters, event->momenta, &e->reported,
                                &fault))
    warn_at(e, event, fault.message, "Later events are not checked for that.");
  if (!event->foreign_id || e->warned_of_resonance)
    return;
  qv_describe(&fault, "Quiver has no particle with the PDG code %d", event->foreign_id);
  warn_at(e, event, fault.message, "Events are evaluated without such resonances.");
  e->warned_of_resonance = true;
}

static void warn_of_momenta(evaluation *e, const qv_plan *plan, const qv_file_event *event) {
  qv_parameters masses = plan->parameters;
  if (e->file.format == QV_TEST_DUMP) // their momenta are meant to be massless
    masses.top_mass = masses.bottom_mass = 0;
  qv_error fault;
  if (e->warned_of_kinematics ||
      !qv_find_kinematic_fault(&plan->process, &masses, event->momenta, &fault))
    return;
  warn_at(e, event, fault.message, "Later lines are not checked.");
  e->warned_of_kinematics = true;
}

// On a failure, the block still holds the events before it.
static qv_status read_block(evaluation *e, qv_error *error) {
  if (e->subprocesses.count == QV_MOST_SUBPROCESSES)
    qv_close_subprocesses(&e->subprocesses);
  for (e->count = 0; e->count < BLOCK_EVENTS && e->subprocesses.count < QV_MOST_SUBPROCESSES;
       e->count++) {
    qv_file_event *event = &e->block[e->count];
    QV_TRY(qv_read_event(&e->file, event, error));
    e->at_end = !event->line;
    if (e->at_end)
      break;
    QV_TRY(qv_find_subprocess(&e->subprocesses, &e->file, event, &e->engines[e->count], error));
    const qv_plan *plan = e->engines[e->count]->plan;
    warn_of_alpha_s(e, plan, event);
    (e->file.format == QV_LHE ? warn_of_particles : warn_of_momenta)(e, plan, event);
    if (!event->has_alpha_s)
      event->alpha_s = plan->parameters.alpha_s;
  }
  return QV_OK;
}

// The block's events of one process.
static qv_status evaluate_events(evaluation *e, qv_engine *engine, qv_error *error) {
  const size_t width = 4 * (size_t)qv_particle_count(engine);
  size_t count = 0;
  for (size_t k = 0; k < e->count; k++) {
    if (e->engines[k] != engine)
      continue;
    memcpy(e->momenta + count * width, e->block[k].momenta, width * sizeof(double));
    e->alpha_s[count++] = e->block[k].alpha_s;
  }
  const qv_status status = qv_evaluate(engine, count, e->momenta, e->alpha_s, e->results, error);
  for (size_t k = 0, next = 0; k < e->count; k++)
    if (e->engines[k] == engine)
      e->values[k] = e->results[next++];
  return status == QV_BAD_RESULT ? QV_OK : status; // those are counted by line
}

static qv_status compare(evaluation *e, size_t k, qv_error *error) {
  const qv_file_event *event = &e->block[k];
  const double deviation = qv_deviation(e->values[k], event->reference);
  if (deviation > e->worst.deviation || !e->worst.line) {
    e->worst.deviation = deviation;
    e->worst.value = e->values[k];
    e->worst.reference = event->reference;
    e->worst.line = event->line;
  }
  e->failures += deviation > e->options->tolerance;
  if (deviation <= e->options->tolerance || e->rounding.ruled_out)
    return QV_OK;
  double bound = 0;
  QV_TRY(qv_rounding_bound(e->engines[k], event, e->values[k], &bound, error));
  e->rounding.ruled_out = !(deviation <= bound && bound <= LOOSEST_TOLERANCE);
  if (bound > e->rounding.bound) {
    e->rounding.bound = bound;
    e->rounding.digits = qv_momentum_digits(event);
    e->rounding.reference_digits = event->reference_digits;
  }
  return QV_OK;
}

static qv_status use_block(evaluation *e, qv_error *error) {
  for (int k = 0; k < e->subprocesses.count; k++)
    QV_TRY(evaluate_events(e, e->subprocesses.engines[k], error));
  for (size_t k = 0; k < e->count; k++) {
    if (!isfinite(e->values[k]) && e->abnormal++ == 0)
      e->first_abnormal_line = e->block[k].line;
    if (e->options->mode == QV_VALIDATE)
      QV_TRY(compare(e, k, error));
    else if (e->options->verbose)
      printf("%.17e # %s\n", e->values[k], e->engines[k]->plan->process.spelling);
    else
      printf("%.17e\n", e->values[k]);
  }
  e->events += e->count;
  return qv_check_stream(stdout, "standard output", error);
}

static qv_status describe_failures(const evaluation *e, qv_error *error) {
  qv_error advice = {""};
  if (!e->rounding.ruled_out)
    qv_describe(&advice,
                ". The file has too few digits for that tolerance: %d in the momenta and %d in the "
                "reference allow %.1e. Try --tolerance %.0e",
                e->rounding.digits, e->rounding.reference_digits, e->rounding.bound,
                pow(10, ceil(log10(e->rounding.bound))));
  return QV_FAIL(error, QV_BAD_RESULT,
                 "%s: %" PRIu64 " of %" PRIu64
                 " events deviate by more than %g, the worst at line %" PRIu64 "%s",
                 e->file.text->name, e->failures, e->events, e->options->tolerance, e->worst.line,
                 advice.message);
}

static qv_status conclude(const evaluation *e, qv_error *error) {
  const qv_options *options = e->options;
  const char *name = e->file.text->name;
  const bool validating = options->mode == QV_VALIDATE;
  if (!e->events && (validating || e->file.has_title))
    return QV_FAIL(error, QV_BAD_INPUT, "%s has no events%s", name,
                   validating ? ", so nothing was compared" : "");
  if (!e->events || e->file.unclosed)
    fprintf(stderr, "%s: warning: %s has no %s\n", options->command.program, name,
            e->events ? "closing tag, so events may be missing" : "events");
  if (validating)
    printf("%s: %" PRIu64 " events of %s compared, tolerance %g\n"
           "Worst relative deviation = %.3e at line %" PRIu64 " (value %.17e, reference %.17e)\n",
           e->failures ? "FAIL" : "PASS", e->events, options->process.spelling, options->tolerance,
           e->worst.deviation, e->worst.line, e->worst.value, e->worst.reference);
  if (e->abnormal)
    return QV_FAIL(error, QV_BAD_RESULT,
                   "%s: %" PRIu64 " of %" PRIu64
                   " events are not finite, the first at line %" PRIu64,
                   name, e->abnormal, e->events, e->first_abnormal_line);
  return e->failures ? describe_failures(e, error) : QV_OK;
}

static qv_status evaluate_file(evaluation *e, qv_error *error) {
  do {
    qv_error reading;
    const qv_status status = read_block(e, &reading);
    QV_TRY(use_block(e, error));
    if (status != QV_OK) {
      *error = reading;
      return status;
    }
  } while (!e->at_end);
  return conclude(e, error);
}

// An LHE file's own card counts, unless another is given.
static void take_header(const qv_event_file *file, qv_job *job) {
  if (!file->header.has_blocks || *job->card_path)
    return;
  snprintf(job->card_path, sizeof job->card_path, "%s", file->card.name);
  job->card = file->card;
  job->card_is_header = true;
}

static qv_status open_file(evaluation *e, qv_session *session, qv_options *o, qv_error *error) {
  const bool given = o->job->process_given;
  e->preview = qv_job_preview(o->job);
  QV_TRY(qv_open_events(o->momenta_path, &o->process, given ? NULL : &e->preview,
                        o->mode == QV_VALIDATE, &e->file, error));
  take_header(&e->file, o->command.job);
  e->preview = qv_job_preview(o->job);
  o->process = e->file.process;
  if (given)
    QV_TRY(qv_find_process(o->job->process, &e->preview, &o->process, error));
  if (*e->file.refusal.message && e->file.format != QV_LHE)
    fprintf(stderr, "%s: warning: %s. So the events are taken as %s.\n", o->command.program,
            e->file.refusal.message, o->process.spelling);
  const qv_status suits = qv_job_parameters(o->job, &o->process, false, &o->parameters, error);
  if (given || e->file.format != QV_LHE) // whose events name their own processes
    QV_TRY(suits);
  QV_TRY(qv_open_session(session, error));
  if (o->debug)
    qv_print_setup(&session->engine);
  return QV_OK;
}

qv_status qv_file_command(qv_session *session, qv_options *options, qv_error *error) {
  evaluation *e = qv_must_allocate(session->ranks, 1, sizeof *e);
  e->options = e->subprocesses.options = options;
  e->subprocesses.model = &session->engine;
  e->subprocesses.listener = (qv_card_listener){qv_print_notice, &options->command, 0};
  qv_status status = open_file(e, session, options, error);
  if (status == QV_OK)
    status = evaluate_file(e, error);
  qv_close_events(&e->file);
  qv_close_subprocesses(&e->subprocesses);
  free(e);
  return status;
}
