#include "tests/support/generation.h"

#include "tests/support/events.h"
#include "tests/support/shell.h"

#include <stdlib.h>

const qv_crew lone_crew = {.size = 1};

qv_spectrum_summary integrate(qv_integrand *integrand, int ceiling, qv_goal goal) {
  qv_production production = {.ceiling = ceiling};
  qv_candidates candidates = {0};
  while (!qv_is_reached(&goal, &production))
    MUST(qv_run_round(integrand, &lone_crew, (qv_watcher){0}, &goal, &production, &candidates,
                      &error));
  free(candidates.all);
  return qv_summarise_run(&production);
}

void expect_cross_section(const char *arguments, double accuracy, double truth,
                          double truth_error) {
  const char *report = output_of("generate --accuracy %g %s", accuracy, arguments);
  const double sigma = table_number(report, "CrossSection", 0),
               error = table_number(report, "CrossSection", 1);
  cr_expect(error <= accuracy * sigma && fabs(sigma - truth) < 3 * hypot(error, truth_error),
            "%s: %g +- %g, not %g", arguments, sigma, error, truth);
}
