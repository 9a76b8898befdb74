// How a backend describes itself. Programs print these facts, and need not know whose they are.
#ifndef QV_BACKENDS_FACTS_H
#define QV_BACKENDS_FACTS_H

#include <stdbool.h>

// Where the facts go. A backend may have none for a topic.
typedef enum {
  QV_ABOUT_CHOICES,  // --list: what it could run on
  QV_ABOUT_PLAN,     // --explain
  QV_ABOUT_VECTORS,  // the table, among the layouts
  QV_ABOUT_HARDWARE, // the table, before the node
  QV_ABOUT_RATE,     // the table, after the rates
  QV_ABOUT_JSON,     // the keys of -j
  QV_ABOUT_ATTEMPT,  // the columns of --tune, each padded to its label's width
  QV_ABOUT_ATTEMPT_CSV,
  QV_ABOUT_SWEEP // the hardware that --tune ran on, and then any footnotes
} qv_topic;

enum { QV_MOST_FACTS = 16, QV_FACT_TEXT = 320 };

typedef struct {
  const char *label;
  char text[QV_FACT_TEXT];
  bool is_number;
} qv_fact;

typedef struct {
  int count;
  qv_fact all[QV_MOST_FACTS];
} qv_facts;

// Any past QV_MOST_FACTS are dropped.
void qv_add_fact(qv_facts *facts, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void qv_add_number(qv_facts *facts, const char *label, long number);

// Empty if there is no such fact.
const char *qv_find_fact(const qv_facts *facts, const char *label);

#endif
