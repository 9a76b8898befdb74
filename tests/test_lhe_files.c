// --momenta with LHE files of the whole Standard Model. They are made from MadGraph's reference
// events, whose values are the truth.
#include "tests/support/shell.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(lhe, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define SM "\"$DATA\"/sm/"

// Adds the first event of a momenta file to `events`, and its value to `truth`. Each row is a PDG
// code, a status, a mother, and the particle's place in that file, or 0.
static void add_event(const char *path, const char *rows) {
  output_of("grep -v -m 1 '#' %s | awk -v rows='%s' '{n = split(rows, row, \",\");"
            "print \"<event>\\n\" n, 1, 1, 91, 0.0075, $(NF - 1);"
            "for (k = 1; k <= n; k++) {split(row[k], r, \" \"); e = 4 * r[4] - 3;"
            "print r[1], r[2], r[3], 0, 0, 0, (r[4] ? $(e + 1) \" \" $(e + 2) \" \" $(e + 3) \" \" "
            "$e : \"0 0 0 0\"), 0, 0, 9} print \"</event>\"; print $NF >> \"truth\"}' >> events",
            path, rows);
}

// Moves `events` into `file`, below that card or none.
static void close_file(const char *card) {
  output_of("{ echo '<LesHouchesEvents>'; %s%s%s cat events; echo '</LesHouchesEvents>'; } > file;"
            "mv truth expected; rm events",
            card ? "echo '<header>\n<slha>'; cat " : "", card ? card : "",
            card ? "; echo '</slha>\n</header>';" : "");
}

// Returns what the command wrote on standard error.
static const char *expect_truth(const char *command) {
  const outcome *result = run("%s > values && paste expected values | awk 'NF < 2 || "
                              "!(($1 / $2 - 1)^2 < 1e-18) {print; bad = 1} END {exit bad}'",
                              command);
  cr_expect(result->status == 0, "%s: %s%s", command, result->out, result->err);
  return result->err;
}

Test(lhe, mixed_processes_in_any_order) {
  add_event(SM "ee_ww.txt", "11 -1 0 2, -11 -1 0 1, -24 1 1 4, 24 1 1 3");
  add_event(SM "ee_zh.txt", "-11 -1 0 1, 11 -1 0 2, 25 1 1 4, 23 1 1 3");
  add_event(SM "ee_tata.txt", "-11 -1 0 1, 11 -1 0 2, 23 2 1 0, -15 1 3 3, 15 1 3 4");
  add_event(SM "uux_aag.txt", "2 -1 0 1, -2 -1 0 2, 22 1 1 3, 21 1 1 5, 22 1 1 4");
  add_event(SM "uux_evmuv.txt", "2 -1 0 1, -2 -1 0 2, 13 1 8 5, 24 2 1 0, -11 1 4 3, -14 1 8 6,"
                                "12 1 4 4, -24 2 1 0");
  add_event(SM "ee_ww.txt", "-11 -1 0 1, 11 -1 0 2, 24 1 1 3, -24 1 1 4");
  close_file(SM "sm.dat");
  cr_expect_str_eq(expect_truth("check --momenta file"), "");
  expect_text(output_of("check -v --momenta file"), " # e- e+ > z h\n");
}

#define US_EVG "2 -1 0 1, -3 -1 0 2, 24 2 1 0, -11 1 3 3, 12 1 3 4, 21 1 1 5"
#define BG_EEBG "5 -1 0 1, 21 -1 0 2, -11 1 1 3, 11 1 1 4, 5 1 1 5, 21 1 1 6"

Test(lhe, the_header_gives_mixing_masses_and_couplings) {
  add_event(SM "usx_evg.txt", US_EVG);
  close_file(SM "sm-ckm.dat");
  expect_text(expect_truth("cat file | check --momenta -"), "from standard input: lamWS=0.2253");
  expect_truth("check --momenta file --process 'u s~ > e+ ve g'");
  expect_refusal("check --momenta file --param-card " SM "sm.dat", "CKM");
  expect_truth("sed /WS/d file | check --momenta - --model sm-ckm");
  expect_refusal("sed /AWS/d file | check --momenta -", "WOLFENSTEIN 2 (AWS)");
  expect_text(expect_truth("sed /WW/d file | check --momenta -"), "DECAY 24 (WW) is missing");

  add_event(SM "gg_tth.card2.txt", "21 -1 0 1, 21 -1 0 2, 6 1 1 3, -6 1 1 4, 25 1 1 5");
  close_file(SM "card2.dat");
  expect_text(expect_truth("check --momenta file"), "MH=130 ymt=163");
}

