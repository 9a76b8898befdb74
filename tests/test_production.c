// Matching, variations and the tarball, with LHAPDF and Pythia.
#include "core/status.h"
#include "tests/support/generation.h"
#include "tests/support/lhe.h"
#include "tests/support/shell.h"

#include <stdlib.h>

static void start(void) {
  enter_scratch_folder();
  setenv("LHAPDF_DATA_PATH", QV_HEP "/sets:.", 1);
  setenv("PYTHIA8DATA", QV_HEP "/share/Pythia8/xmldoc", 1);
}

TestSuite(production, .init = start, .fini = leave_scratch_folder);

#define READ QV_HEP "/bin/python \"$DATA/../hep/read_events.py\""
#define Z_JETS "generate --cards \"$DATA/cards\""
#define MATCHED " --model sm-no_b_mass --energy 13000 --pdf nn23lo1 --set ickkw=1"

// From MadEvent 3.5.7 with 30,000 events, changed as docs/matching.md says.
Test(production, matched_cross_sections_are_madevent_s, .disabled = SANITIZED) {
  const struct {
    const char *arguments;
    double sigma;
  } cases[] = {{"'p p > t t~' --set xqcut=20", 504.6},
               {"'p p > t t~ j' --set xqcut=20 --cuts etaj=5", 859.3},
               {"'p p > e+ e-' --set xqcut=10 --cuts mmll=50", 1558.8},
               {"'p p > e+ e- j' --set xqcut=10 --cuts etaj=5,mmll=50", 1342.4},
               {"'p p > e+ e- j j' --set xqcut=10 --cuts etaj=5,mmll=50", 1111.9},
               {"'p p > e+ e- j' --set xqcut=10 --cuts etaj=5,mmll=50 --set pdfwgt=F", 1174.5},
               {"'p p > e+ e- j j' --set xqcut=10 --cuts etaj=5,mmll=50 --set pdfwgt=F", 858.0}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const double sigma = table_number(
        output_of("generate" MATCHED " --process %s", cases[k].arguments), "CrossSection", 0);
    cr_expect(fabs(sigma / cases[k].sigma - 1) < 0.02, "%s: %g", cases[k].arguments, sigma);
  }
}

// A gluon comes from a beam at its pT, and the Z is made at its transverse mass.
Test(production, one_jet_has_the_scales_of_its_only_history) {
  output_of("generate" MATCHED " --process 'u u~ > z g' --set xqcut=15 --events 300 --seed 1");
  int faults = 0;
  for (lhe_file file = open_lhe("events.lhe"); next_event(&file);) {
    const double pt = pt_of(file.particles + 3);
    faults += pt < 15 || fabs(file.scale / hypot(pt, 91.188) - 1) > 1e-6 ||
              fabs(file.cluster_scales[3] / pt - 1) > 2e-6 || file.cluster_scales[2] != 13000;
  }
  cr_expect(!faults);
}

Test(production, each_simple_scale_is_its_formula) {
  const char *choices[] = {"1 --set scalefact=2", "2", "3", "4",
                           "3 --set fixed_fac_scale=T --set dsqrt_q2fact2=200"};
  for (int k = 0; k < QV_COUNT(choices); k++) {
    output_of("generate --process gg_tt --energy 13000 --pdf 247000 --events 20 --seed 1 --set "
              "dynamical_scale_choice=%s",
              choices[k]);
    int faults = 0;
    for (lhe_file file = open_lhe("events.lhe"); next_event(&file);) {
      const lhe_particle *top = file.particles + 2;
      const double mass = mass_of(top, top + 1), pt = pt_of(top), mt = hypot(173, pt);
      const double truths[] = {2 * mass * pt / sqrt(mass * mass / 4 - 173 * 173), 2 * mt, mt, mass,
                               200};
      faults += fabs(file.scale / truths[k] - 1) > 1e-8;
    }
    cr_expect(!faults, "%s", choices[k]);
  }
}

// Its second member has densities that rise with the scale, and a weaker coupling.
static void make_error_set(void) {
  output_of("set=" QV_HEP "/sets/NNPDF23_lo_as_0130_qed; mkdir mine; "
            "sed 's/^SetIndex.*/SetIndex: 900000/; s/NumMembers: 1/NumMembers: 2/; /^ErrorType/d' "
            "$set/*.info > mine/mine.info; "
            "echo 'ErrorType: replicas' >> mine/mine.info; cp $set/*0000.dat mine/mine_0000.dat; "
            "awk 'NR == 2 {print \"AlphaS_Qs: [1, 10, 100, 10000]\\nAlphaS_Vals: [0.3, 0.16, 0.11, "
            "0.07]\"} "
            "NF == 14 && $1 ~ /e/ {for (k = 1; k <= NF; k++) $k *= 1 + NR %% 50 / 200} 1' "
            "$set/*0000.dat > mine/mine_0001.dat");
}

