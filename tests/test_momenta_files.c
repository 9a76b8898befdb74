// --momenta and --validate, with files as users have them.
#include "tests/support/shell.h"

#include <stdio.h>
#include <string.h>

static void start(void) {
  enter_scratch_folder();
  output_of("grep -v '#' \"$DATA/gg_tt.txt\" | head -n 12 > clean");
}

TestSuite(files, .init = start, .fini = leave_scratch_folder);

#define CHECK "check --process gg_tt "

Test(files, momenta_prints_values_and_nothing_else) {
  output_of(CHECK "--momenta \"$DATA/gg_tt.txt\" > values");
  cr_expect_str_eq(output_of("grep -cE '^[0-9][.][0-9]{17}e[+-][0-9]{2}$' values; wc -l < values"),
                   "64\n64\n");
  output_of("grep -v '#' \"$DATA/gg_tt.txt\" | paste - values | awk '($18 / $19 - 1)^2 > 1e-18 "
            "{exit 1}'");
  const outcome *empty = run(CHECK "--momenta -");
  cr_expect(empty->status == 0 && !*empty->out);
  expect_text(empty->err, "warning: standard input has no events");
}

Test(files, optional_columns) {
  output_of(CHECK "--momenta clean > values");
  output_of("cut -d' ' -f1-16 clean | " CHECK "--momenta - | cmp - values");
  output_of("cut -d' ' -f1-16 clean | sed 's/$/ 0.2/' | " CHECK "--momenta - > running");
  output_of("cut -d' ' -f1-16 clean | " CHECK "--alphas 0.2 --momenta - | cmp - running");
  cr_expect(run("cmp values running")->status == 1);
  expect_text(output_of("cut -d' ' -f1-16,18 clean | " CHECK "--validate -"), "PASS: 12 events");
  expect_text(run(CHECK "--alphas 0.2 --momenta clean")->err, "--alphas is not used");
}

Test(files, other_spellings_give_the_same_values) {
  const char *filters[] = {"sed 's/$/\\r/'",
                           "tr '\\n' '\\r'",
                           "tr ' ' '\\t'",
                           "tr e D",
                           "tr e d",
                           "tr e E",
                           "tr ' ' ,",
                           "sed 's/ /; /g'",
                           "sed 'G; s/^/   /'",
                           "sed 's/$/ # note, 1 2 3/'",
                           "head -c -1",
                           "(printf '\\357\\273\\277'; cat)",
                           "(echo '12 events at 1500 GeV'; echo E1 px1 py1 pz1; cat)"};
  output_of(CHECK "--momenta clean > values");
  for (size_t k = 0; k < sizeof filters / sizeof *filters; k++)
    output_of("cat clean | %s | " CHECK "--momenta - | cmp - values", filters[k]);
}

Test(files, a_dump_validates_bit_for_bit) {
  output_of(
      "check --process gg_ttg --alphas 0.13 --cuts ptj=50 50 100 1 --dump-momenta 'my events'");
  expect_text(output_of("check --process gg_ttg --validate 'my events' --tolerance 0"), "PASS");
}

Test(files, validate_names_the_worst_line) {
  output_of("awk 'NR == 7 {$18 = sprintf(\"%%.17e\", $18 * 1.000001)} 1' clean > off");
  const outcome *result = run(CHECK "--validate off");
  cr_expect(result->status == 1);
  expect_text(result->out, "Worst relative deviation = 1.000e-06 at line 7");
  expect_text(output_of(CHECK "--validate off --tolerance 2e-6"), "PASS");
}

Test(files, malformed_files_are_refused_by_line) {
  const char *cases[][2] = {
      {"sed '3s/e+02/x+02/' clean | " CHECK "--momenta -", "line 3: column 1, '7.5"},
      {"sed '1s/^7/x/' clean | " CHECK "--momenta -", "line 1: column 1, 'x.5"},
      {"sed '5s/ [^ ]*$//' clean | " CHECK "--momenta -", "line 5: 17 numbers, but the first"},
      {"sed '4s/.*/the end/' clean | " CHECK "--momenta -", "line 4: column 1, 'the'"},
      {"check --process gg_ttg --momenta clean",
       "clean, line 1: 18 numbers, but g g > t t~ g needs 20"},
      {"tr . , < clean | " CHECK "--momenta -", "decimal mark"},
      {"cut -d' ' -f1-16,18 clean | " CHECK "--momenta -",
       "line 1: column 17: alpha_s = 4.15888 is implausible"},
      {"cut -d' ' -f1-16 clean | " CHECK "--validate -", "no reference value"},
      {"sed '2s/[^ ]*$/NaN/' clean | " CHECK "--validate -", "line 2: the reference value"},
      {"echo '# nothing' | " CHECK "--validate -", "nothing was compared"},
      {"echo some words | " CHECK "--momenta -", "has no events"},
      {"yes words | " CHECK "--momenta -", "line 11"},
      {"iconv -t UTF-16 clean | " CHECK "--momenta -", "not plain text"},
      {"yes 1 | tr -d '\\n' | " CHECK "--momenta -", "longer than"},
      {CHECK "--momenta absent", "cannot read absent"},
      {CHECK "--momenta .", "directory"},
      {CHECK "--momenta clean > /dev/full", "cannot write"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
    expect_refusal(cases[k][0], cases[k][1]);
}

Test(files, events_that_are_not_finite_are_counted) {
  expect_refusal("awk 'NR == 4 {$10 = \"NaN\"} NR == 9 {$16 = \"Inf\"} 1' clean | " CHECK
                 "--momenta - > values",
                 "2 of 12 events are not finite, the first at line 4");
  cr_expect_str_eq(output_of(CHECK "--momenta clean | diff - values | grep -c '^>'"), "2\n");
}

Test(files, unphysical_momenta_get_one_warning_with_the_cause) {
  const char *cases[][2] = {
      {"awk '{for (k = 1; k < 16; k += 4) printf \"%s %s %s %s \", $(k+1), $(k+2), $(k+3), $k; "
       "print \"\"}' clean",
       "the column order"},
      {"awk '{print $9,$10,$11,$12,$13,$14,$15,$16,$1,$2,$3,$4,$5,$6,$7,$8}' clean",
       "the particle order"},
      {"awk '{$1 = -$1; $4 = -$4; $5 = -$5; $8 = -$8} 1' clean", "a sign"},
      {"awk '{$10 = -$10} 1' clean", "unbalanced"},
      {"awk '{for (k = 1; k <= 16; k++) $k = sprintf(\"%.4g\", $k)} 1' clean", "too few digits"},
      {CHECK "--rambo massless 1 --dump-momenta - | grep -v '#'", "massless momenta"},
      {"echo 500 0 0 500 500 0 0 -500 500 469.30134242 0 0 500 -469.30134242 0 0",
       "its mass 172.5 GeV, not 173"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    const outcome *result = run("%s | " CHECK "--momenta -", cases[k][0]);
    cr_expect(*result->out != 0);
    expect_text(result->err, "warning: standard input, line 1: ");
    expect_text(result->err, cases[k][1]);
    cr_expect(!strstr(strchr(result->err, '\n'), "warning"), "%s", result->err);
    cr_expect(result->status == (strstr(result->err, "not finite") != NULL));
  }
}
