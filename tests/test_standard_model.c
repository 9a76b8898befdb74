// The general recursion: against MadGraph's Fortran, the real recursion, and physical laws.
#include "cards/card.h"
#include "tests/support/events.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_EVENTS = 24 };

typedef struct {
  char spelling[QV_SPELLING_SIZE];
  qv_parameters parameters;
  qv_process process;
  size_t count;
  double momenta[MOST_EVENTS * EVENT_WIDTH], alpha_s[MOST_EVENTS], truth[MOST_EVENTS];
} reference;

static void take_card(reference *r, const char *name) {
  char path[512];
  snprintf(path, sizeof path, "%s/sm/%s", QV_DATA, name);
  qv_card card;
  r->parameters = qv_default_parameters();
  MUST(qv_load_card(path, &card, &error));
  qv_preview_card(&card, &r->parameters);
  MUST(qv_find_process(r->spelling, &r->parameters, &r->process, &error));
  MUST(qv_apply_card(&card, r->process.needed, &r->parameters, &error));
}

static void take_event(reference *r, char *line) {
  cr_assert(r->count < MOST_EVENTS);
  const size_t width = 4 * (size_t)r->process.leg_count;
  for (size_t k = 0; k < width; k++)
    r->momenta[r->count * width + k] = strtod(line, &line);
  r->alpha_s[r->count] = strtod(line, &line);
  r->truth[r->count++] = strtod(line, &line);
}

// On every setup, or else on one that changes from call to call.
static void compare(const reference *r, bool everywhere) {
  static int turn;
  named_setup setups[MOST_SETUPS];
  const int count = list_setups(&r->process, false, setups), chosen = turn++ % count;
  for (int k = everywhere ? 0 : chosen; k < (everywhere ? count : chosen + 1); k++) {
    qv_engine engine = open_setup(&r->process, &r->parameters, &setups[k], (qv_plan_options){0});
    double values[MOST_EVENTS + 1];
    memset(values, 0xFF, sizeof values);
    MUST(qv_evaluate(&engine, r->count, r->momenta, r->alpha_s, values, &error));
    if (!everywhere && !SANITIZED) { // once more, as the sum over helicities
      const size_t last = r->count - 1;
      const qv_details details = {
          .size = sizeof details, .helicity_random = &(double){0.5}, .helicity = &(int){0}};
      MUST(qv_evaluate_details(&engine, 1, r->momenta + last * 4 * (size_t)r->process.leg_count,
                               r->alpha_s + last, values + last + 1, &details, &error));
      cr_expect(deviation(values[last + 1], r->truth[last]) <= 1e-9, "%s by helicity", r->spelling);
    }
    qv_engine_close(&engine);
    for (size_t e = 0; e < r->count; e++)
      cr_expect(deviation(values[e], r->truth[e]) <= 1e-9, "%s on %s, event %zu: %.12e, not %.12e",
                r->spelling, setups[k].name, e + 1, values[e], r->truth[e]);
  }
}

// Returns the number of processes in the file.
static int check_file(const char *path, bool everywhere) {
  static reference r;
  FILE *file = fopen(path, "r");
  cr_assert(file != NULL, "%s", path);
  int processes = 0;
  for (char line[4096];;) {
    const bool ended = !fgets(line, sizeof line, file);
    const bool starts = !ended && strncmp(line, "# process: ", 11) == 0;
    if (r.count && (ended || starts)) {
      compare(&r, everywhere);
      r.count = 0;
      processes++;
    }
    if (ended)
      break;
    if (starts)
      snprintf(r.spelling, sizeof r.spelling, "%s", strtok(line + 11, "\n"));
    else if (strncmp(line, "# card: ", 8) == 0)
      take_card(&r, strtok(line + 8, "\n"));
    else if (line[0] != '#')
      take_event(&r, line);
  }
  fclose(file);
  return processes;
}

Test(standard_model, reference_files_on_every_backend) {
  glob_t files;
  cr_assert(glob(QV_DATA "/sm/*.txt", 0, NULL, &files) == 0 && files.gl_pathc == 26);
  for (size_t k = 0; k < files.gl_pathc; k++)
    cr_assert(check_file(files.gl_pathv[k], true) == 1);
  globfree(&files);
}

Test(standard_model, random_processes) {
  cr_assert(check_file(QV_DATA "/sm-more/random.txt", false) == 168);
}

Test(standard_model, chosen_processes) {
  cr_assert(check_file(QV_DATA "/sm-more/chosen.txt", false) == 66);
}

