// MadGraph's spelling: what it stands for, how it is written back, and why it is refused.
#include "tests/support/events.h"
#include "tests/support/shell.h"

#include <glob.h>
#include <stdio.h>

TestSuite(spelling, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static void list_particles(const qv_process *process, char text[QV_SPELLING_SIZE]) {
  int used = 0;
  for (int leg = 0; leg < process->leg_count; leg++)
    used += sprintf(text + used, "%s%s", leg ? " " : "", process->particle[leg]->name);
}

// What follows `label` in a header, up to one of `ends`.
static void copy_field(const char *header, const char *label, const char *ends,
                       char field[QV_SPELLING_SIZE]) {
  const char *start = strstr(header, label);
  cr_assert(start, "%s", label);
  start += strlen(label);
  snprintf(field, QV_SPELLING_SIZE, "%.*s", (int)strcspn(start, ends), start);
  for (size_t end = strlen(field); end && field[end - 1] == ' '; end--)
    field[end - 1] = '\0';
}

Test(spelling, particles_and_divisors_are_madgraph_s) {
  glob_t files;
  cr_assert(glob(QV_DATA "/sm/*.txt", 0, NULL, &files) == 0 && files.gl_pathc >= 26);
  for (size_t k = 0; k < files.gl_pathc; k++) {
    char header[2048] = "", field[QV_SPELLING_SIZE], particles[QV_SPELLING_SIZE];
    FILE *file = fopen(files.gl_pathv[k], "r");
    cr_assert(file && fread(header, 1, sizeof header - 1, file) && fclose(file) == 0);
    qv_parameters parameters = qv_default_parameters();
    if (strstr(header, "sm-ckm.dat"))
      parameters.ckm_lambda = parameters.ckm_a = parameters.ckm_rho = 0.2;
    qv_process process;
    copy_field(header, "# process: ", "\n", field);
    MUST(qv_find_process(field, &parameters, &process, &error));
    copy_field(header, "# particles: ", "(\n", field);
    list_particles(&process, particles);
    cr_expect_str_eq(particles, field);
    copy_field(header, "IDEN=", ")", field);
    cr_expect(qv_process_divisor(&process) == strtol(field, NULL, 10), "%s", process.spelling);
  }
  globfree(&files);
}

Test(spelling, the_standard_text_reads_back) {
  const char *cases[][2] = {
      {"G G>T T~", "g g > t t~"},
      {"\tu  u~ > t t~ QED=0", "u u~ > t t~"},
      {"u d~ > e+ ve g qed<=2 QCD=99", "u d~ > e+ ve g"},
      {"generate u u~ -> t t~ QED = 0\r\n", "u u~ > t t~"},
      {"e+e->mu+mu-", "e+ e- > mu+ mu-"},
      {"e+ e- --> mu+mu-", "e+ e- > mu+ mu-"},
      {"uu~-->veve~ QCD <= 0", "u u~ > ve ve~"},
      {"gg\xE2\x86\x92tt~gg", "g g > t t~ g g"},
      {" gg_tt\r", "g g > t t~"},
      {"UUX_EEGG", "u u~ > e+ e- g g"},
      {"21 21 > 6 -6 2g @1", "g g > t t~ g g"},
      {"e+e->w+w-", "e+ e- > w+ w-"},
      {"u d~ > w+", "u d~ > w+"},
      {"u u~ > t t~ QCD=2", "u u~ > t t~ QED<=2"},
      {"u u~ > t t~ QCD==2", "u u~ > t t~"},
      {"u u~ > t t~ WEIGHTED<=3", "u u~ > t t~"},
      {"u u~ > t t~ WEIGHTED=4", "u u~ > t t~ QED<=2"},
      {"u u~ > t t~ QCD>0", "u u~ > t t~"},
      {"u u~ > t t~ QED>0", "u u~ > t t~ QCD=0"},
      {"u u~ > t t~ g QCD=1", "u u~ > t t~ g QED==2"},
      {"u u~ > t t~ d d~ QED>1", "u u~ > t t~ d d~ QED<=4 QCD<=2"},
      {"u u~ > t t~ / g", "u u~ > t t~ / g"},
      {"u u~>Z>e+e-$ $ l- /h a QED=2", "u u~ > z > e+ e- / a h $$ e- mu-"},
      {"GG>TT~,t~>b~w-,(T>BW+,W+>E+VE)", "g g > t t~, (t > b w+, w+ > e+ ve), t~ > b~ w-"},
      {"g g > t t~, (t > w+ > b u d~ QED=2),", "g g > t t~, t > w+ > b u d~"},
      {"e+ e- > z h, h > b b~ u u~ QED=3", "e+ e- > z h, h > b b~ u u~ QED<=3"},
      {"u u~ > z z, z > e+ e-", "u u~ > z z, z > e+ e-, z > e+ e-"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    cr_expect_str_eq(process_of(cases[k][0]).spelling, cases[k][1]);
    cr_expect_str_eq(process_of(cases[k][1]).spelling, cases[k][1]);
  }
}

// The factors for identical particles and chains are counted by hand.
Test(spelling, decays_find_their_particles) {
  const struct {
    const char *spelling, *particles;
    int permutations;
  } cases[] = {{"e+ e- > z z, z > mu+ mu-, z > e+ e-", "e+ e- mu+ mu- e+ e-", 1},
               {"e+ e- > z z, z > e+ e-, z > e- e+", "e+ e- e+ e- e- e+", 2},
               {"e+ e- > z z z, z > d d~", "e+ e- d d~ d d~ d d~", 6},
               {"e+ e- > z h z, h > b b~, z > u u~, z > b b~", "e+ e- u u~ b b~ b b~", 1},
               {"e+ e- > a a z, z > u u~ a a", "e+ e- a a u u~ a a", 4},
               {"e+ e- > z z, z > u u~ g g", "e+ e- u u~ g g u u~ g g", 8},
               {"e+ e- > z z, z > u u~ d d~, z > u u~ d d~ QCD=0", "e+ e- u u~ d d~ u u~ d d~", 1},
               {"e+ e- > z h h, (h > z z, z > c c~)", "e+ e- z c c~ c c~ c c~ c c~", 8},
               {"e+ e- > z h h, (h > z z, z > c c~), h > z z", "e+ e- z c c~ c c~ z z", 4},
               {"e+ e- > z h, (h > z z, z > c c~), z > s s~", "e+ e- s s~ c c~ c c~", 2}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const qv_process process = process_of(cases[k].spelling);
    char particles[QV_SPELLING_SIZE];
    list_particles(&process, particles);
    cr_expect_str_eq(particles, cases[k].particles);
    cr_expect(qv_process_divisor(&process) == 4 * cases[k].permutations, "%s", cases[k].spelling);
  }
}

Test(spelling, refusals_give_the_reason) {
  const char *cases[][2] = {
      {"g g > t tbar", "unknown particle 'tbar'"},
      {"g g t t~", "in quotes"},
      {"g g g > t t~", "two particles"},
      {"g g >", "one or more"},
      {"t > b w+", "a decay by itself"},
      {"g g > t t~ g g g g g", "more than 8 particles in its production"},
      {"g g > t t~, t > t 7g", "more than 8 particles in one decay"},
      {"g g > t t~ 3g, t > t 5g, t~ > t~ 5g", "more than 16 particles"},
      {"p p > t t~", "only generate"},
      {"g g > t t~, t > b l+ vl", "'l+' stands for several"},
      {"u u~ > z z z, z > e+ e-, z > mu+ mu-", "several processes"},
      {"g g > t t~ [QCD]", "loops"},
      {"g g > t t~ $ t", "on-shell"},
      {"g g > t t~ QED^2==2", "squared orders"},
      {"g g > t t~ aS=2", "squared orders"},
      {"u u~ > w+{0} w-", "polarisations"},
      {"u u~ > a|z > e+ e-", "alternative s-channels"},
      {"u u~ > l+ > e+ e-", "not a label"},
      {"g g > t t~, t > b w+ @1 QED=1", "whole decay chain"},
      {"g g > g g $$ g", "four gluons"},
      {"g g > t t~ g, g > u u~", "decay of a gluon"},
      {"u u~ > z z, z > e+ e-, z > e+ e- / h", "only in their filters"},
      {"g g > t t~ QED=two", "'QED=two' is not a coupling order"},
      {"g g > t t~ HIG=1", "'HIG=1' is not a coupling order"},
      {"g g > t t~ /", "before those to leave out"},
      {"g g > t t~ > b w+ > t~", "too many '>'"},
      {"g g > t t~, t > b w+, w+ > e+ ve", "no final w+ for its decay"},
      {"g g > t t~, (t > b w+, w+ > e+ ve", "')' is missing"},
      {"g g > t t~, t > b w+)", "out of place"},
      {"g g > t t~, t > b", "a decay needs"},
      {"u u > t t~", "electric charge"},
      {"u d~ > w-", "electric charge"},
      {"d d > u~ g", "baryon number"},
      {"u u~ > e+ mu-", "electron number"},
      {"u d~ > ta+ vt~", "tau number"},
      {"u s~ > w+ g", "no CKM mixing"},
      {"g g > t t~, t > b z", "its decay t > b z does not conserve electric charge"},
      {"g g > e+ e-", "it has no tree diagram"},
      {"e+ e- > z h, h > a a", "its decay h > a a has no tree diagram"},
      {"u u~ > e+ e- / a z", "passes its filters"},
      {"u u~ > h > e+ e- QED=0", "passes its filters"},
      {"u u~ > t t~ QCD==3", "the lowest that has one is QED=0 QCD=2"},
      {"u d~ > t b~ g QED=0", "the lowest that has one is QED=2 QCD=1"},
      {"g g > t t~, t > b e+ ve QED=1", "t > b e+ ve has no diagram of the stated orders"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_process process;
    qv_error error = {""};
    cr_expect(qv_find_process(cases[k][0], NULL, &process, &error) == QV_BAD_INPUT, "%s",
              cases[k][0]);
    expect_text(error.message, cases[k][1]);
  }
}

Test(spelling, with_mixing_a_refusal_does_not_blame_its_lack) {
  qv_parameters parameters = qv_default_parameters();
  parameters.ckm_lambda = 0.2;
  qv_process process;
  MUST(qv_find_process("u s~ > w+ g", &parameters, &process, &error));
  const char *cases[][2] = {{"u u > c u", "no tree diagram"}, {"u b~ > w+ g", "A = 0"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_error error = {""};
    cr_expect(qv_find_process(cases[k][0], &parameters, &process, &error) == QV_BAD_INPUT);
    expect_text(error.message, cases[k][1]);
  }
}

Test(spelling, a_process_needs_only_the_parameters_of_its_diagrams) {
  const char *cases[][2] = {
      {"u u~ > t t~", "MT=173 aS=0.118"},
      {"g g > t t~", "MT=173 WT=1.4915 aS=0.118"},
      {"u d~ > w+ g", "MZ=91.188 aEWM1=132.507 Gf=1.16639e-05 aS=0.118"},
      {"b b~ > h", "MB=4.7 MZ=91.188 aEWM1=132.507 Gf=1.16639e-05 MH=125 ymb=4.7"}};
  const qv_parameters usual = qv_default_parameters();
  for (int k = 0; k < QV_COUNT(cases); k++) {
    char text[QV_PARAMETERS_TEXT];
    qv_format_parameters(&usual, process_of(cases[k][0]).needed, text);
    cr_expect_str_eq(text, cases[k][1]);
  }
}

Test(spelling, an_order_of_qcd_that_admits_electroweak_diagrams_brings_a_note) {
  const outcome *mixed = run("check --process 'u u~ > t t~ QCD=2' 1");
  cr_expect(mixed->status == 0);
  expect_text(mixed->err, "electroweak diagrams up to QED=2. Add QED=0");
  expect_text(run("check --process 'u u~ > e+ e- d d~ QCD=2' 1")->err, "Add QED=2");
  const char *quiet[] = {"g g > t t~ QCD=2", "u u~ > t t~ QED=2", "u u~ > t t~ QCD=0"};
  for (int k = 0; k < QV_COUNT(quiet); k++)
    output_of("check --process '%s' 1", quiet[k]);
}
