// quiver/generator.h, through the shared library alone.
#include "tests/support/lhe.h"
#include "tests/support/shell.h"

#include <quiver/generator.h>

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(generator, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static _Thread_local qv_error error;

#define MUST(call) cr_assert((call) == QV_OK, "%s", error.message)

// `keys` has keys and values in turn, and ends with NULL.
static qv_status try_opening(const char *const *keys, const qv_callbacks *callbacks,
                             qv_generator **generator) {
  qv_job *job = qv_new_job();
  qv_status status = QV_OK;
  for (; status == QV_OK && *keys; keys += 2)
    status = qv_set_job(job, keys[0], keys[1], &error);
  if (status == QV_OK)
    status = qv_open_generator(job, callbacks, generator, &error);
  qv_free_job(job);
  return status;
}

static const char *const AT_THE_Z[] = {"Energy", " 91.188\r\n", NULL};

static qv_generator *open_generator(const char *const *keys, const qv_callbacks *callbacks) {
  qv_generator *generator = NULL;
  MUST(try_opening(keys, callbacks, &generator));
  return generator;
}

static qv_results results_of(const qv_generator *generator) {
  qv_results results = {.size = sizeof results};
  MUST(qv_get_results(generator, &results, &error));
  return results;
}

enum { EVENTS = 700, LEGS = 4 };

typedef struct {
  double momenta[EVENTS][LEGS][4], weights[EVENTS], scales[EVENTS], alpha_s[EVENTS];
  int codes[EVENTS][LEGS], helicities[EVENTS][LEGS], tags[EVENTS][LEGS][2];
} sample;

// Takes the events in calls of so many.
static void take_all(qv_generator *generator, size_t room, sample *s) {
  size_t at = 0;
  for (size_t count = 1; count && at < EVENTS; at += count) {
    const qv_events arrays = {sizeof arrays,     s->momenta[at][0], s->codes[at],
                              s->helicities[at], s->tags[at][0],    s->weights + at,
                              s->scales + at,    s->alpha_s + at,   NULL};
    MUST(qv_next_events(generator, room, &arrays, &count, &error));
  }
  size_t more = 1;
  MUST(qv_next_events(generator, room, &(qv_events){.size = sizeof(qv_events)}, &more, &error));
  cr_assert(at == EVENTS && more == 0);
}

static bool are_same(const sample *a, const sample *b) {
  return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

static const qv_run usual_run = {.size = sizeof usual_run, .seed = 3, .events = EVENTS};

static void expect_as_in_file(const sample *s, const char *path) {
  int count = 0, faults = 0;
  for (lhe_file file = open_lhe(path); next_event(&file); count++) {
    faults += fabs(s->weights[count] / file.weight - 1) > 1e-10 ||
              fabs(s->scales[count] / file.scale - 1) > 1e-10 || s->alpha_s[count] != file.alpha_s;
    int leg = 0;
    for (const lhe_particle *p = file.particles; p < file.particles + file.count; p++) {
      if (p->status == 2)
        continue;
      faults += s->codes[count][leg] != p->id || s->helicities[count][leg] != p->helicity ||
                s->tags[count][leg][0] != p->tags[0] || s->tags[count][leg][1] != p->tags[1];
      for (int mu = 0; mu < 4; mu++)
        faults += fabs(s->momenta[count][leg][mu] - p->p[mu]) > 1e-11;
      leg++;
    }
  }
  cr_expect(count == EVENTS && faults == 0, "%s: %d events, %d faults", path, count, faults);
}

Test(generator, arrays_and_files_have_the_events_of_generate) {
  static sample whole, in_parts;
  output_of("generate --process 'u u~ > e+ e-' --energy 91.188 --events 700 --seed 3");
  qv_generator *generator =
      open_generator((const char *[]){"process", "u u~ > e+ e-", "energy", "91.188", NULL}, NULL);
  MUST(qv_start_run(generator, &usual_run, &error));
  take_all(generator, EVENTS, &whole);
  expect_as_in_file(&whole, "events.lhe");
  MUST(qv_write_events(generator, "own.lhe", &error));
  output_of("sed 4d events.lhe > a && sed 4d own.lhe | cmp - a");

  const qv_results results = results_of(generator);
  double mean = 0;
  for (int k = 0; k < EVENTS; k++)
    mean += whole.weights[k] / EVENTS;
  cr_expect(results.particles == LEGS && fabs(mean / results.cross_section - 1) < 1e-12);
  MUST(qv_start_run(generator, &usual_run, &error));
  take_all(generator, 7, &in_parts);
  cr_expect(are_same(&whole, &in_parts));
  qv_close_generator(generator);
}

// The reference is from a separate integration of MadGraph's Fortran.
Test(generator, a_cross_section_in_each_precision_and_with_a_card) {
  const char *precisions[] = {"double", "float"};
  const qv_run run = {.size = sizeof run, .accuracy = 0.003};
  for (int k = 0; k < 2; k++) {
    qv_generator *generator =
        open_generator((const char *[]){"precision", precisions[k], NULL}, NULL);
    cr_expect(results_of(generator).cross_section == 0);
    MUST(qv_start_run(generator, &run, &error));
    const qv_results r = results_of(generator);
    cr_expect(fabs(r.cross_section - 0.04722784) < 3 * r.error && r.error < 1.42e-4);
    qv_close_generator(generator);
  }
  qv_job *job = qv_new_job();
  qv_generator *generator = NULL;
  char path[] = QV_DATA "/card2.dat";
  MUST(qv_read_job_card(job, path, &error));
  memset(path, 0, sizeof path);
  MUST(qv_set_job(job, "process", "gg_tt", &error));
  MUST(qv_set_job(job, "energy", "344.9", &error));
  cr_expect(qv_open_generator(job, NULL, &generator, &error) == QV_BAD_INPUT && !generator);
  expect_text(error.message, "345 GeV");
  qv_free_job(job);
}

typedef struct {
  const char *stop_in; // a step, or NULL
  char log[256];
} watcher;

static int watch(void *context, const char *step, double share) {
  watcher *w = context;
  cr_assert(share >= 0 && share <= 1);
  if (!strstr(w->log, step))
    snprintf(w->log + strlen(w->log), sizeof w->log - strlen(w->log), "%s; ", step);
  return w->stop_in && strcmp(step, w->stop_in) == 0 && share > 0;
}

static void note(void *context, const char *message) {
  watch(context, message, 0);
}

Test(generator, a_stop_in_any_step_changes_no_event) {
  static sample truth, events;
  watcher w = {0};
  const qv_callbacks callbacks = {
      .size = sizeof callbacks, .context = &w, .progress = watch, .notice = note};
  qv_generator *generator = open_generator(AT_THE_Z, &callbacks);
  qv_run run = usual_run;
  run.checkpoint = "kept";
  run.resume = 1;
  const char *steps[] = {"adapting", "drawing events"};
  for (int k = 0; k < 2; k++) {
    w.stop_in = steps[k];
    cr_expect(qv_start_run(generator, &run, &error) == QV_STOPPED || k == 1);
  }
  w.stop_in = "writing";
  MUST(qv_start_run(generator, &run, &error));
  cr_expect(qv_write_events(generator, "events.lhe", &error) == QV_STOPPED);
  cr_expect(qv_write_events(generator, "./kept", &error) == QV_BAD_INPUT);
  MUST(qv_save_grid(generator, "grid", &error));
  qv_close_generator(generator);
  cr_expect_str_eq(output_of("ls"), "grid\nkept\n");

  w = (watcher){0};
  generator = open_generator(AT_THE_Z, &callbacks);
  MUST(qv_load_grid(generator, "grid", &error));
  MUST(qv_start_run(generator, &run, &error));
  take_all(generator, 300, &events);
  qv_close_generator(generator);
  cr_expect_str_eq(w.log, "note: resuming from the checkpoint; drawing events; ");
  cr_expect(access("kept", F_OK) != 0);

  generator = open_generator(AT_THE_Z, NULL);
  MUST(qv_start_run(generator, &usual_run, &error));
  take_all(generator, 300, &truth);
  cr_expect(are_same(&truth, &events));
  qv_close_generator(generator);
}

// Three threads stand for three ranks.
enum { RANKS = 3 };

typedef struct {
  pthread_barrier_t barrier;
  int64_t *numbers[RANKS];
} meeting;

typedef struct {
  meeting *all;
  int rank;
  const char *const *keys;
  qv_status status;
  qv_error error;
  sample events;
} member;

static void add_over_threads(void *context, int64_t *numbers, size_t count) {
  const member *m = context;
  m->all->numbers[m->rank] = numbers;
  pthread_barrier_wait(&m->all->barrier);
  for (size_t k = 0; m->rank == 0 && k < count; k++) {
    int64_t *const *of = m->all->numbers;
    of[0][k] = of[1][k] = of[2][k] = of[0][k] + of[1][k] + of[2][k];
  }
  pthread_barrier_wait(&m->all->barrier);
}

static void *take_part(void *context) {
  member *m = context;
  const qv_callbacks callbacks = {.size = sizeof callbacks,
                                  .context = m,
                                  .rank = m->rank,
                                  .ranks = RANKS,
                                  .add = add_over_threads};
  qv_generator *generator = NULL;
  m->status = try_opening(m->keys, &callbacks, &generator);
  if (m->status == QV_OK)
    m->status = qv_start_run(generator, &usual_run, &error);
  if (m->status == QV_OK && m->rank == 0)
    take_all(generator, 99, &m->events);
  qv_close_generator(generator);
  m->error = error;
  return NULL;
}

static void run_together(member members[RANKS], const char *const *last_keys) {
  meeting all;
  pthread_t threads[RANKS];
  pthread_barrier_init(&all.barrier, NULL, RANKS);
  for (int k = 0; k < RANKS; k++) {
    members[k] = (member){.all = &all, .rank = k, .keys = k == RANKS - 1 ? last_keys : AT_THE_Z};
    cr_assert(pthread_create(&threads[k], NULL, take_part, &members[k]) == 0);
  }
  for (int k = 0; k < RANKS; k++)
    pthread_join(threads[k], NULL);
  pthread_barrier_destroy(&all.barrier);
}

Test(generator, ranks_need_only_a_sum_and_share_their_failures) {
  static member members[RANKS];
  static sample alone;
  qv_generator *generator = open_generator(AT_THE_Z, NULL);
  MUST(qv_start_run(generator, &usual_run, &error));
  take_all(generator, EVENTS, &alone);
  qv_close_generator(generator);
  run_together(members, AT_THE_Z);
  cr_expect(members[2].status == QV_OK && are_same(&members[0].events, &alone));

  run_together(members, (const char *[]){"energy", "92", NULL});
  for (int k = 0; k < RANKS; k++) {
    cr_expect(members[k].status == QV_BAD_INPUT);
    expect_text(members[k].error.message,
                "rank 2: it has 'energy 92', but rank 0 has 'energy 91.188'");
  }
}

// Only gluons, with x f(x) = x on (1/2, 1).
static qv_status upper_half(void *context, double x, double scale, double xf[13], qv_error *fault) {
  (void)context, (void)scale, (void)fault;
  for (int k = 0; k < 13; k++)
    xf[k] = k == 6 && x > 0.5 ? x : 0;
  return QV_OK;
}

// With Combridge's closed form for g g > t t~, summed on a grid of the two fractions.
Test(generator, the_callers_own_densities) {
  enum { STEPS = 200 };
  double truth = 0;
  for (int k = 0; k < STEPS * STEPS; k++) {
    const int first = k / STEPS, second = k % STEPS;
    const double s =
        4e6 * (0.5 + (first + 0.5) / (2 * STEPS)) * (0.5 + (second + 0.5) / (2 * STEPS));
    const double rho = 4 * 173.0 * 173 / s, beta = sqrt(1 - rho);
    truth +=
        3.893793721e8 * M_PI * 0.118 * 0.118 / (3 * s) / (4.0 * STEPS * STEPS) *
        ((1 + rho + rho * rho / 16) * log((1 + beta) / (1 - beta)) - beta * (7 + 31 * rho / 4) / 4);
  }
  const qv_callbacks callbacks = {.size = sizeof callbacks, .densities = upper_half};
  qv_generator *generator = open_generator(
      (const char *[]){"process", "p p > t t~", "energy", "2000", "pdf", "mine", NULL}, &callbacks);
  MUST(qv_start_run(generator, &(qv_run){.size = sizeof(qv_run), .accuracy = 0.004}, &error));
  const qv_results r = results_of(generator);
  cr_expect(fabs(r.cross_section - truth) < 3 * r.error, "%g, not %g", r.cross_section, truth);
  expect_text(r.physics, "PDF = mine\n");
  qv_close_generator(generator);
}

Test(generator, files_are_the_same_in_a_locale_with_a_decimal_comma) {
  output_of(
      "localedef -i de_DE -f ISO-8859-1 ./de && generate --energy 91.188 --events 700 --seed 3 "
      "--grid truth");
  char folder[256];
  setenv("LOCPATH", getcwd(folder, sizeof folder), 1);
  cr_assert(setlocale(LC_ALL, "de"));
  qv_generator *generator = open_generator(AT_THE_Z, NULL);
  MUST(qv_save_grid(generator, "grid", &error));
  MUST(qv_start_run(generator, &usual_run, &error));
  MUST(qv_write_events(generator, "own.lhe", &error));
  expect_text(results_of(generator).physics, "Energy = 91.188 GeV");
  qv_close_generator(generator);
  cr_expect_str_eq(localeconv()->decimal_point, ",");
  output_of("cmp grid truth && sed 4d events.lhe > a && sed 4d own.lhe | cmp - a");
}

Test(generator, misuse_is_refused_by_the_name_of_the_parameter) {
  const char *jobs[][3] = {{"colour", "red", "colour: there is no such key"},
                           {"energy", "much", "energy: 'much' is not"},
                           {"cuts", " ", "cuts: it needs a value"},
                           {"threads", "2", "runs one thread"},
                           {"backend", "hip", "the backends are openmp, simd"},
                           {"isa", "vmx", "the best that runs here is"},
                           {"tile", "2", "need the backend 'cuda'"},
                           {"process", "p p > t t~", "needs a pdf"},
                           {"process", "gg_ttg", "diverges"}};
  qv_generator *generator = NULL;
  for (size_t k = 0; k < sizeof jobs / sizeof *jobs; k++) {
    cr_expect(try_opening((const char *[]){jobs[k][0], jobs[k][1], NULL}, NULL, &generator) !=
              QV_OK);
    cr_expect(strstr(error.message, jobs[k][2]) && !strstr(error.message, "--"), "%s",
              error.message);
  }
  cr_expect(try_opening(AT_THE_Z, &(qv_callbacks){.size = sizeof(qv_callbacks), .ranks = 2},
                        &generator) == QV_BAD_INPUT);

  generator = open_generator(AT_THE_Z, NULL);
  size_t count = 0;
  const qv_run runs[] = {{.size = 0},
                         {.size = sizeof(qv_run), .accuracy = NAN},
                         {.size = sizeof(qv_run), .events = QV_MOST_EVENTS + 1},
                         {.size = sizeof(qv_run), .resume = 1}};
  for (size_t k = 0; k < sizeof runs / sizeof *runs; k++)
    cr_expect(qv_start_run(generator, &runs[k], NULL) == QV_BAD_INPUT);
  cr_expect(qv_next_events(generator, 1, &(qv_events){.size = sizeof(qv_events)}, &count, NULL) ==
            QV_BAD_INPUT);
  cr_expect(qv_write_events(generator, "early.lhe", NULL) == QV_BAD_INPUT);
  cr_expect(qv_load_grid(generator, "absent", NULL) == QV_IO_FAILED);
  cr_expect(qv_adapt(NULL, NULL) == QV_BAD_INPUT &&
            qv_save_grid(generator, NULL, NULL) == QV_BAD_INPUT);
  cr_expect_str_eq(output_of("ls"), "");

  // An older caller's struct is shorter.
  qv_results older = {.size = offsetof(qv_results, cross_section), .cross_section = 7};
  MUST(qv_get_results(generator, &older, &error));
  cr_expect(older.particles == LEGS && older.cross_section == 7);
  qv_close_generator(generator);
  qv_close_generator(NULL);
}
