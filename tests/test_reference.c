// MadGraph's Fortran values, on every backend, instruction set and layout.
#include "tests/support/events.h"

#include <stdio.h>
#include <stdlib.h>

enum { EVENTS = 64, NEAR_THRESHOLD = 24, MOST_ROWS = 144, MOST_FLOWS = 24 };

static FILE *open_data(const char *name, const char *suffix) {
  char path[512];
  snprintf(path, sizeof path, "%s/%s%s", QV_DATA, name, suffix);
  FILE *file = fopen(path, "r");
  cr_assert(file != NULL, "%s", path);
  return file;
}

static char *read_numbers(char *text, double *numbers, int count) {
  for (int k = 0; k < count; k++)
    numbers[k] = strtod(text, &text);
  return text;
}

static int by_size(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void check_file(const qv_process *process, const char *name, const char *suffix,
                       const qv_parameters *parameters, qv_plan_options options) {
  static double momenta[EVENTS * EVENT_WIDTH];
  double alpha_s[EVENTS], truth[EVENTS] = {0};
  const int width = 4 * process->leg_count;
  FILE *file = open_data(name, suffix);
  size_t count = 0;
  for (char line[2048]; count < EVENTS && fgets(line, sizeof line, file);) {
    if (line[0] == '#')
      continue;
    char *rest = read_numbers(line, momenta + count * (size_t)width, width);
    read_numbers(read_numbers(rest, &alpha_s[count], 1), &truth[count], 1);
    count++;
  }
  fclose(file);
  cr_assert(count == EVENTS);

  named_setup setups[MOST_SETUPS];
  for (int k = list_setups(process, true, setups); k--;) {
    qv_engine engine = open_setup(process, parameters, &setups[k], options);
    double values[EVENTS];
    memset(values, 0xFF, sizeof values);
    MUST(qv_evaluate(&engine, EVENTS, momenta, alpha_s, values, &error));
    qv_engine_close(&engine);
    for (int event = 0; event < EVENTS; event++) {
      values[event] = deviation(values[event], truth[event]);
      cr_assert(values[event] <= (event == NEAR_THRESHOLD ? 1e-7 : 1e-9), "%s on %s, event %d: %g",
                name, setups[k].name, event + 1, values[event]);
    }
    qsort(values, EVENTS, sizeof *values, by_size);
    cr_assert(values[EVENTS / 2] <= 1e-13, "%s on %s: median", name, setups[k].name);
  }
}

Test(reference, every_process_on_offer) {
  for (const qv_named_process *named = qv_processes; named->name; named++) {
    const qv_process process = process_of(named->name);
    check_file(&process, named->name, ".txt", NULL, (qv_plan_options){0});
  }
}

Test(reference, other_parameters) {
  qv_parameters card2 = qv_default_parameters();
  MUST(qv_read_card(QV_DATA "/card2.dat", NULL, &card2, &error));
  const char *names[] = {"ee_mumu", "gg_ttg", "gg_ttgg"};
  for (int k = 0; k < QV_COUNT(names); k++) {
    const qv_process process = process_of(names[k]);
    check_file(&process, names[k], ".card2.txt", &card2, (qv_plan_options){0});
  }
}

Test(reference, four_leptons_in_the_general_walk) {
  const qv_process leptons = process_of("ee_mumu");
  check_file(&leptons, "ee_mumu", ".txt", NULL, (qv_plan_options){.general_walk = true});
}

Test(reference, further_processes) {
  enum { EACH = 2 };
  FILE *file = open_data("further", ".txt");
  int processes = 0;
  for (char line[2048]; fgets(line, sizeof line, file);) {
    if (line[0] == '#')
      continue;
    const qv_process process = process_of(strtok(line, "\n") + strlen("process "));
    const int width = 4 * process.leg_count;
    double momenta[EACH * EVENT_WIDTH], alpha_s[EACH], truth[EACH], values[EACH];
    for (int k = 0; k < EACH; k++) {
      cr_assert(fgets(line, sizeof line, file));
      char *rest = read_numbers(line, momenta + (size_t)k * (size_t)width, width);
      read_numbers(read_numbers(rest, &alpha_s[k], 1), &truth[k], 1);
    }
    named_setup setups[MOST_SETUPS];
    for (int s = list_setups(&process, false, setups); s--;) {
      qv_engine engine = open_setup(&process, NULL, &setups[s], (qv_plan_options){0});
      MUST(qv_evaluate(&engine, EACH, momenta, alpha_s, values, &error));
      for (int k = 0; k < EACH; k++)
        cr_assert(deviation(values[k], truth[k]) < 1e-11, "%s on %s", process.spelling,
                  setups[s].name);
      qv_engine_close(&engine);
    }
    processes++;
  }
  fclose(file);
  cr_assert(processes == 28);
}

// Equal up to the numbering of the tags.
static void check_tags(const qv_engine *engine, int flow, const double *truth) {
  int tags[2 * QV_MAX_LEGS];
  MUST(qv_get_flow(engine, flow, tags, &error));
  for (int a = 0; a < 2 * qv_particle_count(engine); a++)
    for (int b = 0; b <= a; b++)
      cr_assert((tags[a] == 0) == (truth[a] == 0) && (tags[a] == tags[b]) == (truth[a] == truth[b]),
                "flow %d", flow);
}

// A tiny value is a difference of large amplitudes, so its error goes with the root of the total.
static void check_share(double value, double truth, double total, const char *line) {
  cr_assert(fabs(value - truth) <= 1e-9 * truth + 1e-14 * sqrt(truth * total) + 1e-28 * total,
            "%.17e, not %s", value, line);
}

static void check_flows_file(qv_engine *engine, const char *name) {
  const int legs = qv_particle_count(engine);
  double helicities[MOST_ROWS] = {0}, flows[MOST_FLOWS] = {0}, total = 0;
  int compared = 0, events = 0;
  FILE *file = open_data(name, ".flows.txt");
  for (char line[2048]; fgets(line, sizeof line, file);) {
    char *rest = line + strcspn(line, " ");
    const int index = (int)strtol(rest, &rest, 10) - 1;
    double numbers[EVENT_WIDTH + 2];
    read_numbers(rest, numbers, QV_COUNT(numbers));
    if (strncmp(line, "helicity", 8) == 0) {
      int row[QV_MAX_LEGS];
      MUST(qv_get_helicity(engine, index + 1, row, &error));
      for (int leg = 0; leg < legs; leg++)
        cr_assert(row[leg] == numbers[leg], "%s", line);
    } else if (strncmp(line, "flow", 4) == 0) {
      check_tags(engine, index + 1, numbers);
    } else if (strncmp(line, "event", 5) == 0) {
      const double *extras = numbers + (size_t)4 * legs;
      const qv_details details = {
          .size = sizeof details, .helicity_values = helicities, .flow_weights = flows};
      MUST(qv_evaluate_details(engine, 1, numbers, extras, &total, &details, &error));
      cr_assert(deviation(total, extras[1]) < 1e-9);
      events++;
    } else if (line[0] != '#') {
      check_share(line[0] == 'm' ? helicities[index] : flows[index], numbers[0], total, line);
      compared++;
    }
  }
  cr_assert(events && compared == events * (qv_helicity_count(engine) + qv_flow_count(engine)));
  fclose(file);
}

Test(reference, helicities_and_flows) {
  const char *names[] = {"ee_mumu",
                         "gg_tt",
                         "gg_ttg",
                         "gg_ttgg",
                         "uux_ttg",
                         "gg_ggg",
                         "uu_uuuux",
                         "gg_evtb",
                         "ee_uuuu",
                         "gg_bbbb",
                         "sm-more/ee_tataa",
                         "sm-more/ee_ww",
                         "sm-more/gg_tt_bwbw",
                         "sm-more/gg_tth",
                         "sm-more/udx_wgg",
                         "sm-more/udx_wz",
                         "sm-more/uux_uux_qed2",
                         "sm-more/uux_wwg",
                         "sm-more/wz_wh"};
  for (int n = 0; n < QV_COUNT(names); n++) {
    char line[128];
    FILE *file = open_data(names[n], ".flows.txt");
    cr_assert(fgets(line, sizeof line, file) && strtok(line, "\n"));
    fclose(file);
    const qv_process process = process_of(line + strlen("# process: "));
    named_setup setups[MOST_SETUPS];
    for (int k = list_setups(&process, true, setups); k--;) {
      qv_engine engine = open_setup(&process, NULL, &setups[k], (qv_plan_options){0});
      check_flows_file(&engine, names[n]);
      qv_engine_close(&engine);
    }
  }
}
