// `generate` with LHAPDF, and its files in pylhe, HepMC3 and Pythia.
#include "tests/support/generation.h"
#include "tests/support/lhe.h"
#include "tests/support/shell.h"

#include <stdlib.h>

static void start(void) {
  enter_scratch_folder();
  setenv("LHAPDF_DATA_PATH", QV_HEP "/sets", 1);
  setenv("PYTHIA8DATA", QV_HEP "/share/Pythia8/xmldoc", 1);
}

TestSuite(hep, .init = start, .fini = leave_scratch_folder);

#define LHC " --energy 13600 --cuts madgraph --pdf NNPDF23_lo_as_0130_qed"
#define READ QV_HEP "/bin/python \"$DATA/../hep/read_events.py\""

// From MadEvent 3.5.7 with its nn23lo1, a fixed scale and 50,000 events.
Test(hep, cross_sections_are_madevent_s) {
  expect_cross_section("--process 'p p > t t~ j j' --scale 91.188" LHC, 0.003, 1033.0, 1.3);
  expect_cross_section("--process 'p p > e+ e- j j' --scale 91.188 --alphas 0.130" LHC, 0.003,
                       124.12, 0.18);
}

#define RUN_2 " --energy 13000 --pdf NNPDF23_lo_as_0130_qed --cuts madgraph"
#define DECAYING_TOPS "p p > t t~, (t > b w+, w+ > e+ ve), (t~ > b~ w-, w- > mu- vm~)"

// From MadEvent 3.5.7 on the same set, with dynamical_scale_choice 3 and 10,000 or 20,000 events.
Test(hep, bosons_photons_and_decays_have_madevent_s_cross_sections, .disabled = SANITIZED) {
  const struct {
    const char *arguments;
    double sigma, error;
  } cases[] = {
      {"--process 'p p > z'" RUN_2, 36910, 33},
      {"--process '" DECAYING_TOPS "'" RUN_2, 6.150, 0.008},
      {"--process 'p p > w+ w-, w+ > e+ ve, w- > mu- vm~'" RUN_2, 0.7538, 0.0017},
      {"--process 'p p > w+ j'" RUN_2, 21980, 40},
      {"--process 'p p > a a j'" RUN_2, 94.86, 0.40},
      {"--process 'p p > t t~ h'" RUN_2, 0.3887, 0.0008},
      {"--process 'p p > e+ ve mu- vm~'" RUN_2 ",misset=30", 0.2736, 0.0008},
      {"--process 'p p > w+ b b~'" RUN_2 ",ptb=20,etab=2.5,drbb=0.4", 13.47, 0.033},
      {"--process 'p p~ > t t~' --energy 1960 --pdf 247000", 6.038, 0.008},
      {"--process 'p p > t j' --model sm-no_b_mass" RUN_2, 108.2, 0.23},
      {"--process 'p p > e+ e- j j'" RUN_2 ",mmll=50,htjmin=400,htjmax=600", 0.8230, 0.0024},
      {"--process 'e+ e- > mu+ mu- h' --energy 240 --cuts madgraph", 0.007435, 0.000008},
      {"--process 'p p > h j j QCD=0'" RUN_2, 3.305, 0.009}};
  for (int k = 0; k < QV_COUNT(cases); k++)
    expect_cross_section(cases[k].arguments, 0.003, cases[k].sigma, cases[k].error);
}

Test(hep, events_have_the_running_coupling_and_cuts_in_the_laboratory) {
  output_of("generate --process 'p p > e+ ve j' --events 3000 --seed 1" LHC);
  lhe_file file = open_lhe("events.lhe");
  cr_expect(file.beams[0] == 2212 && file.energies[0] == 6800);
  int faults = 0, resonances = 0, forward_quarks = 0, quarks = 0;
  while (next_event(&file)) {
    const lhe_particle *beam = file.particles, *jet = beam + file.count - 1, *positron = jet - 2;
    const double coupling = 1 / (1 / 0.130 + 23 / (6 * M_PI) * log(file.scale / 91.188));
    faults += fabs(file.alpha_s / coupling - 1) > 1e-3 || fabs(eta_of(positron)) > 2.5 ||
              fabs(eta_of(jet)) > 5 || distance_of(jet, positron) < 0.4 || beam[0].p[3] <= 0 ||
              beam[1].p[0] > 6800;
    resonances +=
        beam[2].id == 24 && fabs(mass_of(positron, positron + 1) / beam[2].mass - 1) < 1e-9;
    for (int k = 0; k < 2; k++) { // a valence quark mostly has the greater share of its proton
      quarks += beam[k].id == 2;
      forward_quarks += beam[k].id == 2 && beam[k].p[0] > beam[1 - k].p[0];
    }
  }
  cr_expect(!faults && resonances > 2800 && forward_quarks > 0.6 * quarks, "%d %d %d %d", faults,
            resonances, forward_quarks, quarks);
}

