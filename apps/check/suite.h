// What --suite finds, and how it says so.
#ifndef QV_APPS_CHECK_SUITE_H
#define QV_APPS_CHECK_SUITE_H

#include "apps/check/report.h"

enum { QV_SUITE_SIZE = 5 };

typedef struct {
  FILE *table;
  int count; // of the processes so far
  struct {
    const char *name;
    double rate, chain_rate; // (3) and (123) of the table
    char *record;
  } rows[QV_SUITE_SIZE];
  qv_disturbance disturbance; // the worst
  qv_placement placement;     // of the last process
  bool is_on_cpus, asks_for_float;
} qv_suite;

// Prints a row, after the heading if it is the first. `deviation` is that of the checked values.
qv_status qv_add_to_suite(qv_suite *suite, const char *name, const qv_report *report,
                          double deviation, qv_error *error);

// Of a suite that is whole.
void qv_print_score(const qv_suite *suite);
void qv_write_suite_record(const qv_suite *suite, const qv_command *command, FILE *out);

void qv_free_suite(qv_suite *suite);

#endif
