// --momenta and --validate. The file is read a block at a time, so memory does not grow with it.
#include "apps/commands.h"
#include "apps/kinematics.h"
#include "apps/momenta_file.h"
#include "apps/output_file.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BLOCK_EVENTS = 4096 };

typedef struct {
  const qv_options *options;
  qv_momenta_file file;
  bool warned;

  size_t count; // of the block
  uint64_t lines[BLOCK_EVENTS];
  double momenta[BLOCK_EVENTS * 4 * QV_MAX_LEGS];
  double alpha_s[BLOCK_EVENTS], references[BLOCK_EVENTS], values[BLOCK_EVENTS];

  uint64_t events, abnormal, first_abnormal_line, failures;
  struct {
    double deviation, value, reference;
    uint64_t line;
  } worst;
} evaluation;

static void warn_about(evaluation *e, const qv_file_event *event) {
  const qv_options *options = e->options;
  if (event->line == e->file.first_line && event->has_alpha_s && options->alpha_s_given)
    fprintf(stderr, "%s: warning: %s gives alpha_s for each event, so --alphas is not used\n",
            options->program, e->file.name);
  qv_error fault;
  if (e->warned ||
      !qv_find_kinematic_fault(&options->process, &options->parameters, event->momenta, &fault))
    return;
  fprintf(stderr, "%s: warning: %s, line %" PRIu64 ": %s. Later lines are not checked.\n",
          options->program, e->file.name, event->line, fault.message);
  e->warned = true;
}

// On a failure, the block still holds the events before it.
static qv_status read_block(evaluation *e, qv_error *error) {
  const size_t width = 4 * (size_t)e->options->process.leg_count;
  for (e->count = 0; e->count < BLOCK_EVENTS; e->count++) {
    qv_file_event event;
    QV_TRY(qv_momenta_read(&e->file, &event, error));
    if (!event.line)
      break;
    warn_about(e, &event);
    e->lines[e->count] = event.line;
    memcpy(e->momenta + e->count * width, event.momenta, width * sizeof(double));
    e->alpha_s[e->count] = event.has_alpha_s ? event.alpha_s : e->options->parameters.alpha_s;
    e->references[e->count] = event.reference;
  }
  return QV_OK;
}

static void compare(evaluation *e, size_t k) {
  const double value = e->values[k], reference = e->references[k];
  const double deviation = qv_deviation(value, reference);
  e->failures += deviation > e->options->tolerance;
  if (deviation > e->worst.deviation || !e->worst.line) {
    e->worst.deviation = deviation;
    e->worst.value = value;
    e->worst.reference = reference;
    e->worst.line = e->lines[k];
  }
}

static qv_status use_block(evaluation *e, qv_engine *engine, qv_error *error) {
  QV_TRY(qv_evaluate(engine, e->count, e->momenta, e->alpha_s, e->values, error));
  for (size_t k = 0; k < e->count; k++) {
    if (!isfinite(e->values[k]) && e->abnormal++ == 0)
      e->first_abnormal_line = e->lines[k];
    if (e->options->mode == QV_VALIDATE)
      compare(e, k);
    else
      printf("%.17e\n", e->values[k]);
  }
  e->events += e->count;
  return qv_check_stream(stdout, "standard output", error);
}

static qv_status conclude(const evaluation *e, qv_error *error) {
  const qv_options *options = e->options;
  const bool validating = options->mode == QV_VALIDATE;
  if (!e->events && (validating || e->file.has_title))
    return QV_FAIL(error, QV_BAD_INPUT, "%s has no events%s", e->file.name,
                   validating ? ", so nothing was compared" : "");
  if (!e->events)
    fprintf(stderr, "%s: warning: %s has no events\n", options->program, e->file.name);
  if (validating)
    printf("%s: %" PRIu64 " events of %s compared, tolerance %g\n"
           "Worst relative deviation = %.3e at line %" PRIu64 " (value %.17e, reference %.17e)\n",
           e->failures ? "FAIL" : "PASS", e->events, options->process.spelling, options->tolerance,
           e->worst.deviation, e->worst.line, e->worst.value, e->worst.reference);
  if (e->abnormal)
    return QV_FAIL(error, QV_BAD_RESULT,
                   "%s: %" PRIu64 " of %" PRIu64
                   " events are not finite, the first at line %" PRIu64,
                   e->file.name, e->abnormal, e->events, e->first_abnormal_line);
  if (e->failures)
    return QV_FAIL(error, QV_BAD_RESULT,
                   "%s: %" PRIu64 " of %" PRIu64
                   " events deviate by more than %g, the worst at line "
                   "%" PRIu64,
                   e->file.name, e->failures, e->events, options->tolerance, e->worst.line);
  return QV_OK;
}

static qv_status evaluate_file(evaluation *e, qv_engine *engine, qv_error *error) {
  do {
    qv_error reading;
    const qv_status status = read_block(e, &reading);
    QV_TRY(use_block(e, engine, error));
    if (status != QV_OK) {
      *error = reading;
      return status;
    }
  } while (e->count == BLOCK_EVENTS);
  return conclude(e, error);
}

qv_status qv_file_command(const qv_options *options, qv_engine *engine, qv_error *error) {
  evaluation *e = calloc(1, sizeof *e);
  if (!e)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events");
  e->options = options;
  qv_status status = qv_momenta_open(options->momenta_path, &options->process,
                                     options->mode == QV_VALIDATE, &e->file, error);
  if (status == QV_OK) {
    status = evaluate_file(e, engine, error);
    qv_momenta_close(&e->file);
  }
  free(e);
  return status;
}
