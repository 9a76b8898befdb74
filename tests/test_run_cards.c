// MadGraph's cards as `generate` reads them, MadSpin's decays, and the merging of files.
#include "core/status.h"
#include "tests/support/generation.h"
#include "tests/support/lhe.h"
#include "tests/support/shell.h"

#include <stdlib.h>

static void start(void) {
  enter_scratch_folder();
  output_of("mkdir job && printf 'import model sm\\ndefine q = u d\\ndefine qx u~ d~\\n"
            "generate e+ e- > q qx @3\\nadd process e+ e- > t t~ @4\\noutput x\\n' > "
            "job/a_proc_card.dat && "
            "printf '0 = lpp1\\n0 = lpp2\\n250 = ebeam1\\n250.0 = ebeam2 ! GeV\\n40 = nevents\\n7 "
            "= iseed\\n"
            "30 = ptj\\nF = cut_decays\\n{} = pt_min_pdg\\n' > job/a_run_card.dat");
}

TestSuite(run_cards, .init = start, .fini = leave_scratch_folder);

#define EVENTS "sed '1,/<init>/d' events.lhe"

Test(run_cards, a_folder_is_its_flags_and_flags_override_it) {
  const char *report = output_of("generate --cards job/ && " EVENTS " > first");
  expect_text(report, "Process = e+ e- > d:u d~:u~ @3\n");
  expect_text(report, "Seed = 7\n");
  const double sigma = table_number(report, "CrossSection", 0);
  lhe_file file = open_lhe("events.lhe");
  int count = 0, faults = 0;
  for (; next_event(&file); count++)
    faults += fabs(file.weight * 40 / sigma - 1) > 1e-6;
  cr_expect(count == 40 && !faults && file.strategy == -3 && file.energies[0] == 250);
  output_of(
      "generate --process 'e+ e- > u:d u~:d~ @3' --add-process 'e+ e- > t t~ @4' --energy 500 "
      "--cuts madgraph,ptj=30 --set event_norm=sum --events 40 --seed 7 && " EVENTS
      " | cmp - first");
  report = output_of("generate --energy 600 --cuts etaj=2 --set PTJ=5 --cards job --process 'e+ e- "
                     "> j j' --explain");
  expect_text(report, "Process = e+ e- > j j\nSubprocesses = 4, with 2 plans\nEnergy = 600 "
                      "GeV\nPDF = none\nCuts = ptj=5,etaj=2,");
}

Test(run_cards, cards_read_the_same_however_they_are_saved) {
  output_of("generate --cards job && " EVENTS " > first && mkdir other");
  const char *filters[] = {
      "sed 's/$/\\r/'",      "tr ' ' '\\t'",
      "tr a-z A-Z",          "sed G",
      "(echo My card; cat)", "sed 's/250 /2.5D2 /; s/F =/.false.=/; s/q qx/q \\\\\\n qx/'",
      "head -c -1"};
  for (int k = 0; k < QV_COUNT(filters); k++)
    output_of("for card in a_proc a_run; do cat job/${card}_card.dat | %s > "
              "other/${card}_card.dat; done && "
              "generate --cards other && " EVENTS " | cmp - first",
              filters[k]);
}