Test(lhe, a_massless_b) {
  add_event(SM "bg_eebg.txt", BG_EEBG);
  close_file(SM "sm-no_b_mass.dat");
  cr_expect_str_eq(expect_truth("check --momenta file"), "check: from file: MB=0\n");
  add_event(SM "bg_eebg.txt", BG_EEBG);
  close_file(NULL);
  cr_expect_str_eq(expect_truth("check --momenta file --model sm-no_b_mass"), "");
  expect_text(run("check --momenta file")->err, "massless, as the model sm-no_b_mass has");
  expect_text(run("check --momenta " SM "bg_eebg.txt")->err, "as in the model sm-no_b_mass");
}

// u u~ > d d~ through a photon and Z in the s-channel, and a W in the t-channel.
static double electroweak_quarks(double s, double t) {
  const double mz = 91.188, e2 = 4 * M_PI / 132.507, u = -s - t;
  const double sin2 = 0.5 - sqrt(0.25 - e2 / (4 * M_SQRT2 * 1.16639e-5 * mz * mz));
  const double mw = mz * sqrt(1 - sin2);
  double sum = 0;
  for (int k = 0; k < 4; k++) {
    const double up = 0.5 * (k > 1) - 2 * sin2 / 3, down = -0.5 * (k % 2) + sin2 / 3;
    const double complex neutral =
        -2 * e2 / (9 * s) +
        e2 * up * down / (sin2 * (1 - sin2) * (s - mz * mz + I * mz * 2.441404));
    const double complex charged = k == 3 ? e2 / (2 * sin2 * (t - mw * mw + I * mw * 2.0476)) : 0;
    sum +=
        (k / 2 == k % 2 ? u * u : t * t) *
        creal(neutral * conj(neutral) + charged * conj(charged) + neutral * conj(charged) * 2 / 3);
  }
  return sum;
}

Test(lhe, a_resonance_raises_the_order) {
  const double s = 91.188 * 91.188, t = -0.2 * s, u = -s - t;
  const double strong = pow(4 * M_PI * 0.118, 2) * 4 / 9 * (t * t + u * u) / (s * s);
  const char *momenta = "45.594 0 0 45.594 45.594 0 0 -45.594 "
                        "45.594 36.4752 0 27.3564 45.594 -36.4752 0 -27.3564 0.118";
  output_of("echo %s %.17g > weak; echo %s %.17g > strong", momenta, electroweak_quarks(s, t),
            momenta, strong);
  add_event("weak", "2 -1 0 1, -2 -1 0 2, 23 2 1 0, 23 2 3 0, 1 1 4 3, -1 1 4 4");
  add_event("strong", "2 -1 0 1, -2 -1 0 2, 1 1 1 3, -1 1 1 4");
  add_event("strong", "2 -1 0 1, -2 -1 0 2, 21 2 1 0, 1 1 3 3, -1 1 3 4");
  add_event("strong", "2 -1 0 1, -2 -1 0 2, 32 2 1 0, 1 1 3 3, -1 1 3 4");
  close_file(NULL);
  const char *notes = expect_truth("check --momenta file");
  expect_text(notes, "line 2: for their resonances, events like this are taken as u u~ > d d~ Q");
  expect_text(notes, "PDG code 32");
}

Test(lhe, resonances_tell_identical_particles_apart) {
#define CHAIN "check --process 'u u~ > z z, z > e+ e-' --momenta "
  add_event(SM "uux_zz_eeee.txt",
            "2 -1 0 1, -2 -1 0 2, 23 2 1 0, 23 2 1 0, -11 1 3 3, 11 1 4 6, 11 1 3 4, -11 1 4 5");
  close_file(NULL);
  expect_truth(CHAIN "file");
  expect_refusal("sed 's/^23 2/23 3/' file | " CHAIN "-", "the event is 'u u~ > e- e- e+ e+', not");
}

