// Resonances, decay chains and samples of several processes, as `generate` writes them.
#include "events/digits.h"
#include "tests/support/events.h"
#include "tests/support/generation.h"
#include "tests/support/lhe.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(samples, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static const lhe_particle *find(const lhe_file *file, int id) {
  for (const lhe_particle *p = file->particles + 2; p < file->particles + file->count; p++)
    if (p->id == id)
      return p;
  return NULL;
}

static int mother_of(const lhe_file *file, const lhe_particle *p) {
  return p->mothers[0] > 2 ? file->particles[p->mothers[0] - 1].id : 0;
}

static double dot(const lhe_particle *a, const lhe_particle *b) {
  return a->p[0] * b->p[0] - a->p[1] * b->p[1] - a->p[2] * b->p[2] - a->p[3] * b->p[3];
}

// The cosine between two momenta in the rest frame of a third.
static double cosine_in(const lhe_particle *frame, const lhe_particle *a, const lhe_particle *b) {
  const double ea = dot(frame, a) / frame->mass, eb = dot(frame, b) / frame->mass;
  return (ea * eb - dot(a, b)) / sqrt((ea * ea - dot(a, a)) * (eb * eb - dot(b, b)));
}

// A W from a top is longitudinal with the share mt^2 / (mt^2 + 2 mW^2), and else left-handed. At
// threshold two gluons make the tops in a singlet, whose leptons go as 1 + cos in their tops'
// frames.
Test(samples, leptons_of_a_top_pair_have_its_spin_correlations, .disabled = SANITIZED) {
  enum { EVENTS = 20000 };
  output_of("generate --process 'g g > t t~, (t > b w+, w+ > e+ ve), (t~ > b~ w-, w- > mu- vm~)' "
            "--energy 350 --cuts bwcutoff=2 --events %d --seed 1",
            EVENTS);
  double total = 0, helicity = 0, opening = 0;
  int faults = 0;
  for (lhe_file file = open_lhe("events.lhe"); next_event(&file);) {
    const lhe_particle *top = find(&file, 6), *w = find(&file, 24), *e = find(&file, -11),
                       *mu = find(&file, 13);
    if (!top || !w || !e || !mu)
      abort();
    faults += file.count != 12 || mother_of(&file, w) != 6 || mother_of(&file, mu) != -24 ||
              fabs(top->mass - 173) > 2 * 1.4915;
    total += file.weight;
    helicity -= file.weight * cosine_in(w, e, top);
    opening += file.weight * cosine_in(top, e, mu);
  }
  const double left = 2 / (pow(173 / 80.419, 2) + 2);
  cr_expect(!faults && fabs(helicity / total + left / 2) < 0.012, "%g", helicity / total);
  cr_expect(fabs(opening / total - 1.0 / 3) < 0.03, "%g", opening / total);
}

// The branching ratio is e^2 mW / (48 pi sin^2) over the width, and 15 widths hold 97.9% of a peak.
Test(samples, a_decay_brings_its_branching_ratio, .disabled = SANITIZED) {
  const char *report = output_of("generate --process 'e+ e- > w+ w-' --accuracy 0.0005");
  const double ratio =
      4 * M_PI / 132.507 * 80.419 / (48 * M_PI * 0.222246) / 2.0476 * 2 / M_PI * atan(30);
  const double truth = ratio * table_number(report, "CrossSection", 0);
  expect_cross_section("--process 'e+ e- > w+ w-, w+ > mu+ vm'", 0.002, truth, 0.002 * truth);
}

Test(samples, every_pole_in_its_window_is_a_mother) {
  output_of("generate --process 'g g > e- ve~ t b~' --energy 500 --events 1000 --seed 1");
  int faults = 0, tops = 0, higgses = 0;
  for (lhe_file file = open_lhe("events.lhe"); next_event(&file);) {
    lhe_particle w = *find(&file, 11);
    for (int mu = 0; mu < 4; mu++)
      w.p[mu] += find(&file, -12)->p[mu];
    faults += (fabs(mass_of(&w, find(&file, -5)) - 173) < 15 * 1.4915) !=
              (mother_of(&file, find(&file, -5)) == -6);
    tops += find(&file, -6) != NULL;
  }
  cr_expect(!faults && tops > 900 && tops < 1000, "%d", tops);
  output_of("generate --process 'e+ e- > mu+ mu- b b~' --energy 240 --cuts mmll=50 --events 500 "
            "--seed 1");
  for (lhe_file file = open_lhe("events.lhe"); next_event(&file);) {
    const double mass = mass_of(find(&file, 5), find(&file, -5));
    const int mother = mother_of(&file, find(&file, 5));
    faults += (fabs(mass - 125) < 15 * 6.382339e-3) != (mother == 25) ||
              (fabs(mass - 91) < 5 && mother != 23);
    higgses += mother == 25;
  }
  cr_expect(!faults && higgses > 100, "%d", higgses);
}

Test(samples, lepton_beams_shower_from_their_whole_energy) {
  expect_text(output_of("generate --process 'e+ e- > u u~' --energy 91.188 --events 100 --seed 1"),
              "Scale = sqrt(s)");
  int faults = 0;
  for (lhe_file file = open_lhe("events.lhe"); next_event(&file);)
    faults += fabs(file.scale - 91.188) > 1e-8 || mother_of(&file, find(&file, 2)) != 23;
  cr_expect(!faults);
  expect_text(output_of("generate --scale ht/2"), "Scale = ht/2");
}

