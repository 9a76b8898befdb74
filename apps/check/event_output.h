// The events of a run as text: cudacpp's --verbose listing, and the file of --dump-momenta.
// Events that failed the cuts appear in neither.
#ifndef QV_APPS_CHECK_EVENT_OUTPUT_H
#define QV_APPS_CHECK_EVENT_OUTPUT_H

#include "apps/check/options.h"
#include "apps/cli/ranks.h"
#include "events/output_file.h"
#include "run/benchmark.h"

typedef struct {
  const qv_options *options;
  const qv_ranks *ranks;
  qv_output_file dump; // on other ranks than 0, a temporary file
  FILE *listing;       // an iteration's events wait here, since its time is printed before them
  double seconds;
  qv_status status; // of the first write that failed
  qv_error error;
} qv_event_output;

qv_status qv_event_output_open(const qv_options *options, const qv_ranks *ranks,
                               qv_event_output *output, qv_error *error);
void qv_print_events(qv_event_output *output, size_t count, const qv_fetched *events);
void qv_end_iteration(qv_event_output *output, const qv_result *so_far);

// Appends the other ranks' events to rank 0's dump, with a note after those of a rank whose share
// is `partial`. In a `hurry`, the dump is put in place first, and grows by whole lines. Every rank
// must call this.
void qv_gather_events(qv_event_output *output, bool partial, bool hurry);

// Keeps the dump if `status` is QV_OK.
qv_status qv_event_output_close(qv_event_output *output, qv_status status, qv_error *error);

#endif
