// What `generate` stores, and what a kill or a full disk leaves.
#include "core/status.h"
#include "tests/support/shell.h"

#include <stdio.h>

TestSuite(stored, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define JOB "generate --process gg_tt --events 60000 --seed 4"
#define SAME_EVENTS "sed '1,/<init>/d' events.lhe | cmp - whole"

// The limit is in blocks of 512 bytes.
static void fill_the_disk(int blocks) {
  const outcome *full = run("echo older > events.lhe; ulimit -f %d; " JOB, blocks);
  cr_assert(full->status == 1 && strstr(full->err, "File too large") &&
                strstr(full->err, "add --resume"),
            "%s", full->err);
  cr_expect_str_eq(output_of("cat events.lhe; ls events*"),
                   "older\nevents.lhe\nevents.lhe.checkpoint\n");
}

Test(stored, a_run_that_was_stopped_gives_the_events_of_a_whole_one) {
  output_of(JOB " && sed '1,/<init>/d' events.lhe > whole && ! test -e events.lhe.checkpoint");
  const int limits[] = {100, 15000, 50000}; // in the first round, in a later one, and in the output
  for (int k = 0; k < QV_COUNT(limits); k++) {
    fill_the_disk(limits[k]);
    if (k == 2)
      output_of("printf damage | dd of=events.lhe.checkpoint bs=1 seek=9000000 conv=notrunc 2>&1");
    expect_text(output_of(JOB " --resume --backend simd 2>&1 && " SAME_EVENTS), "resuming from");
  }
}

Test(stored, a_run_that_was_killed_gives_them_too, .disabled = SANITIZED) {
  output_of(JOB " && sed '1,/<init>/d' events.lhe > whole");
  for (int k = 0; k < 2; k++) {
    const outcome *killed =
        run("rm events.lhe; " JOB " & until find . -name '*.checkpoint' -size +999k | grep -q .; "
            "do :; done; kill -%s $!; wait $!",
            k ? "KILL" : "TERM");
    cr_expect(killed->status == (k ? 137 : 143));
    output_of("! test -e events.lhe && " JOB " --resume 2>&1 && " SAME_EVENTS);
  }
  expect_text(output_of(JOB " --resume 2>&1 && " SAME_EVENTS), "no work to resume");
}

// The limit stops it after a few steps of adapting.
Test(stored, adapting_is_not_lost) {
#define SLOW "generate --process gg_ttg --cuts ptj=20 --events 300 --seed 4"
  output_of(SLOW " && sed '1,/<init>/d' events.lhe > whole");
  expect_refusal("ulimit -f 30; " SLOW, "add --resume");
  output_of("test $(wc -c < events.lhe.checkpoint) -lt 16000");
  expect_text(output_of(SLOW " --resume --grid grid 2>&1 && " SAME_EVENTS), "resuming from");
  output_of(SLOW " --grid grid && " SAME_EVENTS);
}

Test(stored, a_checkpoint_that_does_not_fit_is_refused_and_kept) {
  fill_the_disk(5000);
  output_of("cp events.lhe.checkpoint copy");
  const char *cases[][2] = {
      {JOB, "which needs resume to go on"},
      {JOB " --resume --seed 5", "made for 'seed 4', but this run has 'seed 5'"},
      {JOB " --resume --weighted", "60000 unweighted"},
      {JOB " --resume --alphas 0.12", "aS=0.12'"},
      {"flock events.lhe.checkpoint " JOB " --resume", "is in use"},
      {"echo my notes > a.checkpoint; " JOB " --output a", "not a checkpoint"},
      {"echo quiver-checkpoint 3 > a.checkpoint; " JOB " --output a", "later version"},
      {"printf 'quiver-checkpoint 1\\r\\n' > b.checkpoint; " JOB " --output b", "it is damaged"},
      {"cp copy c.checkpoint; printf X | dd of=c.checkpoint bs=1 seek=4900 conv=notrunc; " JOB
       " --seed 9 --output c",
       "it is damaged"},
      {JOB " --resume --output -", "needs a regular file"},
      {JOB " --grid new --output ./new", "name the same file"},
      {JOB " --grid d.checkpoint --output d", "name the same file"},
      {"cp $DATA/param_card.dat card; " JOB " --param-card card --output card",
       "name the same file"}};
  for (int k = 0; k < QV_COUNT(cases); k++)
    expect_refusal(cases[k][0], cases[k][1]);
  output_of("cmp events.lhe.checkpoint copy && test -s a.checkpoint -a -s c.checkpoint");
  expect_text(
      output_of("head -c 3000 copy > e.checkpoint; generate --events 1 --output e --resume 2>&1"),
      "no work to resume");
}

Test(stored, a_full_device_is_an_error) {
  expect_refusal("generate --events 0 --output /dev/full", "No space left");
  expect_refusal("generate --events 999 --output - > /dev/full", "No space left");
#ifdef QV_HAVE_ZLIB
  expect_refusal("ln -s /dev/full full.gz && generate --events 1 --output full.gz",
                 "No space left");
#endif
}

Test(stored, a_grid_reads_the_same_however_it_is_saved_or_is_refused) {
  output_of("generate --grid grid | grep Cross > sigma && cp grid copy");
  const char *filters[] = {"sed 's/$/\\r/'", "tr ' ' '\\t'",        "tr a-z A-Z",
                           "sed G",          "(echo My grid; cat)", "sed 's/1500/1.5D3/'"};
  for (int k = 0; k < QV_COUNT(filters); k++)
    output_of("cat grid | %s > other && generate --grid other | grep Cross | cmp - sigma",
              filters[k]);
  const char *cases[][2] = {
      {"generate --grid grid --energy 1000",
       "line 3: it was made for 'energy 1500', but this run has 'energy 1000'"},
      {"generate --grid grid --cuts ptl=5", "'cuts none'"},
      {"generate --grid grid --process gg_tt", "'process g g > t t~'"},
      {"head -n -1 grid > other; generate --grid other", "the file ends"},
      {"sed '11s/ / 0.9 /' grid > other; generate --grid other", "line 11: "},
      {"sed 1s/2/3/ grid > other; generate --grid other", "version '3'"},
      {"generate --grid \"$DATA/card2.dat\"", "not a grid"}};
  for (int k = 0; k < QV_COUNT(cases); k++)
    expect_refusal(cases[k][0], cases[k][1]);
  output_of("cmp grid copy");
}
