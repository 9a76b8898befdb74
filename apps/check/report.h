// The outcome of a run in the words and numbers that the table, -j and the record share.
#ifndef QV_APPS_CHECK_REPORT_H
#define QV_APPS_CHECK_REPORT_H

#include "apps/check/measure.h"

typedef struct {
  const char *key; // cudacpp's
  double seconds;
} qv_timer;

// The times that the table is built on, by cudacpp's numbers: (1) is random numbers, (2) Rambo and
// cuts, and (3) matrix elements.
typedef enum {
  QV_TIME_123,
  QV_TIME_23,
  QV_TIME_1,
  QV_TIME_2,
  QV_TIME_3,
  QV_TIME_3A,
  QV_TIMES
} qv_time;

enum { QV_TIMERS = 16 };

typedef struct {
  const qv_session *session;
  const qv_measurement *measurement;
  const qv_phase_space *space;
  const qv_options *options; // these three are parts of the above
  const qv_engine *engine;
  const qv_result *result;
  bool partial;

  char process[2 * QV_SPELLING_SIZE]; // SIGMA_SM_GG_TTX_CPP
  const char *precision;              // DOUBLE or FLOAT
  char workflow[64];                  // CPP:DBL+CXS:...
  char random_layout[48], momenta_layout[48];
  char cpu[128], compiler[64], generator[48];
  char cuts[QV_CUTS_TEXT], parameters[QV_PARAMETERS_TEXT];
  char unit[16]; // of |M|^2

  double time[QV_TIMES];
  double rate[QV_TIMES];            // with cuts, (3) and (3a) count only the events evaluated
  double least_rate, greatest_rate; // of rate (3), among the repeats
  qv_timer timers[QV_TIMERS];
  double total_seconds;

  uint64_t normal; // events that passed the cuts and are finite
  qv_summary value, log_weight;
  qv_summary cross_section;   // in pb
  char no_cross_section[128]; // why there is none, or empty
} qv_report;

// `output_seconds` is the time spent writing events. The arguments must outlive the report.
qv_report qv_make_report(const qv_session *session, const qv_phase_space *space,
                         const qv_measurement *measurement, double output_seconds);

// What the backend has to say of the run.
static inline qv_facts qv_report_facts(const qv_report *r, qv_topic topic) {
  return qv_describe_engine(r->engine, topic, r->result->threads, r->rate[QV_TIME_3]);
}

// cudacpp's table, with a few more lines.
void qv_print_table(const qv_report *report, FILE *out);
void qv_print_rule(FILE *out, char character);

// A line with a maker's name for a device. "Processor" goes in lower case, because scripts would
// take its line for the one labelled "Process".
void qv_print_hardware(FILE *out, const char *label, const char *name);

// Appends a result to the JSON file that the options name.
qv_status qv_append_json(const qv_report *report, qv_error *error);

// The record of --json-file.
qv_status qv_write_record(const qv_report *report, FILE *out, qv_error *error);

#endif
