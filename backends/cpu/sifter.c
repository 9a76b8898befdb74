// Draws trials a vector at a time, and packs those that pass the cuts into full vectors again
// before it finds their weights.
#include "backends/backend.h"
#include "backends/cpu/reduce.h"
#include "sampling/channels/channel_density.h"
#include "sampling/channels/channel_draw.h"
#include "sampling/pages.h"
#include "sampling/rough_weight.h"

#include <stdlib.h>

// The arrays are by trial that has passed the cuts and waits for its weight.
typedef struct {
  const qv_worker_calls *calls;
  size_t count;
  uint64_t trials[QV_CHUNK];
  double lucks[QV_CHUNK], rapidities[QV_CHUNK], volumes[QV_CHUNK], luminosities[QV_CHUNK];
  double alpha_s[QV_CHUNK], momenta[QV_CHUNK * 4 * QV_MAX_LEGS];
  qv_double values[]; // for the density
} cpu_sifter;

static qv_status open_sifter(const qv_setup *setup, const qv_sieve *largest, void **sifter,
                             qv_error *error) {
  const size_t bytes =
      sizeof(cpu_sifter) + qv_density_values(&largest->channels) * sizeof(qv_double);
  cpu_sifter *s = *sifter = aligned_alloc(128, (bytes + 127) / 128 * 128);
  if (!s)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a thread");
  s->calls = setup->calls;
  return QV_OK;
}

// Of the vector that starts at `first`. The last trial fills its empty lanes.
static __attribute__((noinline)) void weigh(cpu_sifter *s, const qv_sieve *sieve, size_t first) {
  qv_double momenta[4 * QV_MAX_LEGS], rapidity = qv_splat_double(0.0);
  const size_t width = 4 * (size_t)sieve->channels.space.leg_count;
  for (size_t lane = 0; lane < QV_LANES; lane++) {
    const size_t k = first + lane < s->count ? first + lane : s->count - 1;
    qv_copy_event((qv_pages){qv_lanes(momenta), width, QV_LANES}, lane,
                  qv_plain_pages(s->momenta, width), k);
    qv_lanes(&rapidity)[lane] = s->rapidities[k];
  }
  const qv_event event = {momenta, 1};
  const qv_double volume =
      qv_channel_weight(&sieve->channels, event, rapidity, (qv_event){s->values, 1}, NULL);
  memcpy(s->volumes + first, &volume, sizeof volume);
}

static qv_status sift_waiting(cpu_sifter *s, qv_sifting *job, qv_error *error) {
  const size_t width = 4 * (size_t)job->sieve->channels.space.leg_count;
  for (size_t first = 0; first < s->count; first += QV_LANES)
    weigh(s, job->sieve, first);
  const double start = qv_now();
  qv_fetched fetched;
  s->calls->put_events(job->worker, s->momenta, s->alpha_s, s->count);
  s->calls->evaluate(job->worker);
  QV_TRY(s->calls->wait(job->worker, &fetched, error));
  job->matrix_seconds += qv_now() - start;
  for (size_t k = 0; k < s->count; k++) {
    const double weight =
        job->trials.factor * s->volumes[k] * s->luminosities[k] * fetched.values[k];
    const qv_sifted one = qv_sift_one(weight, s->lucks[k], job->trials.threshold);
    job->sifted.others += one.others;
    job->sifted.sum += one.sum;
    job->sifted.squares += one.squares;
    if (!one.survivors)
      continue;
    qv_point *point = job->survivors + job->sifted.survivors++;
    *point = (qv_point){s->trials[k], weight, s->volumes[k], s->lucks[k], s->rapidities[k], {0}};
    memcpy(point->momenta, s->momenta + k * width, width * sizeof(double));
  }
  s->count = 0;
  return QV_OK;
}

// Of the trial that is about to wait.
static __attribute__((noinline)) double luminosity_of(cpu_sifter *s, const qv_sieve *sieve) {
  return qv_rough_luminosity(sieve, s->momenta + s->count * 4 * sieve->channels.space.leg_count, 1,
                             s->rapidities[s->count], s->alpha_s + s->count);
}

static qv_status sift(void *sifter, qv_sifting *job, qv_error *error) {
  cpu_sifter *s = sifter;
  const qv_trials trials = job->trials;
  const size_t width = 4 * (size_t)job->sieve->channels.space.leg_count;
  s->count = 0;
  for (size_t k = 0; k < trials.count; k += QV_LANES) {
    qv_double momenta[4 * QV_MAX_LEGS], rapidity, luck;
    qv_double passes = qv_draw_trial(&job->sieve->channels, trials.seed, trials.purpose,
                                     trials.first + k, (qv_event){momenta, 1}, &rapidity, &luck);
    for (size_t lane = 0; lane < QV_LANES && k + lane < trials.count; lane++) {
      if (qv_lanes(&passes)[lane] == 0)
        continue;
      s->trials[s->count] = trials.first + k + lane;
      s->lucks[s->count] = qv_lanes(&luck)[lane];
      s->rapidities[s->count] = qv_lanes(&rapidity)[lane];
      qv_copy_event(qv_plain_pages(s->momenta, width), s->count,
                    (qv_pages){qv_lanes(momenta), width, QV_LANES}, lane);
      s->luminosities[s->count] = luminosity_of(s, job->sieve);
      if (s->luminosities[s->count] != 0 && ++s->count == QV_CHUNK)
        QV_TRY(sift_waiting(s, job, error));
    }
  }
  return s->count ? sift_waiting(s, job, error) : QV_OK;
}

const qv_sifter_calls QV_FOR_THIS_ISA(qv_sifter) = {open_sifter, free, sift};
