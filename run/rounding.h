// How far the rounding of an event's digits can move its value from its reference.
#ifndef QV_RUN_ROUNDING_H
#define QV_RUN_ROUNDING_H

#include "events/event_file.h"

// The most significant digits that any of its momenta is written with.
int qv_momentum_digits(const qv_file_event *event);

// A relative bound, to first order: the sum of what half a unit in each last digit does to `value`.
qv_status qv_rounding_bound(qv_engine *engine, const qv_file_event *event, double value,
                            double *bound, qv_error *error);

#endif
