// What all programs do with their flags and files, as users type and name them.
#include "core/status.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(drivers, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static void expect_warning(const char *command, const char *text) {
  const outcome *result = run("%s", command);
  cr_expect(result->status == 0 && strstr(result->err, text), "%s: %d, %s", command, result->status,
            result->err);
}

Test(drivers, no_output_takes_the_place_of_another_file) {
  output_of("cp $DATA/param_card.dat c.dat && ln -s c.dat link && cp c.dat a.checkpoint");
  const char *commands[] = {"check --param-card c.dat --dump-momenta c.dat 1 32 1",
                            "check --param-card c.dat --json-file ./c.dat 1",
                            "gcheck --param-card link --tune --csv c.dat",
                            "check --dump-momenta new --json-file new 1",
                            "generate --param-card c.dat --grid link",
                            "generate --param-card a.checkpoint --events 1 --output a"};
  for (int k = 0; k < QV_COUNT(commands); k++)
    expect_refusal(commands[k], "name the same file");
  output_of("cmp c.dat $DATA/param_card.dat && cmp c.dat a.checkpoint");
  output_of("check --dump-momenta /dev/null --json-file /dev/null 1");
}

Test(drivers, temporary_files_are_in_tmpdir) {
  expect_refusal("TMPDIR=absent generate --events 1 --output -", "temporary file in absent");
  expect_refusal("TMPDIR=absent check -v 1", "temporary file in absent");
  cr_expect_str_eq(output_of("mkdir here && TMPDIR=here check -v 1 > /dev/null && ls here"), "");
}

#ifdef QV_HAVE_ZLIB
Test(drivers, every_output_that_ends_in_gz_is_packed) {
  output_of(
      "check 1 99 1 --dump-momenta d --json-file r.json.GZ && check 1 99 1 --dump-momenta d.gz "
      "&& gzip -dc d.gz | cmp - d && gzip -dc < r.json.GZ | python3 -m json.tool");
  output_of("generate --grid g.gz | grep Cross > first && gzip -t g.gz && generate --grid g.gz | "
            "grep Cross | cmp - first");
}
#endif

Test(drivers, a_suffix_that_names_another_format_gets_a_warning) {
  expect_warning("generate --events 0 --output x.HepMC", "format of .lhe, not of .HepMC");
  expect_warning("check 1 --dump-momenta x.lhe", "format of .txt, not of .lhe");
  expect_warning("check 1 --json-file x.json.xz", "not of .xz");
  output_of("check 1 --dump-momenta run.1.dat --json-file x.JSON");
}

Test(drivers, words_as_people_type_them) {
  const char *same[][2] = {
      {"1e2 1 1.0D0 --seed 2.5e3", "100 1 1 --seed 2500"},
      {"9 --process gg_ttg --cuts 'ptj = 90 etaj=5,'", "9 --process gg_ttg --cuts ptj=90,etaj=5"},
      {"9 --cuts ' madgraph; ptl=300'", "9 --cuts ptl=300,madgraph"},
      {"9 --process 'generate gg -> tt~ QED = 0'", "9 --process gg_tt"},
      {"--process \"gg_tt$(printf '\\r')\" \"9$(printf '\\r')\" \"$(printf '\\r')\"",
       "9 --process gg_tt"}};
  const char *results = "grep -E 'Value|Cuts|Seed|Process|NumMat'";
  for (int k = 0; k < QV_COUNT(same); k++)
    output_of("check -p %s | %s > a && check -p %s | %s | cmp - a", same[k][0], results, same[k][1],
              results);
  output_of("generate 'e+e- > mu+mu-' --events 1e1 --seed 1 --output \"a.lhe$(printf '\\r')\"");
  cr_expect_str_eq(output_of("grep -c '<event>' a.lhe"), "10\n");
  expect_refusal("generate p p '>' t t~", "needs a pdf");
  expect_refusal("generate p p > t t~", "A process needs quotes");
  expect_refusal("generate --process g g '>' t t~", "put that in quotes");
  expect_refusal("check 1.5e0", "not a whole number");
  expect_refusal("check 1 --cuts drll=0,4", "decimal mark");
  expect_refusal("check 1 --cuts ''", "needs a value");
}

Test(drivers, a_flag_that_is_given_twice_gets_a_warning) {
  expect_warning("check --process gg_tt --process uux_tt -p 1 | grep UUX",
                 "--process is given twice: 'uux_tt' counts, and 'gg_tt' does not");
  expect_warning("generate --cuts ptl=1 --cuts etal=2 --help", "--cuts is given twice");
  output_of("check --seed 1 --seed=1 1");
}

Test(drivers, a_momenta_file_names_its_process) {
  expect_text(output_of("check --validate $DATA/gg_ttgg.txt"), "PASS: 64 events of g g > t t~ g g");
  expect_text(
      output_of("sed 's/$/\\r/; s/# process:/#PROCESS:\\t/' $DATA/gg_tt.txt | check --validate -"),
      "PASS: 64 events of g g > t t~ ");
  expect_text(output_of("sed '1s/:.*/: my own/' $DATA/ee_mumu.txt | check --validate -"), "PASS");
  expect_text(
      output_of("check --validate $DATA/gg_ttg.card2.txt --param-card $DATA/card2.dat 2>&1"),
      "PASS");
  cr_expect(run("check --process uux_tt --validate $DATA/gg_tt.txt")->status == 1);
}

Test(drivers, a_spectrum_has_its_pole_masses_among_the_inputs) {
  output_of(
      "printf 'BLOCK SMINPUTS\\n 1 128\\n 2 1.2e-5\\n 3 0.118\\n 4 91.5\\n 6 170\\nBLOCK MASS\\n"
      " 24 80\\nDECAY 6 1.5\\nDECAY 23 2.4\\n' > a && sed 's/ 24 80/ 6 171/' a > b");
  const char *tops = "check 1 --process 'e+ e- > t t~ g' --param-card";
  expect_text(output_of("%s a 2>&1", tops), "MT=170 WT=1.5 MZ=91.5");
  expect_text(output_of("%s b 2>&1", tops), "MT=171 WT=1.5 MZ=91.5");
}

Test(drivers, the_plotting_scripts_give_help_without_their_packages) {
  output_of("for s in generator_speed matched report scaling; do python3 -BS "
            "$DATA/../../bench/$s.py --help || exit; done");
}