// The truth here is the same chain's value for momenta in its own order.
Test(lhe, a_large_event_is_the_chain_that_it_names) {
  output_of("check 1 1 1 --dump-momenta dump --process 'e+ e- > t t~ h h, (t > b w+, w+ > e+ ve), "
            "(t~ > b~ w-, w- > d u~), (h > w+ w-, w+ > e+ ve, w- > mu- vm~), "
            "(h > z z, z > b b~, z > mu+ mu-)'");
  expect_text(output_of("check --validate dump --tolerance 0"),
              "PASS: 1 events of e+ e- > t t~ h h, (");
  add_event("dump", "11 -1 0 2, -11 -1 0 1, 25 2 1 0, 25 2 1 0, -6 2 1 0, 6 2 1 0, 23 2 3 0,"
                    "23 2 3 0, -24 2 4 0, 24 2 4 0, -24 2 5 0, 24 2 6 0, 13 1 7 16, -13 1 7 15,"
                    "-5 1 8 14, 5 1 8 13, -14 1 9 12, 13 1 9 11, 12 1 12 5, -11 1 10 9, -2 1 11 8,"
                    "1 1 11 7, -5 1 5 6, 12 1 10 10, -11 1 12 4, 5 1 6 3");
  close_file(NULL);
  expect_text(expect_truth("check --momenta file"), "are taken as e- e+ > t t~ h h, (t > b w+");
  expect_refusal("sed 's/^\\([-0-9]*\\) 2 /\\1 3 /' file | check --momenta -", "8 particles");
}

// u d~ > w+ is g^2 MW^2 / 12 = sqrt 2 G_F MW^4 / 3.
Test(lhe, a_lone_boson) {
  const double mw = 80.419002445756163;
  output_of("echo %.17g 0 0 %.17g %.17g 0 0 -%.17g %.17g 0 0 0 0.118 %.17g > w", mw / 2, mw / 2,
            mw / 2, mw / 2, mw, M_SQRT2 * 1.16639e-5 * pow(mw, 4) / 3);
  expect_text(output_of("check --process 'u d~ > w+' --validate w --tolerance 1e-9"), "PASS");
  add_event("w", "2 -1 0 1, -1 -1 0 2, 24 1 1 3");
  close_file(NULL);
  expect_truth("check --momenta file");
}

Test(lhe, each_wrong_mass_gets_one_warning) {
  for (int k = 0; k < 2; k++)
    add_event(SM "ee_ww.txt", "-11 -1 0 1, 11 -1 0 2, 23 1 1 3, 25 1 1 4");
  close_file(NULL);
  cr_expect_str_eq(output_of("check --momenta file 2>&1 > values | cut -d: -f4,5 | cut -d. -f1-4"),
                   " the z has a mass of 80.419 GeV, but 91.188 is used: it is off shell, or the "
                   "file was made with another mass. Later events are not checked for that\n"
                   " the h has a mass of 80.419 GeV, but 125 is used: it is off shell, or the file "
                   "was made with another mass. Later events are not checked for that.\n");
}

Test(lhe, refusals_give_the_true_reason) {
  const char *cases[][2] = {
      {"21 -1 0 1, 21 -1 0 2, 25 2 1 0, 5 1 3 3, -5 1 3 4",
       "the event has 'g g > h': it has no tree"},
      {"2 -1 0 1, -2 -1 0 2, 23 2 1 0, 21 1 3 3, 21 1 3 4",
       "the event has 'z > g g': it has no tree"},
      {"2 -1 0 1, -1 -1 0 2, -15 2 1 0, -16 1 3 3, 24 1 3 4", "a tau decays"},
      {"2 -1 0 1, -2 -1 0 2, 23 2 3 0, 1 1 3 3, -1 1 3 4", "lead in a circle"},
      {"2 -1 0 1, -2 -1 0 2, 1 1 9 3, -1 1 1 4", "particle 3 lead past its end"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    add_event(SM "ee_ww.txt", cases[k][0]);
    close_file(NULL);
    expect_refusal("check --momenta file", cases[k][1]);
  }
  const outcome *result =
      run("(echo '# process: u s~ > e+ ve'; grep -v '#' " SM "ee_ww.txt) | check --momenta -");
  expect_text(result->err, "line 1: process 'u s~ > e+ ve'");
}
