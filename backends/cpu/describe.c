// What the CPU backends say of themselves.
#include "backends/cpu/cpu.h"

#include <unistd.h>

// The events in a vector of the matrix elements.
static int vector_events(const qv_subject *subject) {
  const int lanes = ((const qv_isa *)subject->setup->own)->lanes;
  return lanes > 1 && qv_precision_of(subject->plan, subject->setup) == QV_IN_FLOAT ? 2 * lanes
                                                                                    : lanes;
}

static void list_isas(qv_facts *facts) {
  for (const qv_isa *isa = qv_isas; isa < qv_isas + qv_isa_count; isa++)
    qv_add_fact(facts, isa->name, "%s%s", isa->runs_here() ? "runs here" : "not on this CPU",
                isa == qv_best_isa() ? " (default)" : "");
}

static void describe_vectors(const qv_subject *subject, qv_facts *facts) {
  const qv_isa *isa = subject->setup->own;
  const char *label = "Internal loops fptype_sv";
  if (isa->lanes == 1)
    qv_add_fact(facts, label, "SCALAR ('%s': %s)", isa->tag, isa->description);
  else
    qv_add_fact(facts, label, "VECTOR[%d] ('%s': %s)", vector_events(subject), isa->tag,
                isa->description);
}

void qv_describe_cpu(const qv_subject *subject, qv_topic topic, qv_facts *facts) {
  const qv_settings *s = subject->settings;
  switch (topic) {
  case QV_ABOUT_CHOICES:
    list_isas(facts);
    break;
  case QV_ABOUT_PLAN:
    qv_add_fact(facts, "Workspace per thread", "%zu bytes (%d events at once)",
                qv_event_bytes(subject->plan, qv_precision_of(subject->plan, subject->setup)) *
                    (size_t)vector_events(subject),
                vector_events(subject));
    break;
  case QV_ABOUT_VECTORS:
    describe_vectors(subject, facts);
    break;
  case QV_ABOUT_HARDWARE:
    qv_add_fact(facts, "OMP threads / `nproc --all`", "%d / %ld", subject->threads,
                sysconf(_SC_NPROCESSORS_CONF));
    break;
  case QV_ABOUT_RATE:
    qv_add_fact(facts, "EvtsPerSecPerThread     (3)", "( %.6e                 )  sec^-1",
                subject->rate / subject->threads);
    break;
  case QV_ABOUT_JSON:
    qv_add_number(facts, "Threads", subject->threads);
    break;
  case QV_ABOUT_ATTEMPT:
    qv_add_fact(facts, "isa    ", "%-7s", s->isa);
    qv_add_fact(facts, "layout", "%-6s", qv_layout_names[s->layout]);
    qv_add_fact(facts, " batch", "%6zu", s->batch_events);
    break;
  case QV_ABOUT_ATTEMPT_CSV:
    qv_add_fact(facts, "isa", "%s", s->isa);
    qv_add_number(facts, "batch", (long)s->batch_events);
    break;
  case QV_ABOUT_SWEEP:
    qv_add_fact(facts, "hardware", "%d CPU thread(s)", subject->threads);
    break;
  }
}