// The first has a gluon whose virtuality falls to 1e-13 of s. The truth is an independent integral.
Test(samples, a_massive_beam_is_followed_to_its_least_momentum_transfer, .disabled = SANITIZED) {
  expect_cross_section("--process 'g b > b t t~' --energy 13000", 0.005, 45.83, 0.15);
  const char *report = output_of(
      "generate --process 'u b > u b g' --energy 13000 --cuts madgraph --events 300 --seed 1");
  cr_expect(table_number(report, "UnweightingEfficiency", 0) > 1);
}

Test(samples, a_peak_is_resolved_down_to_the_stated_width) {
#define WITH_WIDTH(width)                                                                          \
  "sed 's/^DECAY *23 .*/DECAY 23 " width "/I' $DATA/param_card.dat > card; "                       \
  "generate --process 'e+ e- > z h, z > mu+ mu-' --param-card card 2>&1"
  const double wide = table_number(output_of(WITH_WIDTH("1e-2")), "CrossSection", 0);
  const double narrow = table_number(output_of(WITH_WIDTH("1e-7")), "CrossSection", 0);
  cr_expect(fabs(narrow / wide / 1e5 - 1) < 0.013);
  expect_text(run(WITH_WIDTH("1e-13"))->out, "the limit is 1e-09 of the mass");
}

Test(samples, processes_are_mixed_by_their_cross_sections) {
  enum { EVENTS = 6000 };
#define MIXED                                                                                      \
  "generate --process 'g g > t t~ @7' --add-process 'g g > t t~ g' --add-process 'g g > b b~ @7' " \
  "--cuts ptj=100,ptb=100"
  const char *report = output_of(MIXED " --events %d --seed 1", EVENTS);
  expect_text(report, "Process = g g > t t~ g @2\n");
  expect_text(report, " pb for g g > b b~\n");
  lhe_file file = open_lhe("events.lhe");
  cr_assert(file.process_count == 2 && file.processes[0].number == 7 &&
            file.processes[1].number == 2);
  cr_expect(fabs(table_number(report, "CrossSection", 0) / file.sigma - 1) < 1e-6);
  const double share = file.processes[1].sigma / file.sigma;
  expect_cross_section("--process gg_ttg --cuts ptj=100", 0.003, file.processes[1].sigma,
                       file.error);
  int faults = 0, early = 0, changes = 0, last = 7;
  for (int k = 0; next_event(&file); k++, last = file.process) {
    faults += file.process != (file.count == 5 ? 2 : 7);
    early += k < 1000 && file.process == 2;
    changes += file.process != last;
  }
  cr_expect(!faults && fabs(early / 1000.0 - share) < 0.05 &&
            fabs((double)changes / EVENTS - 2 * share * (1 - share)) < 0.03);
  output_of("sed 1,4d events.lhe > first && " MIXED
            " --events %d --seed 1 --grid grid --backend simd && " MIXED
            " --events %d --seed 1 --grid grid && sed 1,4d events.lhe | cmp - first",
            EVENTS, EVENTS);
}

Test(samples, explain_lists_the_subprocesses_and_makes_nothing) {
  const char *report =
      output_of("generate --process 'e+ e- > j j' --explain --events 5 --grid grid; ls");
  expect_text(report, "Subprocesses = 4, with 2 plans\n");
  expect_text(report, " @1\n  e+ e- > u u~\n  e+ e- > c c~\n");
  cr_expect(!strstr(report, "CrossSection") && !strstr(report, "events.lhe") &&
            !strstr(report, "\ngrid"));
}

Test(samples, numbers_are_written_as_by_printf) {
  const double edges[] = {0,      1,      9.9999999999999995, 1e-7, 9.99999999999e9, 1e14,
                          1e-300, -1e300, INFINITY,           0.1};
  uint64_t state = 1;
  int faults = 0, differences = 0;
  for (int k = 0; k < 20000; k++) {
    const double number = k < 2 * QV_COUNT(edges)
                              ? edges[k / 2]
                              : (uniform(&state) - 0.5) * pow(10, 30 * uniform(&state) - 12);
    const int decimals = k % 2 ? 14 : 10, integer = (int)fmod(fmin(number, 1e9), 2e9);
    char ours[QV_LONGEST_NUMBER] = "", truth[QV_LONGEST_NUMBER];
    const size_t length = (size_t)(qv_put_real(ours, number, decimals, k % 3) - ours);
    faults +=
        length != (size_t)snprintf(truth, sizeof truth, k % 3 ? "%+.*e" : "%.*e", decimals, number);
    differences += strcmp(ours, truth) != 0;
    faults +=
        fabs(strtod(ours, NULL) - number) > 0.75 * pow(10, floor(log10(fabs(number))) - decimals);
    *qv_put_integer(ours, integer, k % 5) = '\0';
    snprintf(truth, sizeof truth, "%*d", k % 5, integer);
    faults += strcmp(ours, truth) != 0;
  }
  cr_expect(!faults && differences < 400, "%d, %d", faults, differences);
}
