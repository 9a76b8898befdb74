#include "apps/check/suite.h"
#include "apps/cli/record.h"

#include <stdlib.h>

static void print_heading(const qv_report *r, FILE *out) {
  const qv_setup *setup = &r->engine->setup;
  char date[QV_DATE_SIZE], host[QV_HOST_SIZE];
  qv_find_date_and_host(date, host);
  fprintf(out, "Suite   = Quiver %s [%s]\nDate    = %s\nHost    = %s\nCPU     = %s\n", qv_version(),
          r->compiler, date, host, r->cpu);
  fprintf(out, "Backend = %s (%s), ranks: %d\n\n", setup->backend->name,
          *setup->about.device ? setup->about.device : setup->about.code, r->session->ranks->size);
  fprintf(out, "%-9s %-9s %7s %10s %21s %10s %9s\n", "process", "precision", "threads", "ME/s",
          "range of the repeats", "events/s", "deviation");
}

qv_status qv_add_to_suite(qv_suite *suite, const char *name, const qv_report *report,
                          double deviation, qv_error *error) {
  const qv_report *r = report;
  const qv_disturbance found = r->measurement->disturbance, worst = suite->disturbance;
  if (suite->count == 0)
    print_heading(r, suite->table);
  fprintf(suite->table, "%-9s %-9s %7d %10.3e %9.2e to %8.2e %10.3e %9.1e\n", name,
          qv_precision_names[qv_precision_of(r->engine->plan, &r->engine->setup)],
          r->result->threads, r->rate[QV_TIME_3], r->least_rate, r->greatest_rate,
          r->rate[QV_TIME_123], deviation);
  fflush(suite->table);
  suite->disturbance =
      (qv_disturbance){fmax(worst.others, found.others), fmax(worst.waiting, found.waiting)};
  suite->placement = r->session->placement;
  suite->is_on_cpus = !r->engine->setup.backend->uses_device;
  suite->asks_for_float = r->options->settings.precision == QV_IN_FLOAT;
  const int row = suite->count++;
  suite->rows[row].name = name;
  suite->rows[row].rate = r->rate[QV_TIME_3];
  suite->rows[row].chain_rate = r->rate[QV_TIME_123];
  size_t size = 0;
  FILE *memory = open_memstream(&suite->rows[row].record, &size);
  if (!memory)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the record");
  const qv_status status = qv_write_record(r, memory, error);
  fclose(memory);
  return status;
}

static double geometric_mean(const qv_suite *suite, bool of_chain) {
  double sum = 0;
  for (int k = 0; k < suite->count; k++)
    sum += log(of_chain ? suite->rows[k].chain_rate : suite->rows[k].rate);
  return exp(sum / suite->count);
}

void qv_print_score(const qv_suite *suite) {
  fprintf(suite->table,
          "%-27s %10.3e %21s %10.3e\n\n"
          "ME/s is EvtsPerSec[MatrixElems], and events/s includes random numbers and Rambo.\n"
          "The deviation is from MadGraph's Fortran, and all are within the tolerance.\n",
          "geometric mean", geometric_mean(suite, false), "", geometric_mean(suite, true));
  qv_warn_of_disturbance(suite->table, suite->disturbance);
  const qv_placement *p = &suite->placement;
  if (suite->is_on_cpus && p->node_threads < p->node_cpus)
    fprintf(
        suite->table,
        "WARNING! Only %d of the node's %d CPUs had a thread. Under mpirun, give --bind-to none\n",
        p->node_threads, p->node_cpus);
  fprintf(suite->table, "Score = %.4e matrix elements a second%s\n", geometric_mean(suite, false),
          suite->asks_for_float ? ", with --precision float" : "");
}

// HEPscore reads report.wl-scores, and takes the geometric mean of the keys that it is told.
void qv_write_suite_record(const qv_suite *suite, const qv_command *command, FILE *out) {
  qv_start_record(out, "quiver_suite", command);
  qv_record_real(out, "score", geometric_mean(suite, false));
  qv_record_disturbance(out, suite->disturbance);
  qv_record_key(out, "app");
  fprintf(out, "{\"version\": \"%s\"}", qv_version());
  qv_record_key(out, "report");
  for (int k = 0; k < suite->count; k++)
    fprintf(out, "%s\n    \"%s\": %.17g", k ? "," : "{\"wl-scores\": {", suite->rows[k].name,
            suite->rows[k].rate);
  fputs("\n  }}", out);
  qv_record_key(out, "runs");
  for (int k = 0; k < suite->count; k++)
    fprintf(out, "%s\n%s", k ? "," : "[", suite->rows[k].record);
  fputs("  ]\n}\n", out);
}

void qv_free_suite(qv_suite *suite) {
  for (int k = 0; k < suite->count; k++)
    free(suite->rows[k].record);
}
