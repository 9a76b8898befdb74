// `generate` as a user runs it: its numbers, its events and its refusals.
#include "tests/support/generation.h"
#include "tests/support/lhe.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(generate, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define JETS " --cuts ptj=20,etaj=5,drjj=0.4"

// From a separate integration of MadGraph's Fortran.
Test(generate, cross_sections, .disabled = SANITIZED) {
  expect_cross_section("", 2e-4, 0.04722784, 0);
  expect_cross_section("--process gg_tt", 2e-4, 6.860366, 0);
  expect_cross_section("--process gg_ttg" JETS, 0.003, 54.708, 0.044);
  expect_text(output_of("generate --process gg_tt --alphas 0.13 --scale 50" JETS),
              "Cuts = ptj=20,etaj=5,drjj=0.4\nScale = 50 GeV (only recorded in the "
              "events)\nalpha_s = 0.13 (fixed)\n");
  cr_expect_str_eq(output_of("ls"), "");
}

Test(generate, cross_sections_are_those_of_flat_rambo, .disabled = SANITIZED) {
  const char *cases[] = {"--process 'u d~ > e+ ve g' --energy 130 --cuts ptj=10,ptl=5,drjl=1",
                         "--process 'b g > b g' --energy 40 --cuts ptj=8"};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const char *table = output_of("check -p 512 256 4 %s", cases[k]);
    expect_cross_section(cases[k], 0.003, table_number(table, "CrossSection", 0),
                         table_number(table, "CrossSection", 1));
  }
}

Test(generate, events_pass_their_cuts_and_have_the_cross_section_as_mean_weight) {
  const char *report =
      output_of("generate --process gg_ttg --cuts ptj=30,etaj=2 --events 4001 --seed 1");
  const double sigma = table_number(report, "CrossSection", 0),
               excess = table_number(report, "OverweightExcess", 0);
  lhe_file file = open_lhe("events.lhe");
  cr_expect(file.beams[0] == 21 && file.energies[1] == 750 && file.strategy == -4 &&
            fabs(file.sigma / sigma - 1) < 1e-6);
  int count = 0, failing = 0, near = 0,
      far = 0; // the gluon shares a tag with the nearer top, or the other
  double sum = 0, least = INFINITY, greatest = 0;
  for (const lhe_particle *top = file.particles + 2, *gluon = top + 2; next_event(&file); count++) {
    sum += file.weight;
    least = fmin(least, file.weight);
    greatest = fmax(greatest, file.weight);
    const double half_ht = (hypot(173, pt_of(top)) + hypot(173, pt_of(top + 1)) + pt_of(gluon)) / 2;
    failing += pt_of(gluon) < 30 || fabs(eta_of(gluon)) > 2 || file.alpha_s != 0.118 ||
               fabs(file.scale / half_ht - 1) > 1e-9;
    const bool near_top = mass_of(top, gluon) < mass_of(top + 1, gluon);
    near += near_top ? top->tags[0] == gluon->tags[1] : top[1].tags[1] == gluon->tags[0];
    far += near_top ? top[1].tags[1] == gluon->tags[0] : top->tags[0] == gluon->tags[1];
  }
  cr_expect(count == 4001 && !failing && fabs(sum / count / file.sigma - 1) < 1e-9);
  cr_expect(greatest == file.greatest_weight && greatest > least && excess > 0 && excess < 1 &&
            1 - least * count / sum < 0.01);
  cr_expect(near > 3 * far && far > 0, "%d, %d", near, far);
}

// At the Z peak the amplitudes go as the couplings sin^2 - 1/2 and sin^2, and as (1 +- cos)^2.
Test(generate, helicities_and_angles_at_the_z_peak) {
  const double sin2 = 0.22224648578577766, left = pow(sin2 - 0.5, 2), right = sin2 * sin2;
  for (int weighted = 0; weighted < 2; weighted++) {
    output_of("generate --energy 91.188 --events 20000 --seed 2 %s", weighted ? "--weighted" : "");
    double total = 0, lefts = 0, both = 0, cosines = 0, last = 0;
    int faults = 0, changes = 0;
    lhe_file file = open_lhe("events.lhe");
    for (const lhe_particle *p = file.particles; next_event(&file);) {
      faults += p[0].helicity == p[1].helicity || p[3].helicity == p[4].helicity || p[2].id != 23 ||
                p[4].mothers[1] != 3;
      changes += file.weight != last;
      last = file.weight;
      total += file.weight;
      lefts += file.weight * (p[1].helicity < 0);
      both += file.weight * (p[1].helicity < 0 && p[4].helicity < 0);
      cosines += file.weight * (p[1].helicity < 0 && p[4].helicity < 0) * -p[4].p[3] / p[4].p[0];
    }
    cr_expect(!faults && (changes > 15000) == weighted &&
              fabs(total / 20000 / file.sigma - 1) < 1e-9);
    cr_expect(fabs(lefts / total - left / (left + right)) < 0.015 &&
              fabs(cosines / both - 0.5) < 0.02);
  }
}

Test(generate, subprocesses_are_chosen_by_their_share_and_flows_at_leading_colour) {
  const double ups =
      2 * table_number(output_of("generate --process 'e+ e- > u u~'"), "CrossSection", 0);
  output_of("generate --process 'e+ e- > j j' --events 10000 --seed 1");
  lhe_file file = open_lhe("events.lhe");
  int counts[5] = {0}, singlets = 0;
  while (next_event(&file))
    counts[abs(file.particles[2].id) % 5]++;
  for (int flavour = 1; flavour <= 4; flavour++)
    cr_expect(fabs(counts[flavour] / 5000.0 - fabs(flavour % 2 - ups / file.sigma)) < 0.035);
  output_of("generate --process uux_tt --events 300 --seed 1");
  for (file = open_lhe("events.lhe"); next_event(&file);)
    singlets += file.particles[0].tags[0] != file.particles[2].tags[0];
  cr_expect(singlets == 0);
}

