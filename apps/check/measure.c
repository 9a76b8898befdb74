#include "apps/check/measure.h"

#include "apps/cli/signals.h"
#include "run/phase_shares.h"

#include <stdlib.h>

// So that a median means something; and so that a tiny grid cannot fill the memory.
enum { FEWEST_REPEATS = 3, MOST_REPEATS = 100000 };

static uint64_t share_edge(int rank, int ranks, uint64_t first, uint64_t count) {
  const uint64_t even = first + qv_part_of(count, (uint64_t)rank, (uint64_t)ranks);
  const uint64_t edge = even + -even % QV_CHUNK;
  if (rank == 0)
    return first;
  return edge < first + count ? edge : first + count;
}

void qv_share_events(int rank, int ranks, uint64_t *first, uint64_t *count) {
  const uint64_t start = share_edge(rank, ranks, *first, *count);
  *count = share_edge(rank + 1, ranks, *first, *count) - start;
  *first = start;
}

// Also tells every rank whether any has been asked to stop.
static qv_result merge_ranks(const qv_ranks *ranks, const qv_result *mine, bool *stop) {
  struct share {
    qv_result result;
    bool stop;
  } share = {*mine, qv_stop_signal() != 0};
  struct share *all = qv_gather(ranks, false, &share, sizeof share);
  qv_result merged = all[0].result;
  *stop = all[0].stop;
  for (int rank = 1; rank < ranks->size; rank++) {
    const qv_result *other = &all[rank].result;
    *stop |= all[rank].stop;
    merged.events += other->events;
    merged.threads += other->threads;
    qv_tally_merge(&merged.tally, &other->tally);
    if (qv_phase_total(other->times.seconds) > qv_phase_total(merged.times.seconds)) {
      merged.times = other->times;
      merged.iterations = other->iterations;
    }
  }
  free(all);
  return merged;
}

static qv_status run_once(qv_session *session, const qv_benchmark *benchmark, qv_measurement *m,
                          qv_result *merged, bool *stop, qv_error *error) {
  const double start = qv_now();
  qv_barrier(session->ranks);
  const double ready = qv_now();
  qv_result mine;
  QV_TRY(qv_abort_on_failure(session->ranks,
                             qv_run_benchmark(&session->engine, benchmark, &mine, error), error));
  const double done = qv_now();
  *merged = merge_ranks(session->ranks, &mine, stop);
  m->mpi_seconds += ready - start + qv_now() - done;
  m->run_seconds += done - ready;
  m->rounds += mine.rounds;
  m->setup_seconds += mine.setup_seconds;
  m->warm_up_seconds += mine.warm_up_seconds;
  m->stream_seconds += mine.times.stream_seconds;
  m->round_seconds += qv_phase_total(mine.times.seconds) - mine.times.stream_seconds;
  return QV_OK;
}

static int by_matrix_element_time(const void *left, const void *right) {
  const double a = ((const qv_times *)left)->seconds[QV_MATRIX_ELEMENTS];
  const double b = ((const qv_times *)right)->seconds[QV_MATRIX_ELEMENTS];
  return (a > b) - (a < b);
}

qv_status qv_measure(qv_session *session, const qv_benchmark *benchmark,
                     qv_measurement *measurement, qv_error *error) {
  qv_measurement *m = measurement;
  const double min_time = session->options->min_time;
  const uint64_t fewest = min_time > 0 ? FEWEST_REPEATS : 1, most = min_time > 0 ? MOST_REPEATS : 1;
  qv_times *times = qv_must_allocate(session->ranks, most, sizeof *times);
  *m = (qv_measurement){0};
  qv_status status = QV_OK;
  const qv_moment start = qv_this_moment();
  for (bool stop = false;
       !stop && m->repeats < most && (m->repeats < fewest || m->timed_seconds < min_time);) {
    qv_result result;
    status = run_once(session, benchmark, m, &result, &stop, error);
    if (status != QV_OK || (m->repeats && result.events < m->result.events))
      break; // an interrupted repeat is dropped if there is a whole one
    m->result = result;
    times[m->repeats++] = result.times;
    m->timed_seconds += qv_phase_total(result.times.seconds);
  }
  if (status == QV_OK) {
    m->disturbance = qv_disturbance_between(session->ranks, start, qv_this_moment());
    qsort(times, m->repeats, sizeof *times, by_matrix_element_time);
    m->result.times = times[m->repeats / 2];
    m->quickest = times[0].seconds[QV_MATRIX_ELEMENTS];
    m->longest = times[m->repeats - 1].seconds[QV_MATRIX_ELEMENTS];
  }
  free(times);
  return status;
}
