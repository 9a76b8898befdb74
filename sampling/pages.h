// An array of events in one of the layouts.
#ifndef QV_SAMPLING_PAGES_H
#define QV_SAMPLING_PAGES_H

#include "core/kernels/real.h"

typedef struct {
  double *numbers;
  size_t width; // numbers in an event
  size_t page;  // events in a page: a power of two
} qv_pages;

// Where an event starts. Its numbers are `page` apart.
QV_KERNEL double *qv_event_start(qv_pages pages, size_t event) {
  const size_t lane = event & (pages.page - 1);
  return pages.numbers + (event - lane) * pages.width + lane;
}

// A plain array [event][width].
QV_KERNEL qv_pages qv_plain_pages(const double *numbers, size_t width) {
  const qv_pages pages = {(double *)numbers, width, 1};
  return pages;
}

QV_KERNEL void qv_copy_event(qv_pages to, size_t to_event, qv_pages from, size_t from_event) {
  double *target = qv_event_start(to, to_event);
  const double *source = qv_event_start(from, from_event);
  for (size_t k = 0; k < to.width; k++)
    target[k * to.page] = source[k * from.page];
}

#endif
