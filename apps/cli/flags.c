#include "apps/cli/flags.h"

#include <string.h>

enum {
  DRAWN = QV_SAMPLE | QV_TUNE,
  CHECK = DRAWN | QV_FILES | QV_DIAGNOSE,
  ALWAYS = CHECK | QV_GENERATE
};

const qv_flag_entry qv_flags[QV_FLAG_COUNT] = {
    [QV_FLAG_PERFORMANCE] = {"--performance", "-p", NULL, DRAWN | QV_DIAGNOSE,
                             "print the throughput table"},
    [QV_FLAG_VERBOSE] = {"--verbose", "-v", NULL, QV_SAMPLE,
                         "print the parameters and every event"},
    [QV_FLAG_DEBUG] = {"--debug", "-d", NULL, CHECK, "describe the set-up on standard error"},
    [QV_FLAG_JSON] = {"--json", "-j", NULL, QV_SAMPLE,
                      "append to perf/data/DATE-perf-test-runRUN.json"},
    [QV_FLAG_PROCESS] = {"--process", NULL, "P", ALWAYS,
                         "ee_mumu (default), gg_ttgg, \"u u~ > t t~ g\", ..."},
    [QV_FLAG_ENERGY] = {"--energy", NULL, "E", DRAWN | QV_GENERATE,
                        "collision energy in GeV (1500)"},
    [QV_FLAG_RAMBO] = {"--rambo", NULL, "R", DRAWN, "massive (default), or massless as in cudacpp"},
    [QV_FLAG_CUTS] = {"--cuts", NULL, "C", DRAWN | QV_GENERATE,
                      "ptj=20,etaj=5,drjj=0.4, or madgraph"},
    [QV_FLAG_ALPHAS] = {"--alphas", NULL, "A", ALWAYS,
                        "the strong coupling (the card's, or 0.118)"},
    [QV_FLAG_PARAM_CARD] = {"--param-card", NULL, "F", ALWAYS,
                            "an SLHA card, a banner or an LHE file"},
    [QV_FLAG_PDF] = {"--pdf", NULL, "SET", QV_GENERATE, "collide protons, with this set of LHAPDF"},
    [QV_FLAG_SCALE] = {"--scale", NULL, "Q", QV_GENERATE,
                       "of the PDFs and alpha_s: ht/2 (default), or GeV"},
    [QV_FLAG_EVENTS] = {"--events", NULL, "N", QV_GENERATE, "write N events"},
    [QV_FLAG_OUTPUT] = {"--output", NULL, "F", QV_GENERATE,
                        "their file (events.lhe); F.gz is packed, - is stdout"},
    [QV_FLAG_WEIGHTED] = {"--weighted", NULL, NULL, QV_GENERATE, "skip the unweighting"},
    [QV_FLAG_ACCURACY] = {"--accuracy", NULL, "A", QV_GENERATE,
                          "greatest relative error (0.003 without --events)"},
    [QV_FLAG_GRID] = {"--grid", NULL, "F", QV_GENERATE,
                      "use the adapted grids in F, or save them there"},
    [QV_FLAG_RESUME] = {"--resume", NULL, NULL, QV_GENERATE, "go on with a run that was stopped"},
    [QV_FLAG_BACKEND] = {"--backend", NULL, "B", ALWAYS, "see --list"},
    [QV_FLAG_ISA] = {"--isa", NULL, "I", ALWAYS, "instruction set (the best that runs here)"},
    [QV_FLAG_THREADS] = {"--threads", NULL, "N", ALWAYS,
                         "CPU threads (OMP_NUM_THREADS, or all cores)"},
    [QV_FLAG_LAYOUT] = {"--layout", NULL, "L", ALWAYS,
                        "momenta in memory: aosoa (default), soa, aos"},
    [QV_FLAG_BATCH] = {"--batch", NULL, "N", ALWAYS, "events that a thread or GPU takes at once"},
    [QV_FLAG_PRECISION] =
        {"--precision", NULL, "P", ALWAYS,
         "double (default), or float: to 1e-3, with hard events redone in double"},
    [QV_FLAG_MAPPING] = {"--mapping", NULL, "M", ALWAYS, "GPU: auto (default), thread, block"},
    [QV_FLAG_MAXREGCOUNT] = {"--maxregcount", NULL, "N", ALWAYS,
                             "GPU: register cap, from 32 to 255"},
    [QV_FLAG_BLOCK_EVENTS] = {"--block-events", NULL, "N", ALWAYS,
                              "GPU: events a block works on: 1, 2, 4, ... 32"},
    [QV_FLAG_TILE] = {"--tile", NULL, "N", ALWAYS, "GPU: items a thread does together: 1, 2, 4"},
    [QV_FLAG_DEVICE] = {"--device", NULL, "D", ALWAYS, "GPU: which one (0)"},
    [QV_FLAG_PHILOX] = {"--philox", NULL, NULL, DRAWN, "Philox random numbers (default)"},
    [QV_FLAG_COMMON] = {"--common", NULL, NULL, DRAWN, "cudacpp's minstd random numbers"},
    [QV_FLAG_CURHST] = {"--curhst", NULL, NULL, DRAWN,
                        "cudacpp's cuRAND numbers, drawn on the host"},
    [QV_FLAG_CURDEV] = {"--curdev", NULL, NULL, DRAWN,
                        "GPU: the same numbers, drawn on the device"},
    [QV_FLAG_RMBHST] = {"--rmbhst", NULL, NULL, DRAWN, "Rambo on the host"},
    [QV_FLAG_RMBDEV] = {"--rmbdev", NULL, NULL, DRAWN, "GPU: Rambo on the device (default)"},
    [QV_FLAG_BRIDGE] = {"--bridge", NULL, NULL, QV_SAMPLE,
                        "evaluate through the library's interface"},
    [QV_FLAG_SEED] = {"--seed", NULL, "S", DRAWN | QV_GENERATE, "random seed (20200805)"},
    [QV_FLAG_FIRST_EVENT] = {"--first-event", NULL, "N", QV_SAMPLE, "start at event number N (0)"},
    [QV_FLAG_DUMP_MOMENTA] = {"--dump-momenta", NULL, "F", QV_SAMPLE,
                              "write the events and their values"},
    [QV_FLAG_MOMENTA] = {"--momenta", NULL, "F", QV_MOMENTA,
                         "print |M|^2 of each event in F (- is stdin)"},
    [QV_FLAG_VALIDATE] = {"--validate", NULL, "F", QV_VALIDATE, "compare with the values in F"},
    [QV_FLAG_TOLERANCE] = {"--tolerance", NULL, "T", QV_VALIDATE,
                           "greatest relative deviation (1e-7; in float 1e-3)"},
    [QV_FLAG_TUNE] = {"--tune", NULL, NULL, QV_TUNE, "find the fastest settings, and print them"},
    [QV_FLAG_CSV] = {"--csv", NULL, "F", QV_TUNE, "write the sweep of --tune to F"},
    [QV_FLAG_MIN_TIME] = {"--min-time", NULL, "S", QV_SAMPLE,
                          "repeat for S seconds, and give the median"},
    [QV_FLAG_CLOCK] = {"--clock", NULL, "C", DRAWN | QV_DIAGNOSE, "auto (default), tsc, monotonic"},
    [QV_FLAG_BIND] = {"--bind", NULL, "B", ALWAYS, "bind threads to CPUs: auto (default), none"},
    [QV_FLAG_JSON_FILE] = {"--json-file", NULL, "F", QV_SAMPLE, "write a full record of the run"},
    [QV_FLAG_PROFILE] = {"--profile", NULL, "DIR", QV_SAMPLE,
                         "write TAU profiles and folded stacks"},
    [QV_FLAG_DIAGNOSE] = {"--diagnose", NULL, NULL, QV_DIAGNOSE,
                          "check the node's clock, CPUs, GPU and MPI"},
    [QV_FLAG_EXPLAIN] = {"--explain", NULL, NULL, QV_SAMPLE,
                         "print the plan; then run, if given numbers"},
    [QV_FLAG_LIST] = {"--list", NULL, NULL, ALWAYS, "the processes, backends and instruction sets"},
    [QV_FLAG_VERSION] = {"--version", NULL, NULL, ALWAYS, "the version and the compiler"},
    [QV_FLAG_HELP] = {"--help", "-h", NULL, ALWAYS, "this text"},
};