Test(run_cards, what_cannot_be_honoured_is_refused_by_file_and_line) {
  const char *cases[][3] = {
      {"run", "20 = ptj1min", "a_run_card.dat, line 10: ptj1min: this cut is not supported"},
      {"run", "500 = ptj2max", "line 10: ptj2max"},
      {"run", "1 = ptjet", "line 10: ptjet: there is no such key"},
      {"run", "80 = polbeam1", "polbeam1: only 0 is supported"},
      {"run", "{6: 100} = pt_min_pdg", "must be empty"},
      {"run", "2 = ickkw", "ickkw: only 0 to 1"},
      {"run", "1 = ickkw", "need proton beams"},
      {"run", "1,5 = ptj", "'1,5' is not a number"},
      {"run", "maybe = pdfwgt", "neither true nor false"},
      {"run", "bias = event_norm", "event_norm"},
      {"run", "100 = ebeam2", "line 10: ebeam1 and ebeam2"},
      {"run", "1 = lpp2", "line 10: lpp1 and lpp2"},
      {"run", "ptj 20", "line 10: a line of a run card is VALUE = KEY"},
      {"proc", "import model heft", "a_proc_card.dat, line 7: 'heft' cannot be imported"},
      {"proc", "add process e+ e- > z > foo", "line 7: process"},
      {"proc", "add process e+ e- > mu+ mu- $ z", "line 7: process"},
      {"proc", "add process e+ e- > u u~ g", "fixed_ren_scale must be true"},
      {"proc", "define x = y", "'y' is neither"},
      {"proc", "set complex_mass_scheme True", "line 7: complex_mass_scheme"},
      {"proc", "compute_widths t", "'compute_widths' is not supported"},
      {"madspin", "decay t > b e+ ve", "a_madspin_card.dat, line 1: only two-body"},
      {"madspin", "decay t > b z", "no such decay"},
      {"proc", "set ptl 25", "belongs in a customizecards"},
      {"proc", "set MZ 80", "belongs in a customizecards"},
      {"madspin", "set BW_cut 1", "BW_cut is supported only as 15"},
      {"madspin", "launch", "a_madspin_card.dat has no line 'decay"},
      {"madspin", "set spinmode none", "spinmode"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    output_of("rm -rf bad && cp -r job bad && echo '%s' >> bad/a_%s_card.dat", cases[k][1],
              cases[k][0]);
    expect_refusal("generate --cards bad --explain", cases[k][2]);
  }
  expect_refusal("cp job/a_run_card.dat bad/b_run_card.dat; generate --cards bad",
                 "more than one job");
  expect_refusal("printf '1 = ptj\\n\\0' > nul; generate --run-card nul",
                 "nul, line 2: this is not plain");
  expect_refusal("generate --cards .", "has no *proc_card");
  expect_refusal("generate --run-card job/a_proc_card.dat", "a_proc_card.dat, line 2");
  expect_refusal("generate --set ptj", "--set: 'ptj' is not of the form KEY=VALUE");
  expect_refusal("generate --cards job --weighted", "need event_norm to be average");
}

Test(run_cards, nothing_is_asked_for_in_vain_without_a_word) {
  expect_text(output_of("touch job/madspin.dat job/notes.txt; generate --cards job --explain 2>&1"),
              "warning: madspin.dat is not used: its name is none of the five cards'\n");
  expect_refusal("mv job/madspin.dat job/a_cuts.f; generate --cards job",
                 "job/a_cuts.f: changes to");
  expect_text(output_of("generate --model sm-no_b_mass --set MB=4.7 --explain 2>&1"),
              "MB is not used");
  expect_text(output_of("echo 'decay z > e+ e-' > d; generate --madspin-card d --explain"),
              "Decay = z, which is not used");
  const char *report = output_of("generate gg_tt --set mt=200 --set ebeam=300 --explain");
  expect_text(report, "Energy = 600 GeV\n");
  expect_text(report, "Parameters = MT=200 WT=1.4915\n");
  expect_refusal("generate --set MT=-1", "--set: ");
}

Test(run_cards, a_customisation_changes_the_parameters) {
  output_of("printf 'set param_card mass 6 170\\nset ptj 11\\n' > job/a_customizecards.dat");
  expect_text(output_of("generate --cards job"), "Cuts = ptj=11,");
  expect_text(output_of("grep -e '# MT$' -e '# ymt$' events.lhe"),
              "1.700000000000000e+02 # MT\n   6 1.730000000000000e+02 # ymt");
  expect_refusal("echo set param_card mass 24 80 > job/a_customizecards.dat; generate --cards job",
                 "line 1: 'mass 24'");
}

// At two loops, from 0.118 at 91.188 GeV, alpha_s is 0.0951 at 500 GeV and 0.1781 at 10 GeV.
Test(run_cards, a_fixed_scale_runs_the_coupling) {
  const char *job = "generate --cards job --process 'e+ e- > u u~ g' --explain --set "
                    "fixed_ren_scale=T --set scale";
  cr_expect(fabs(table_number(output_of("%s=500", job), "alpha_s", 0) - 0.0942) < 0.0012);
  cr_expect(fabs(table_number(output_of("%s=10", job), "alpha_s", 0) - 0.1781) < 0.0004);
}

static double dot(const double *a, const double *b) {
  return a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
}

// Two gluons at threshold make the tops in a singlet, whose leptons have the mean cosine 1/3. A W
// gives a lepton in one of nine cases, and half of a peak lies within half a width.
Test(run_cards, madspin_keeps_the_production_and_its_spins, .disabled = SANITIZED) {
  enum { COUNT = 6000 };
  const char *job = "generate --process gg_tt --energy 356 --seed 1 --cuts ptl=500,htjmax=1";
  const double whole = table_number(output_of("%s --events %d", job, COUNT), "CrossSection", 0);
  const char *report = output_of("printf 'define ell- = e- mu-\\ndecay t > w+ b, w+ > e+ "
                                 "ve\\ndecay t~ > w- b~, w- > ell- vl~\\nlaunch\\n' > card "
                                 "&& %s --events %d --madspin-card card",
                                 job, COUNT);
  cr_expect(fabs(table_number(report, "CrossSection", 0) / whole * 81 / 2 - 1) < 0.002, "%s",
            report);
  double cosines = 0;
  int muons = 0, central = 0;
  for (lhe_file file = open_lhe("events.lhe"); next_event(&file);) {
    const lhe_particle *top = file.particles + 2, *w = top + 2, *a = top + 6, *b = top + 8;
    const double ea = dot(top->p, a->p) / top->mass, eb = dot(top->p, b->p) / top->mass;
    cosines += 1 - dot(a->p, b->p) / (ea * eb);
    muons += b->id == 13;
    central += w->id == 24 && a->id == -11 && fabs(w->mass - 80.419) < 2.0476 / 2;
  }
  cr_expect(fabs(cosines / COUNT - 0.3) < 0.05 && fabs(2.0 * muons / COUNT - 1) < 0.05 &&
                fabs(2.0 * central / COUNT - 1.02) < 0.05,
            "%g %d %d", cosines / COUNT, muons, central);
}

// The Z's width is the sum of its channels, of which the electron has 3.43%.
Test(run_cards, madspin_decays_bosons_to_anything) {
  const double whole =
      table_number(output_of("generate --process 'e+ e- > z z' --energy 300"), "CrossSection", 0);
  const double both = table_number(output_of("echo 'decay z > e+ e-' > card && generate --process "
                                             "'e+ e- > z z' --energy 300 --madspin-card card"),
                                   "CrossSection", 0);
  cr_expect(fabs(sqrt(both / whole) - 0.0343) < 0.0002);
  const char *report = output_of(
      "printf 'decay w+ > all all\\ndecay z > all all\\ndecay t > w+ b\\n' > card && generate "
      "--process 'e+ e- > w+ w- z' "
      "--add-process 'e+ e- > t t~' --model sm-ckm --madspin-card card --events 200 --seed 1");
  expect_text(report, "Decay = w+, with a branching ratio of 1.00000\n");
  int taus = 0, faults = 0;
  for (lhe_file file = open_lhe("events.lhe"); next_event(&file);) {
    faults += file.count != (file.process == 1 ? 9 : 6);
    for (int k = 0; k < file.count; k++)
      taus += file.particles[k].id == -15 && file.particles[k].mass == 1.777;
  }
  cr_expect(!faults && taus > 2);
}

Test(run_cards, merged_files_have_the_mean_cross_section) {
  for (int sums = 0; sums < 2; sums++) {
    double truth = 0, total = 0;
    for (int seed = 1; seed <= 3; seed++)
      truth +=
          seed / 6.0 *
          table_number(
              output_of(
                  "generate --cards job --set event_norm=%s --seed %d --events %d --output %d.lhe",
                  sums ? "sum" : "average", seed, 100 * seed, seed),
              "CrossSection", 0);
    const char *report = output_of("generate --merge 1.lhe 2.lhe --output two.lhe > log && echo && "
                                   "sed -i 's/$/ /' 3.lhe && generate --merge two.lhe 3.lhe");
    lhe_file file = open_lhe("events.lhe");
    int count = 0;
    for (; next_event(&file); count++)
      total += file.weight;
    cr_expect(count == 600 && file.process_count == 2 && fabs(file.sigma / truth - 1) < 1e-6 &&
              fabs(total / (sums ? 1 : 600) / truth - 1) < 1e-6 &&
              fabs(table_number(report, "CrossSection", 0) / truth - 1) < 1e-6);
  }
  expect_refusal("generate --merge two.lhe 3.lhe 2.lhe", "two.lhe and 2.lhe both have the seed 2");
  expect_refusal("generate --cards job --energy 501 --output 4.lhe; generate --merge 1.lhe 4.lhe",
                 "4.lhe, line 6: this is another job: it has 'energy 501'");
  expect_refusal("head -n -3 3.lhe > 4.lhe; generate --merge 1.lhe 4.lhe --output 5.lhe",
                 "cut short");
  expect_refusal("generate --merge 1.lhe job/a_run_card.dat", "a_run_card.dat, line 1");
  expect_refusal("generate --merge 1.lhe 2.lhe --output 1.lhe", "is the output too");
  expect_refusal("generate --merge 1.lhe --events 5", "--events cannot be used with --merge");
  output_of("! test -e 5.lhe");
}