Test(generate, events_depend_on_the_seed_alone) {
  const char *job = "generate --process gg_tt --events 5000 --output - 2>/dev/null",
             *body = "| sed '1,/<init>/d'";
  output_of("%s --backend simd %s > first && test -s first", job, body);
  const char *others[] = {"--grid grid", "--grid grid --layout aos --batch 256",
#ifdef QV_HAVE_OPENMP
                          "--threads 2", "--threads 7"
#endif
  };
  for (int k = 0; k < QV_COUNT(others); k++)
    output_of("%s %s %s | cmp - first", job, others[k], body);
  cr_expect_str_eq(
      output_of("%s --seed 20200806 | cat - first | grep '^   6  1' | sort | uniq -d", job), "");
  expect_text(run("generate --events 1")->err, "without --seed, every run repeats the same events");
}

Test(generate, the_header_keeps_the_command_as_text_and_the_card) {
  output_of("cp \"$DATA/card2.dat\" '<init>&]]>--\xff\x01' && generate --process gg_tt --events 1 "
            "--seed 77 --param-card ./'<'* 2>&1");
  expect_text(output_of("python3 -c 'import xml.etree.ElementTree as T; "
                        "print(ascii(T.parse(\"events.lhe\").find(\"header/quiver\").text))'"),
              "<init>&]]>--\\xff\\ufffd");
  expect_text(output_of("cat events.lhe"), "\nseed 77\n");
  const outcome *reread = run("check --momenta events.lhe --param-card events.lhe");
  cr_expect(reread->status == 0 && strstr(reread->err, "MT=172.5") &&
            !strstr(reread->err, "warning"));
  output_of("generate --events 0 --seed 1");
  lhe_file file = open_lhe("events.lhe");
  cr_expect(!next_event(&file) && file.sigma > 0);
#ifdef QV_HAVE_ZLIB
  output_of("generate --events 700 --seed 1 && generate --events 700 --seed 1 --output e.gz && sed "
            "1,4d events.lhe > body && gzip -dc e.gz | sed 1,4d | cmp - body");
#endif
}

// The pole alone gives 8 pi alpha_s^2 / (9 |t|), at the least |t| that the cut allows.
Test(generate, a_pole_is_followed_to_the_finest_cuts) {
  const double pole = 8 * M_PI * 0.118 * 0.118 / 9 * 3.893793721e8;
  expect_cross_section("--process 'u d > u d' --cuts etaj=13", 0.003,
                       pole * exp(26) / (1500 * 1500), 0);
  expect_cross_section("--process 'u d > u d' --cuts ptj=0.002", 0.003, pole / (0.002 * 0.002), 0);
}

Test(generate, bad_input_is_refused_with_its_cause) {
  const char *cases[][2] = {
      {"--process gg_ttgg", "diverges: it needs cuts on ptj and drjj"},
      {"--process 'g g > t t~ j j' --cuts ptj=20", "needs cuts on drjj"},
      {"--process 'e- mu- > e- mu-' --cuts ptl=1e-5", "too fine"},
      {"--process 'u d > u d' --cuts etaj=15", "too fine"},
      {"foo", "'foo' stands without a flag"},
      {"--process 'p p > t t~'", "needs a pdf"},
      {"--process 'e+ e- > z'", "has one final particle"},
      {"--process 'e+ e- > l+ l-'", "e+ e- > e+ e- diverges"},
      {"--add-process 'e+ e- > u u~' --add-process 'e+ e- > j j'", "would count twice"},
      {"--process gg_tt --add-process uux_tt", "different beams"},
      {"--process 'g g > t t~ @'", "needs a process number"},
      {"--process gg_ttgg --explain", "diverges"},
      {"--process 'p p > t t~ QCD=2'", "Add QED=0"},
      {"--process 'l+ l- > t t~'", "one kind of lepton"},
      {"--process 'p p > h j'", "no tree diagram"},
      {"--process 'p p > e+ e+'", "does not conserve"},
      {"--process gg_ttg --cuts ptj=2000", "no event can pass"},
      {"--process gg_tt --energy 300", "threshold"},
      {"--cuts drll=0.4,etal=1e-9", "the cuts leave too little"},
      {"--pdf absent", "pdf"},
      {"--scale hat", "neither ht/2 nor"},
      {"--accuracy 0", "--accuracy"},
      {"--events 1.5", "--events"},
      {"--events 99999999999", "limit"},
      {"--output a.lhe", "--output needs --events"},
      {"1000", "try --events"},
      {"--tune", "is a flag of check"},
      {"--events 1 --output absent/a.lhe", "cannot write absent/a.lhe"},
      {"--events 1 --output .", "cannot write ."},
      {"--events 1 --output a --grid a", "the same file"},
      {"--grid absent/grid", "cannot write absent/grid"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    char command[256];
    snprintf(command, sizeof command, "generate %s", cases[k][0]);
    expect_refusal(command, cases[k][1]);
  }
  expect_refusal("check --events 5", "is a flag of generate");
  cr_expect_str_eq(output_of("ls"), "");
  cr_expect(strstr(output_of("generate --help"), "--resume") &&
            !strstr(output_of("check --help"), "--resume"));
}
