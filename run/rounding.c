#include "run/rounding.h"

#include "run/engine.h"

int qv_momentum_digits(const qv_file_event *event) {
  int most = 0;
  for (int k = 0; k < 4 * event->leg_count; k++)
    if (most < event->digits[k])
      most = event->digits[k];
  return most;
}

static double half_unit(double number, int digits) {
  return number == 0 ? 0 : 0.5 * pow(10, floor(log10(fabs(number))) + 1 - digits);
}

// A short number among long ones, such as a beam's 750, is as exact as the long ones are.
qv_status qv_rounding_bound(qv_engine *engine, const qv_file_event *event, double value,
                            double *bound, qv_error *error) {
  enum { WIDEST = 4 * QV_MAX_LEGS };
  const size_t width = 4 * (size_t)event->leg_count;
  double largest = 0, momenta[WIDEST * WIDEST], alpha_s[WIDEST], values[WIDEST];
  for (size_t k = 0; k < width; k++)
    largest = fmax(largest, fabs(event->momenta[k]));
  const double coarsest = half_unit(largest, qv_momentum_digits(event));
  for (size_t k = 0; k < width; k++) {
    memcpy(momenta + k * width, event->momenta, width * sizeof(double));
    momenta[k * width + k] += fmin(coarsest, half_unit(event->momenta[k], event->digits[k]));
    alpha_s[k] = event->alpha_s;
  }
  const qv_status status = qv_evaluate(engine, width, momenta, alpha_s, values, error);
  if (status != QV_BAD_RESULT)
    QV_TRY(status);
  *bound = qv_deviation(event->reference + half_unit(event->reference, event->reference_digits),
                        event->reference);
  for (size_t k = 0; k < width; k++)
    *bound += qv_deviation(values[k], value);
  return QV_OK;
}
