#include "apps/check/profile_output.h"

#include "core/forms.h"
#include "events/output_file.h"
#include "run/phase_shares.h"
#include "timing/profile.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TOP_REGIONS = 10, PATH_SIZE = 4096 };

static const char *const phase_names[QV_PHASES] = {"random_numbers", "rambo_and_cuts",
                                                   "matrix_elements", "statistics"};

qv_status qv_prepare_profile(const char *folder, qv_error *error) {
  char inside[PATH_SIZE];
  snprintf(inside, sizeof inside, "%s/.", folder);
  if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || access(inside, W_OK | X_OK) != 0)
    return QV_FAIL(error, QV_IO_FAILED, "cannot write the profile to %s: %s", folder,
                   strerror(errno));
  return QV_OK;
}

static void add_stages(qv_profile *p, int parent, const qv_program *program,
                       const qv_worker_times *w) {
  uint64_t stages[QV_KERNEL_COUNT] = {0};
  double total = 0;
  for (uint32_t k = 0; k < program->stage_count; k++)
    stages[program->stages[k].kernel]++;
  for (int k = 0; k < QV_KERNEL_COUNT; k++)
    total += w->kernel_samples[k];
  for (int k = 0; k < QV_KERNEL_COUNT && total > 0; k++)
    qv_add_region(p, parent, qv_stage_names[k], stages[k] * w->batches,
                  w->seconds[QV_MATRIX_ELEMENTS] * w->kernel_samples[k] / total);
}

// Only the main thread has regions outside the rounds. The others' own time in `main` is idle.
static qv_profile profile_thread(const qv_session *s, qv_profile_input in, int thread,
                                 double wall) {
  const qv_measurement *m = in.measurement;
  const qv_worker_times *w = &in.workers[thread];
  const uint64_t once = thread == 0, repeats = once * m->repeats;
  qv_profile profile = {.rank = s->ranks->rank, .thread = thread}, *p = &profile;
  const int root = qv_add_region(p, QV_NO_REGION, "main", 1, wall);
  qv_add_region(p, root, "start_mpi", once * (s->ranks->size > 1), s->mpi_seconds);
  const int setup = qv_add_region(
      p, root, "setup", once, s->place_seconds + s->engine.plan_seconds + s->engine.open_seconds);
  qv_add_region(p, setup, "start_and_bind", 1, s->place_seconds);
  qv_add_region(p, setup, "plan", 1, s->engine.plan_seconds);
  qv_add_region(p, setup, "allocate", 1, s->engine.open_seconds);
  const int run = qv_add_region(p, root, "run", m->repeats, m->run_seconds);
  qv_add_region(p, run, "warm_up", repeats, m->setup_seconds + m->warm_up_seconds);
  qv_add_region(p, run, "serial_random_numbers", once * m->rounds * (m->stream_seconds > 0),
                m->stream_seconds);
  const double busy = qv_phase_total(w->seconds);
  const int batches = qv_add_region(p, run, "batches", w->batches, busy);
  for (int phase = 0; phase < QV_PHASES; phase++) {
    const int region = qv_add_region(p, batches, phase_names[phase], w->batches, w->seconds[phase]);
    if (phase == QV_MATRIX_ELEMENTS)
      add_stages(p, region, &s->engine.plan->program, w);
  }
  qv_add_region(p, run, "wait_for_threads", m->rounds, fmax(m->round_seconds - busy, 0));
  qv_add_region(p, run, "write_events", once * m->rounds * (in.event_seconds > 0),
                in.event_seconds);
  qv_add_region(p, root, "wait_for_ranks", repeats * (s->ranks->size > 1), m->mpi_seconds);
  qv_add_region(p, root, "write_results", once, in.report_seconds);
  return profile;
}

// What the summary needs of all threads, gathered as they go by.
typedef struct {
  qv_profile totals; // flat: each region's own time, summed
  int threads;
  double work, busiest_thread, busiest_rank, rank_work, serial;
} summary;

static void add_to_summary(summary *sum, const qv_profile *p) {
  for (int region = 0; region < p->count; region++) {
    const char *name = p->regions[region].name;
    if (p->thread && (strcmp(name, "main") == 0 || strcmp(name, "run") == 0))
      name = "idle_in_serial_parts";
    int at = 1;
    while (at < sum->totals.count && strcmp(sum->totals.regions[at].name, name) != 0)
      at++;
    if (at < sum->totals.count || qv_add_region(&sum->totals, 0, name, 1, 0) == at)
      sum->totals.regions[at].seconds += qv_own_seconds(p, region);
  }
  const double work = qv_region_seconds(p, "batches");
  sum->totals.regions[0].seconds += p->regions[0].seconds;
  sum->threads++;
  sum->work += work;
  sum->rank_work = work + (p->thread ? sum->rank_work : 0);
  sum->busiest_thread = fmax(sum->busiest_thread, work);
  sum->busiest_rank = fmax(sum->busiest_rank, sum->rank_work);
  if (p->thread == 0)
    sum->serial =
        fmax(sum->serial, p->regions[0].seconds - work - qv_region_seconds(p, "wait_for_threads") -
                              qv_region_seconds(p, "wait_for_ranks") -
                              qv_region_seconds(p, "start_mpi"));
}