// Flags that users of cudacpp may try, and why they cannot work.
static const struct {
  const char *name, *reason;
} refused[] = {
    {"--hirdev", "Quiver has no HIP backend"},
    {"--hirhst", "Quiver has no HIP backend"},

};

void qv_print_flags(FILE *out, unsigned modes) {
  for (int k = 0; k < QV_FLAG_COUNT; k++) {
    if (!(qv_flags[k].modes & modes))
      continue;
    char usage[32];
    snprintf(usage, sizeof usage, "%s%s%s %s", qv_flags[k].letter ? qv_flags[k].letter : "",
             qv_flags[k].letter ? ", " : "", qv_flags[k].name,
             qv_flags[k].value ? qv_flags[k].value : "");
    fprintf(out, "  %-20s%s\n", usage, qv_flags[k].help);
  }
}

qv_status qv_find_flag(const char *word, size_t length, qv_flag *flag, qv_error *error) {
  for (*flag = 0; *flag < QV_FLAG_COUNT; ++*flag)
    if ((strlen(qv_flags[*flag].name) == length &&
         strncmp(word, qv_flags[*flag].name, length) == 0) ||
        (qv_flags[*flag].letter && strcmp(word, qv_flags[*flag].letter) == 0))
      return QV_OK;
  for (int k = 0; k < QV_COUNT(refused); k++)
    if (strcmp(word, refused[k].name) == 0)
      return QV_FAIL(error, QV_BAD_INPUT, "%s cannot be used: %s", word, refused[k].reason);
  return QV_FAIL(error, QV_BAD_INPUT, "unknown flag '%s': --help lists the flags", word);
}
