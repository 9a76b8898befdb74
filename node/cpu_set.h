// A set of CPUs by the operating system's numbers. It is plain data, so that ranks can exchange it.
#ifndef QV_NODE_CPU_SET_H
#define QV_NODE_CPU_SET_H

#include <stdbool.h>

enum { QV_CPU_WORD_BITS = 8 * sizeof(unsigned long), QV_CPU_WORDS = 8192 / QV_CPU_WORD_BITS };

typedef struct {
  unsigned long word[QV_CPU_WORDS];
} qv_cpu_set;

static inline int qv_cpu_count(const qv_cpu_set *set) {
  int count = 0;
  for (int k = 0; k < QV_CPU_WORDS; k++)
    count += __builtin_popcountl(set->word[k]);
  return count;
}

static inline qv_cpu_set qv_cpus_in_either(qv_cpu_set a, const qv_cpu_set *b) {
  for (int k = 0; k < QV_CPU_WORDS; k++)
    a.word[k] |= b->word[k];
  return a;
}

static inline qv_cpu_set qv_cpus_in_both(qv_cpu_set a, const qv_cpu_set *b) {
  for (int k = 0; k < QV_CPU_WORDS; k++)
    a.word[k] &= b->word[k];
  return a;
}

static inline bool qv_cpus_overlap(const qv_cpu_set *a, const qv_cpu_set *b) {
  const qv_cpu_set both = qv_cpus_in_both(*a, b);
  return qv_cpu_count(&both) > 0;
}

#endif
