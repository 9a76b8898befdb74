// check --suite, the records of both programs, and the warning of other load.
#include "apps/cli/disturbance.h"
#include "tests/support/shell.h"

#include <math.h>

TestSuite(suite, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define QUICK "check --suite --min-time 0.02"
#define WITH_RECORD(code)                                                                          \
  "python3 -c 'from math import *; import json, socket; r = json.load(open(\"r.json\")); " code "'"

Test(suite, the_score_is_the_geometric_mean_of_five_rates, .disabled = SANITIZED) {
  const char *table = output_of(QUICK " --json-file r.json");
  const double score = table_number(table, "Score", 0);
  expect_text(table, "\ngg_ttggg  double ");
  output_of(
      WITH_RECORD(
          "s = r[\"report\"][\"wl-scores\"]; assert len(s) == 5; "
          "assert list(s.values()) == [x[\"matrix_elements_per_second\"] for x in r[\"runs\"]]; "
          "assert isclose(prod(s.values()) ** 0.2, r[\"score\"]); "
          "assert isclose(r[\"score\"], %g, rel_tol=1e-4); "
          "assert not any(x[\"partial\"] or x[\"repeats\"] < 3 for x in r[\"runs\"])"),
      score);
  expect_text(output_of("python3 -B $DATA/../../bench/compare_logs.py r.json"), "r.json #5");
}

Test(suite, float_passes_and_a_record_may_be_piped) {
  const outcome *piped = run(QUICK " --precision float --json-file - > r.json");
  cr_assert(piped->status == 0);
  expect_text(piped->err, "\ngg_ttgg   float ");
  expect_text(piped->err, " a second, with --precision float\n");
  output_of(WITH_RECORD("assert r[\"quiver_suite\"] == 1 and r[\"host\"] == socket.gethostname()"));
}

// The copy of the program has another default for the top's mass, 173.0.
Test(suite, wrong_values_give_no_score, .disabled = SANITIZED) {
  output_of("python3 -c 'import shutil, struct; d = lambda x: struct.pack(\"d\", x); "
            "open(\"bad\", \"wb\").write(open(shutil.which(\"check\"), \"rb\").read()"
            ".replace(d(173), d(173.001)))' && chmod +x bad");
  expect_refusal("./bad --suite --min-time 0.02 --json-file r.json",
                 "the values of gg_tt are wrong");
  output_of("! test -e r.json");
}

Test(suite, it_refuses_other_physics_and_stops_at_a_signal) {
  expect_refusal("check --suite --process gg_tt", "has its own processes");
  expect_refusal("check --suite 2048 256 12", "has its own processes");
  expect_refusal("check --suite --energy 100", "--energy does not go with --suite");
  expect_refusal("check --suite --json-file absent/r.json", "absent/r.json");
  const outcome *stopped = run("timeout --preserve-status 1 check --suite --json-file r.json");
  cr_expect(stopped->status == 143 && !strstr(stopped->out, "Score"));
  output_of("! ls | grep r.json");
}

Test(suite, records_have_the_date_and_the_host) {
  const char *commands[] = {"check 1", "generate --events 5 --seed 1"};
  for (int k = 0; k < QV_COUNT(commands); k++)
    output_of(
        "TZ=UTC-9 %s --json-file r.json && " WITH_RECORD(
            "import calendar, time; assert r[\"host\"] == socket.gethostname(); "
            "then = calendar.timegm(time.strptime(r[\"date\"], \"%%Y-%%m-%%dT%%H:%%M:%%SZ\")); "
            "assert abs(then - time.time()) < 600"),
        commands[k]);
}

Test(suite, generate_records_what_it_prints) {
  const char *report =
      output_of("generate --process gg_tt --add-process 'g g > b b~ @9' --cuts ptb=100 --events 50 "
                "--seed 4 --output 'a\"b.lhe' --json-file r.json");
  output_of(
      WITH_RECORD("p = r[\"processes\"]; assert [x[\"number\"] for x in p] == [1, 9]; "
                  "assert isclose(sum(x[\"cross_section_pb\"] for x in p), %.7g, rel_tol=1e-6); "
                  "assert (r[\"events\"], r[\"seed\"], r[\"output\"]) == (50, 4, \"a\\\"b.lhe\"); "
                  "assert isclose(r[\"events_per_cpu_second\"] * r[\"cpu_seconds\"], 50)"),
      table_number(report, "CrossSection", 0));
  expect_refusal("generate --events 5 --output - --json-file -", "cannot both be");
  expect_refusal("generate --events 5 --json-file events.lhe", "name the same file");
  expect_refusal("generate --events 1e10 --json-file absent/r.json", "absent/r.json");
}

static qv_moment moment_of(double time, double own, const char *ticks, const char *waiting) {
  output_of("mkdir -p proc/self/task/1 proc/self/task/2 && "
            "printf 'cpu  %s\\ncpu0 1\\ncpu1 1\\ncpu2 1\\ncpu3 1\\nintr 5\\n' > proc/stat && "
            "echo 7 %s 3 | tee proc/self/task/1/schedstat > proc/self/task/2/schedstat",
            ticks, waiting);
  qv_moment moment = {time, qv_read_cpu_times(".")};
  moment.cpu.own = own;
  return moment;
}

// On four CPUs for ten seconds, of which two threads run for 20. A tick is 10 ms.
Test(suite, load_is_others_work_and_stolen_time_but_not_idling) {
  qv_ranks ranks;
  cr_assert(qv_ranks_start("test", &ranks, &(qv_error){""}) == QV_OK);
  const qv_moment start = moment_of(100, 1, "50 0 50 900 0 0 0 0 0 0", "1000");
  const struct {
    const char *ticks, *waiting;
    double others, waited;
  } cases[] = {{"2050 0 50 2400 500 0 0 0 0 0", "1000", 0, 0},
               {"2550 100 150 900 0 50 50 200 700 0", "1000", 0.25, 0},
               {"2050 0 50 2900 0 0 0 0 0 0", "2500001000", 0, 0.2}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_moment end = moment_of(110, 21, cases[k].ticks, cases[k].waiting);
    const qv_disturbance found = qv_disturbance_between(&ranks, start, end);
    cr_expect(fabs(found.others - cases[k].others) + fabs(found.waiting - cases[k].waited) < 1e-9 &&
                  qv_is_disturbed(found) == (k > 0),
              "%d: %g %g", k, found.others, found.waiting);
    end.time = 100.1;
    cr_expect(!qv_is_disturbed(qv_disturbance_between(&ranks, start, end)));
  }
}

Test(suite, every_table_warns_of_a_rival_on_its_cpu) {
  const char *commands[] = {"--min-time 0.3 1 64 1",
                            "--tune --isa none --batch 64 --process gg_tt 16 256 1",
                            "--suite --min-time 0.25"};
  for (int k = 0; k < QV_COUNT(commands) - SANITIZED; k++)
    expect_text(
        output_of("cpu=$(taskset -cp $$ | grep -o '[0-9]*$'); "
                  "taskset -c $cpu sh -c 'while :; do :; done' & taskset -c $cpu check %s; kill $!",
                  commands[k]),
        "\nWARNING! UNRELIABLE RATES: ");
}
