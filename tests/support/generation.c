#include "tests/support/generation.h"

#include "cards/settling.h"
#include "tests/support/events.h"
#include "tests/support/shell.h"

#include <stdlib.h>

static qv_status toy_densities(void *set, double x, double scale, double xf[QV_PARTONS],
                               qv_error *error) {
  (void)set, (void)scale, (void)error;
  for (int k = 0; k < QV_PARTONS; k++)
    xf[k] = k == QV_GLUON_PLACE + 4 ? -1 : (1 + k) * pow(1 - x, 3);
  return QV_OK;
}

problem *open_problem(const char *const *keys, bool protons, const qv_setup *setup) {
  problem *p = calloc(1, sizeof *p);
  qv_job *job = qv_new_job();
  for (; *keys; keys += 2)
    MUST(qv_set_job(job, keys[0], keys[1], &error));
  qv_job *settled = NULL;
  MUST(qv_settle_job(job, &settled, &error));
  MUST(qv_find_collision(settled, &(qv_callbacks){.densities = protons ? toy_densities : NULL},
                         &p->collision, &error));
  free(settled);
  qv_free_job(job);
  const named_setup simd = configure(p->collision.processes, (qv_settings){.backend = "simd"});
  MUST(qv_open_sample(&p->collision, setup ? setup : &simd.setup, (qv_crew){.size = 1}, &p->sample,
                      &error));
  return p;
}

void close_problem(problem *p) {
  qv_close_sample(&p->sample);
  qv_free_collision(&p->collision);
  free(p);
}

void adapt(problem *p, qv_goal goal) {
  MUST(qv_adapt_grid(&p->sample, &(qv_watcher){0}, goal, (qv_saver){0}, &error));
}

qv_production *produce(problem *p, qv_goal goal, qv_records *events) {
  qv_production *production = calloc(1, qv_production_size(&p->sample));
  qv_records round = {qv_record_size(p->collision.most_legs), 0, NULL}, all = round;
  while (!qv_is_reached(&p->sample, &goal, production)) {
    MUST(qv_produce(&p->sample, &(qv_watcher){0}, &goal, production, &round, &error));
    if (!events || !round.count)
      continue;
    char *more = realloc(all.data, (all.count + round.count) * all.size);
    if (!more)
      abort();
    memcpy(more + all.count * all.size, round.data, round.count * all.size);
    all = (qv_records){all.size, all.count + round.count, more};
  }
  free(round.data);
  if (events)
    *events = all;
  return production;
}

qv_estimate integrate(problem *p, qv_goal goal) {
  qv_production *production = produce(p, goal, NULL);
  const qv_estimate found = qv_cross_section(&p->sample, production, -1);
  free(production);
  return found;
}

void expect_cross_section(const char *arguments, double accuracy, double truth,
                          double truth_error) {
  const char *report = output_of("generate --accuracy %g %s", accuracy, arguments);
  const double sigma = table_number(report, "CrossSection", 0),
               error = table_number(report, "CrossSection", 1);
  cr_expect(error <= accuracy * sigma && fabs(sigma - truth) < 3 * hypot(error, truth_error),
            "%s: %g +- %g, not %g", arguments, sigma, error, truth);
}
