#include "run/bridge.h"

#include <stdlib.h>
#include <string.h>

struct qv_bridge {
  qv_engine engine;
  double *alpha_s, *results, *values; // these point into `momenta`
  double momenta[];
};

qv_status qv_bridge_open(const qv_engine *engine, qv_bridge **bridge, qv_error *error) {
  const qv_plan *plan = engine->plan;
  const size_t events = engine->setup.batch_events, width = 4 * (size_t)plan->process.leg_count;
  qv_bridge *b = *bridge = calloc(1, sizeof *b + events * (width + 3) * sizeof(double));
  if (!b)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the bridge");
  b->alpha_s = b->momenta + events * width;
  b->results = b->alpha_s + events;
  b->values = b->results + events;
  for (size_t k = 0; k < events; k++)
    b->alpha_s[k] = plan->parameters.alpha_s;
  qv_setup setup = engine->setup;
  setup.workers = 1;
  setup.team = qv_serial_team;
  return qv_engine_open_setup(&plan->process, &plan->parameters, &setup, (qv_plan_options){0},
                              &b->engine, error);
}

qv_status qv_bridge_take_tally(qv_bridge *bridge, qv_tally *tally, qv_error *error) {
  return bridge->engine.setup.calls->take_tally(bridge->engine.workers[0].state, tally, error);
}

void qv_bridge_close(qv_bridge *bridge) {
  if (bridge)
    qv_engine_close(&bridge->engine);
  free(bridge);
}

void qv_cross_bridge(qv_bridge *bridge, qv_engine *engine, int worker, size_t count) {
  qv_bridge *b = bridge;
  qv_worker *w = &engine->workers[worker];
  const size_t width = 4 * (size_t)qv_particle_count(engine);
  qv_fetched events;
  engine->setup.calls->fetch(w->state, QV_FETCH_MOMENTA | QV_FETCH_WEIGHTS);
  if (!qv_engine_wait(engine, worker, &events))
    return;
  size_t passed = 0;
  for (size_t k = 0; k < count; k++)
    if (events.weights[k] != 0)
      memcpy(b->momenta + passed++ * width, events.momenta + k * width, width * sizeof(double));

  const qv_status status =
      qv_evaluate(&b->engine, passed, b->momenta, b->alpha_s, b->results, &w->error);
  if (status != QV_BAD_RESULT) // the statistics count such values
    w->status = status;
  for (size_t k = 0, next = 0; k < count; k++)
    b->values[k] = events.weights[k] != 0 ? b->results[next++] : 0;
  engine->setup.calls->put_values(w->state, b->values);
}