Test(production, a_variation_sums_to_a_direct_run, .disabled = SANITIZED) {
  enum { COUNT = 4000 };
  const char *job = "generate --process 'p p > e+ e- j j' --energy 13000 --set ickkw=1 --set "
                    "xqcut=15 --cuts mmll=60 --seed 1";
  const struct {
    int id;
    const char *flags;
  } cases[] = {{1001, "--pdf mine"},
               {1021, "--pdf mine --set scalefact=2"},
               {1041, "--pdf mine --set scalefact=0.5"},
               {1005, "--pdf mine --scale 'sqrt(s)'"},
               {1049, "--pdf mine/1"}};
  make_error_set();
  const double sigma = table_number(
      output_of("%s --pdf mine --set use_syst=T --events %d", job, COUNT), "CrossSection", 0);
  double sums[MOST_WEIGHTS] = {0};
  for (lhe_file file = open_lhe("events.lhe"); next_event(&file);)
    for (int k = 0; k < 49; k++)
      sums[k] += file.weights[k] / COUNT / sigma;
  const double nominal = table_number(output_of("%s --pdf mine", job), "CrossSection", 0);
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const double direct =
        table_number(output_of("%s %s", job, cases[k].flags), "CrossSection", 0) / nominal;
    cr_expect(fabs(sums[cases[k].id - 1001] / direct - 1) < 0.015 &&
                  (k == 0 || fabs(direct - 1) > 0.02),
              "%d: %g, not %g", cases[k].id, sums[cases[k].id - 1001], direct);
  }
  const char *header = output_of("sed '/<init>/q' events.lhe");
  expect_text(header,
              "\n<weight id=\"1006\" MUR=\"2.0\" MUF=\"1.0\" PDF=\"900000\"> MUR=2.0 </weight>\n");
  expect_text(header, "\n<weightgroup name=\"mine\" combine=\"replicas\">\n");
  expect_text(header, "\n<weight id=\"1049\" MUR=\"1.0\" MUF=\"1.0\" PDF=\"900001\"> PDF=900000 "
                      "MemberID=1 </weight>\n");
}

Test(production, real_readers_take_the_weights) {
  output_of(Z_JETS " --seed 1 --events 60 --weight-labels atlas --pdf-weights 247000");
  expect_text(output_of("cat events.lhe"), "\">MUR2.0_MUF0.5_PDF247000</weight>");
  const char *readers[] = {"pylhe", "hepmc3", "pythia"};
  for (int r = 0; r < QV_COUNT(readers); r++) {
    const char *found = output_of(
        READ " %s events.lhe > log 2>&1 && ! grep 'Error in' log && grep -B 1 '^[A-Za-z]* = ' log",
        readers[r]);
    cr_expect(table_number(found, "Events", 0) == 60 && table_number(found, "Variations", 0) == 48,
              "%s", found);
  }
}

Test(production, an_empty_process_is_left_out_and_a_missing_set_is_named, .disabled = SANITIZED) {
  expect_text(output_of(Z_JETS " --set htjmin=100 --events 20 --seed 1 --grid grid 2>&1"),
              "no trial of p p > l+ l- / h passes");
  lhe_file file = open_lhe("events.lhe");
  while (next_event(&file))
    continue;
  cr_expect(file.process_count == 2 && file.processes[0].number == 1);
  output_of(Z_JETS
            " --set htjmin=100 --events 20 --seed 1 --grid grid --frozen --output b.lhe 2>&1 && "
            "sed 1,4d events.lhe > first && sed 1,4d b.lhe | cmp - first");
  expect_refusal(Z_JETS " --set pdlabel=lhapdf --set 'lhaid=$DEFAULT_PDF_SETS'",
                 "NNPDF31_nnlo_as_0118_mc_hessian_pdfas is not installed. 'lhapdf install SET'");
}

Test(production, keys_that_others_override_get_a_warning) {
  const char *report = output_of(Z_JETS " --process 'u u~ > z g' --set ptj=20 --cuts drjl=1 --set "
                                        "lhaid=260000 --set lpp2=-1 --explain 2>&1");
  expect_text(report, "warning: lhaid is not used: pdlabel is not lhapdf; ptj is not used: xqcut "
                      "takes its place; drjl is not used: xqcut takes its place\n");
  expect_text(report, "Beams = p p~\n");
}

// The sanitizers' libraries cannot be moved.
Test(production, a_tarball_runs_anywhere_and_never_adapts, .disabled = SANITIZED) {
  output_of("cp -r \"$DATA/cards\" . && generate --cards cards --set xqcut=12 --events 1000 --pack "
            "job.tar.xz && "
            "generate --cards cards --set xqcut=12 --events 77 --seed 5 && rm -r cards && mkdir "
            "'far away' && "
            "tar -C 'far away' -xf job.tar.xz");
  output_of("! grep -r -F -e \"$PWD\" -e " QV_PROGRAMS " -e " QV_HEP " 'far away'");
  const char *report = output_of("cd 'far away' && SLURM_NTASKS=4 ./runcmsgrid.sh 77 5 1 a b c");
  expect_text(report, "adapting 0.00");
  output_of(
      "sed 1,4d events.lhe > first && sed 1,4d far*/cmsgrid_final.lhe | cmp - first && "
      "python3 -c 'import xml.etree.ElementTree as T; T.parse(\"far away/cmsgrid_final.lhe\")'");
  expect_refusal("cd far*; LHAPDF_DATA_PATH= ./runcmsgrid.sh 77 5 1", "is not installed");
  expect_refusal("cd far*; rm grid; ./runcmsgrid.sh 77 5 1", "needs a grid");
  output_of("! test -e far*/cmsgrid_final.lhe");
}