static void print_summary(summary *sum, int ranks, const char *folder, FILE *out) {
  qv_profile *totals = &sum->totals;
  fprintf(out, "Profile of %d thread(s) on %d rank(s), in %s. Regions by their own time:\n",
          sum->threads, ranks, folder);
  for (int shown = 0; shown < TOP_REGIONS && shown < totals->count - 1; shown++) {
    int top = 1;
    for (int region = 2; region < totals->count; region++)
      if (totals->regions[region].seconds > totals->regions[top].seconds)
        top = region;
    fprintf(out, "  %-24s %12.6f sec %6.1f%%\n", totals->regions[top].name,
            totals->regions[top].seconds,
            100 * totals->regions[top].seconds / totals->regions[0].seconds);
    totals->regions[top].seconds = -1;
  }
  fprintf(out, "Balance (mean work over greatest): threads %.1f%%, ranks %.1f%%\n",
          100 * sum->work / sum->threads / sum->busiest_thread,
          100 * sum->work / ranks / sum->busiest_rank);
  const double serial = sum->serial / (sum->serial + sum->work);
  fprintf(out,
          "Serial fraction: %.3g%% (%.6f sec). Amdahl's bound on the speed-up is %.2f for these "
          "threads, "
          "and %.3g for any number\n",
          100 * serial, sum->serial, 1 / (serial + (1 - serial) / sum->threads), 1 / serial);
}

static qv_status write_tau_file(const char *folder, const qv_profile *p, qv_error *error) {
  char path[PATH_SIZE];
  snprintf(path, sizeof path, "%s/profile.%d.0.%d", folder, p->rank, p->thread);
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  qv_write_tau(p, file.stream);
  return qv_output_close(&file, QV_OK, error);
}

// Readers load every profile.* of a folder, so those of an earlier, larger run must go.
static void remove_older(const char *folder, int rank, int thread) {
  char path[PATH_SIZE];
  do
    snprintf(path, sizeof path, "%s/profile.%d.0.%d", folder, rank, thread++);
  while (unlink(path) == 0);
}

static qv_status collect(const qv_session *s, qv_profile_input input, const int *threads,
                         double wall, qv_error *error) {
  const char *folder = s->options->profile_path;
  char path[PATH_SIZE];
  snprintf(path, sizeof path, "%s/stacks.folded", folder);
  qv_output_file folded;
  QV_TRY(qv_output_open(path, &folded, error));
  summary sum = {0};
  qv_add_region(&sum.totals, QV_NO_REGION, "all", 1, 0);
  qv_status status = QV_OK;
  for (int rank = 0; rank < s->ranks->size; rank++) {
    for (int thread = 0; thread < threads[rank] && status == QV_OK; thread++) {
      qv_profile profile;
      if (rank)
        s->ranks->mpi->receive(rank, &profile, sizeof profile);
      else
        profile = profile_thread(s, input, thread, wall);
      status = write_tau_file(folder, &profile, error);
      qv_write_folded(&profile, folded.stream);
      add_to_summary(&sum, &profile);
    }
    remove_older(folder, rank, threads[rank]);
  }
  QV_TRY(qv_output_close(&folded, status, error));
  for (int rank = s->ranks->size;; rank++) {
    snprintf(path, sizeof path, "%s/profile.%d.0.0", folder, rank);
    if (access(path, F_OK) != 0)
      break;
    remove_older(folder, rank, 0);
  }
  print_summary(&sum, s->ranks->size, folder, input.summary);
  return QV_OK;
}

qv_status qv_write_profile(const qv_session *session, qv_profile_input input, qv_error *error) {
  const qv_ranks *ranks = session->ranks;
  const double wall = qv_now() - session->start;
  int mine = session->engine.setup.workers; // without the last ones, if they had no work
  while (mine > session->placement.threads && !input.workers[mine - 1].batches)
    mine--;
  int *threads = qv_gather(ranks, false, &mine, sizeof mine);
  const qv_status status = ranks->rank ? QV_OK : collect(session, input, threads, wall, error);
  free(threads);
  for (int thread = 0; ranks->rank && thread < mine; thread++) {
    const qv_profile profile = profile_thread(session, input, thread, wall);
    ranks->mpi->send(0, &profile, sizeof profile);
  }
  return qv_abort_on_failure(ranks, status, error);
}
