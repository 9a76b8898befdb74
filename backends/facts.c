#include "backends/facts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void qv_add_fact(qv_facts *facts, const char *label, const char *format, ...) {
  if (facts->count == QV_MOST_FACTS)
    return;
  qv_fact *fact = &facts->all[facts->count++];
  *fact = (qv_fact){.label = label};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fact->text, sizeof fact->text, format, arguments);
  va_end(arguments);
}

void qv_add_number(qv_facts *facts, const char *label, long number) {
  qv_add_fact(facts, label, "%ld", number);
  facts->all[facts->count - 1].is_number = true;
}

const char *qv_find_fact(const qv_facts *facts, const char *label) {
  for (const qv_fact *fact = facts->all; fact < facts->all + facts->count; fact++)
    if (strcmp(fact->label, label) == 0)
      return fact->text;
  return "";
}