static void compare_recursions(const qv_process *process) {
  enum { COUNT = 3 };
  const named_setup simd = configure(process, (qv_settings){.backend = "simd"});
  qv_engine engines[2] = {
      open_setup(process, NULL, &simd,
                 (qv_plan_options){.no_shortcut = true, .general_walk = true}),
      open_setup(process, NULL, &simd, (qv_plan_options){.general_recursion = true})};
  cr_assert(strstr(engines[0].plan->formula, "real") &&
            strstr(engines[1].plan->formula, "general"));
  sample events = draw_events(&engines[0], 1500, COUNT);
  for (size_t e = 0; e < COUNT; e++)
    cr_expect(deviation(value_of(&engines[1], events.momenta + e * events.width),
                        events.values[e]) < 1e-10,
              "%s", process->spelling);
  free_sample(&events);
  qv_engine_close(&engines[0]);
  qv_engine_close(&engines[1]);
}

Test(standard_model, both_recursions_agree) {
  for (const qv_named_process *named = qv_processes; named->name; named++) {
    const qv_process process = process_of(named->name);
    compare_recursions(&process);
  }
  uint64_t seed = 14;
  for (int k = 0; k < 60; k++) {
    const qv_process process = random_process(&seed, 4 + k % 4);
    compare_recursions(&process);
  }
}

static qv_parameters without_widths(void) {
  qv_parameters parameters = without_top_width();
  parameters.z_width = parameters.w_width = parameters.higgs_width = 0;
  return parameters;
}

// A photon's polarisations have no time component in the frame of the momenta. So a boost adds a
// multiple of its momentum to them, which the Ward identity takes out again.
static double change_under_boost(const char *spelling) {
  const qv_parameters parameters = without_widths();
  qv_engine engine = open_simd(spelling, &parameters);
  sample events = draw_events(&engine, 1000, 4);
  double largest = 0;
  for (size_t e = 0; e < events.count; e++) {
    double *momenta = events.momenta + e * events.width;
    boost(momenta, engine.plan->process.leg_count, 1, 0.9);
    largest = fmax(largest, deviation(value_of(&engine, momenta), events.values[e]));
  }
  free_sample(&events);
  qv_engine_close(&engine);
  return largest;
}

Test(standard_model, ward_identities_of_photons_and_gluons) {
  const char *spellings[] = {"a a > w+ w-",         "u d~ > w+ a a",      "a w+ > w+ z h",
                             "e+ e- > ta+ ta- a a", "a g > t b~ w-",      "u u~ > t t~ g a QED=3",
                             "w+ w- > a a a",       "e+ e- > ve ve~ a h", "g g > t t~ z g"};
  for (int k = 0; k < QV_COUNT(spellings); k++)
    cr_expect(change_under_boost(spellings[k]) < 1e-10, "%s", spellings[k]);
  cr_expect(change_under_boost("u d~ > w+ a $$ w+") > 1e-2, "the test would miss a lost diagram");
}

// |M|^2 of four longitudinal W at right angles.
static double longitudinal_scattering(const char *spelling, double energy) {
  enum { ROWS = 81 };
  const qv_parameters parameters = without_widths();
  qv_engine engine = open_simd(spelling, &parameters);
  const double mass = qv_mass(&parameters, qv_particle_of(QV_W_CODE)), e = energy / 2;
  const double p = sqrt(e * e - mass * mass);
  const double momenta[] = {e, 0, 0, p, e, 0, 0, -p, e, p, 0, 0, e, -p, 0, 0};
  double rows[ROWS], sum = 0;
  const qv_details details = {.size = sizeof details, .helicity_values = rows};
  MUST(qv_evaluate_details(&engine, 1, momenta, NULL, &sum, &details, &error));
  qv_engine_close(&engine);
  return 9 * rows[ROWS / 2];
}

// Single diagrams grow as s^2. Without the Higgs their sum is -u / v^2. With it, what is left is
// the scattering of two Goldstone bosons, through their own coupling and a photon or Z.
Test(standard_model, longitudinal_w_scattering_cancels) {
  const qv_parameters p = qv_default_parameters();
  const double energy = 3e4, vv = 1 / (sqrt(2) * p.fermi_constant);
  const double growing = energy * energy / 2 / vv;
  cr_expect(deviation(longitudinal_scattering("w+ w- > w+ w- / h", energy), growing * growing) <
            1e-3);
  const double left = (2 * p.higgs_mass * p.higgs_mass - 3 * p.z_mass * p.z_mass) / vv;
  cr_expect(deviation(longitudinal_scattering("w+ w- > w+ w-", energy), left * left) < 1e-2);
}
