// What was written against release 0.2.0, or stored by it, still works. Its header is the one that
// this file is compiled with.
#include "tests/data/release-0.2.0/quiver.h"
#include "tests/support/shell.h"

#include <math.h>
#include <string.h>

TestSuite(release, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define OLD "\"$DATA\"/release-0.2.0/"
#define BENCH "python3 -B \"$DATA\"/../../bench/"

// A struct that has grown since is followed here by bytes that must be neither read nor written.
Test(release, a_program_with_its_header) {
  struct {
    qv_parameters parameters;
    qv_engine_options options;
    const char *beyond;
  } old = {.options = {sizeof old.options, "scalar", NULL, 0, 0}, .beyond = "not a precision"};
  qv_init_parameters(&old.parameters, sizeof old.parameters);
  qv_engine *engine = NULL;
  qv_error error;
  cr_assert(qv_read_card(QV_DATA "/card2.dat", "gg_tt", &old.parameters, &error) == QV_OK);
  cr_assert(qv_open("gg_tt", &old.parameters, &old.options, &engine, &error) == QV_OK, "%s",
            error.message);
  cr_expect(qv_particle_count(engine) == 4 && qv_helicity_count(engine) == 16 &&
            qv_flow_count(engine) == 2 && strcmp(qv_version(), "0.2.0") > 0);

  // At right angles, the closed formula is g^4 (7/24) (1/2 + rho - rho^2), with rho = 4 m^2 / s.
  const double p = sqrt(500 * 500 - 172.5 * 172.5), rho = 172.5 * 172.5 / (500 * 500), random = 0.3;
  const double momenta[16] = {500, 0, 0, 500, 500, 0, 0, -500, 500, p, 0, 0, 500, -p, 0, 0};
  const double truth = pow(4 * M_PI * 0.118, 2) * 7 / 24 * (0.5 + rho - rho * rho);
  double values[2], flows[2];
  int codes[4], helicities[4], tags[8], helicity = 0, flow = 0;
  const qv_details details = {sizeof details, NULL, flows, &random, &random, &helicity, &flow};
  cr_expect(qv_evaluate(engine, 1, momenta, NULL, values, &error) == QV_OK &&
            qv_evaluate_details(engine, 1, momenta, NULL, values + 1, &details, &error) == QV_OK);
  cr_expect(fabs(values[0] / truth - 1) < 1e-12 && fabs(values[1] / truth - 1) < 1e-12);
  qv_get_particles(engine, codes);
  cr_expect(codes[3] == -6 && qv_get_helicity(engine, helicity, helicities, &error) == QV_OK &&
            qv_get_flow(engine, flow, tags, &error) == QV_OK);
  cr_expect(qv_get_flow(engine, 3, tags, &error) == QV_BAD_INPUT);
  qv_close(engine);
}

Test(release, its_parameters_get_a_warning_for_what_they_cannot_hold) {
  struct {
    qv_parameters parameters;
    double beyond;
  } old = {.beyond = 7};
  qv_init_parameters(&old.parameters, sizeof old.parameters);
  qv_error error;
  cr_expect(qv_read_card(QV_DATA "/card2.dat", NULL, &old.parameters, &error) == QV_OK &&
            !*error.message);
  cr_expect(qv_read_card(QV_DATA "/sm/sm-ckm.dat", "udx_evgg", &old.parameters, &error) == QV_OK);
  expect_text(error.message, "WOLFENSTEIN 1 (lamWS) is not used");
  cr_expect(old.beyond == 7 && old.parameters.top_mass == 172.5 && old.parameters.z_mass == 91.188);
}

// No diagram of this process has a top propagator.
Test(release, its_grids_may_name_an_idle_top_width) {
#define TOPS "generate --process 'u d~ > e+ ve t t~' --accuracy 0.5 --grid grid"
  output_of(TOPS
            " 2>&1 && sed -i 's/^parameters MT=173 MZ/parameters MT=173 WT=1.4915 MZ/' grid && "
            "grep WT grid && " TOPS " 2>&1");
  expect_refusal("sed -i s/MZ=91/MZ=92/ grid && " TOPS, "it was made for");
}

// Each line of commands.txt ran in the release, and labels.txt has the labels that they printed.
Test(release, its_flags_work_and_print_its_labels) {
  output_of("sh -e " OLD "commands.txt > out 2> log || { cat log >&2; exit 1; }");
  cr_expect_str_eq(output_of("sh " OLD "labels.sh | LC_ALL=C comm -13 - " OLD "labels.txt"), "");
  cr_expect_str_eq(
      output_of("for program in check generate; do $program --help | grep -o -e '--[a-z-]*' "
                "| sed \"s/^/$program /\"; done | LC_ALL=C sort -u | LC_ALL=C comm -13 - " OLD
                "flags.txt"),
      "");
}

Test(release, its_momenta_results_and_records_open) {
  expect_text(output_of("check --validate " OLD "momenta.txt --tolerance 1e-11"), "PASS: 4 events");
  output_of("mkdir -p perf/data && cp " OLD
            "results.json perf/data/0-perf-test-run0.json && check -j 1");
  output_of("python3 -c \"import json, sys; old = json.load(open(sys.argv[1])); "
            "both = json.load(open('perf/data/0-perf-test-run0.json')); "
            "assert both[:-1] == old and set(old[0]) <= set(both[-1])\" " OLD "results.json");
  const char *compared =
      output_of(BENCH "compare_logs.py " OLD "record.json perf/data/0-perf-test-run0.json");
  expect_text(compared, "run0.json #2 |");
  expect_text(compared, "| ratio | 1.00 | 1.00 | ");
  expect_text(compared, "| NumThreadsPerBlock | 4 | 4 | 32 |");
}

#define OLD_JOB                                                                                    \
  "generate --process uux_eegg --cuts madgraph --backend scalar --events 2000 --seed 1"

Test(release, its_grid_is_checked_and_left_alone) {
  expect_text(output_of("cp " OLD "grid.txt grid && " OLD_JOB " --grid grid 2>&1"),
              "is a grid of version 1");
  output_of("cmp grid " OLD "grid.txt && sed 1,4d events.lhe > first && " OLD_JOB
            " && sed 1,4d events.lhe | cmp - first");
  expect_refusal(OLD_JOB " --grid grid --energy 1000", "made for 'energy 1500'");
}

// held.txt has a particle of each event that the checkpoint holds, as the release wrote it. The
// first resumed run stops at a full disk, after the migration.
Test(release, its_checkpoint_resumes_with_every_event) {
  expect_refusal("gzip -dc " OLD
                 "checkpoint.gz > events.lhe.checkpoint && ulimit -f 1000 && " OLD_JOB " --resume",
                 "which has version 1");
  const char *report = output_of(OLD_JOB " --resume --grid " OLD "grid.txt 2>&1");
  expect_text(report, "resuming from");
  cr_expect(fabs(table_number(report, "CrossSection", 0) / 0.1286351 - 1) < 0.03);
  output_of("awk '$1 == 21 && ++n %% 2 {printf \"%%s %%s %%.6f %%.6f %%s\\n\", $5, $6, $7, $9, "
            "$13}' events.lhe | "
            "head -n $(wc -l < " OLD "held.txt) | cmp - " OLD "held.txt");
  cr_expect_str_eq(output_of("grep -c '<event>' events.lhe; ls"), "2000\nevents.lhe\n");
}