Test(hep, real_readers_get_every_event) {
  const struct {
    const char *process;
    int events;
  } cases[] = {{"p p > t t~ j", 40},
               {"p p > e+ e- @0' --add-process 'p p > e+ e- j @1", 40},
               {"p p > j j", 1},
               {"p p~ > z", 20},
               {"p p > t t~ h, (t > b w+, w+ > j j), h > b b~", 40},
               {"g g > e- ve~ t b~", 40}};
  for (int k = 0; k < (SANITIZED ? 2 : QV_COUNT(cases)); k++) {
    const double sigma =
        table_number(output_of("generate --events %d --seed 1 --grid '<init> & ]]> -- %d' --output "
                               "e.lhe.gz" LHC " --process '%s' 2>&1 && gzip -dkf e.lhe.gz",
                               cases[k].events, k, cases[k].process),
                     "CrossSection", 0);
    const char *readers[] = {"pylhe e.lhe.gz", "hepmc3 e.lhe", "pythia e.lhe"};
    for (int r = 0; r < QV_COUNT(readers); r++) {
      const char *found = output_of(
          READ " %s > log 2>&1 && ! grep 'Error in' log && grep -B 1 '^Events =' log", readers[r]);
      cr_expect(table_number(found, "Events", 0) == cases[k].events &&
                    fabs(table_number(found, "Events", 1) / cases[k].events / sigma - 1) < 1e-6,
                "%s", found);
    }
  }
  expect_text(output_of("generate --events 0 --seed 1 && " READ " pylhe events.lhe"),
              "\nEvents = 0 0\n");
}

Test(hep, a_set_without_an_index_or_a_flavour_is_no_silent_fault) {
  output_of(
      "set=$LHAPDF_DATA_PATH/NNPDF23_lo_as_0130_qed; mkdir mine; "
      "sed '/SetIndex/d; s/NumMembers: 1/NumMembers: 3/; s/-4, //; s/ 4, / /' $set/*.info > "
      "mine/mine.info; awk 'NF == 14 {$3 = $10 = \"\"} 1' $set/*0000.dat > mine/mine_0002.dat");
  const outcome *result =
      run("LHAPDF_DATA_PATH=. generate --process 'p p > t t~' --pdf mine/2 --events 1 --output -");
  expect_text(result->out, "e+02 0 0 0 0 -4 1\n");
  expect_text(result->err, "warning: no energy is given, so the protons collide at 1500 GeV");
  expect_text(result->err, "warning: mine/2 has no density for c, so");
  expect_text(result->err, "warning: mine/2 has no density for c~, so");
}

Test(hep, sets_and_beams_that_cannot_be_used_are_refused) {
  expect_refusal("generate --process gg_tt --pdf absent", "absent");
  expect_refusal("generate --process gg_tt --pdf 247007", "NNPDF23_lo_as_0130_qed/7");
  expect_refusal("generate --process gg_tt --pdf NNPDF23_lo_as_0130_qed/O", "number of a member");
  expect_refusal("generate --process gg_tt --pdf 0", "no set has the number 0");
  expect_refusal("generate --pdf 247000", "massless quarks to come in, not e+");
  expect_refusal("generate --process 'p p > e+ e-' --pdf 247000", "needs cuts on mmll");
}

// With neither, the first two cross sections are 146 pb and 694 pb.
Test(hep, mixing_and_a_massless_b_add_their_subprocesses) {
  expect_cross_section("--process 'p p > e- ve~ c' --model sm-ckm" LHC, 0.004, 158.8, 0.7);
  expect_cross_section("--process 'p p > e+ e-' --model sm-no_b_mass" LHC, 0.002, 713.6, 1.6);
  expect_cross_section("--process 'p p > l+ l-' --model sm-no_b_mass" LHC, 0.002, 2 * 713.6,
                       2 * 1.6);
}
