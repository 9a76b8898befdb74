// An event as a checkpoint stores it.
#ifndef QV_GENERATOR_RECORD_H
#define QV_GENERATOR_RECORD_H

#include "core/plan.h"
#include "events/lhe_output.h"
#include "sampling/channels/channels.h"

#include <stddef.h>

// Under a ceiling c, its weight is the greater of `weight` and c times `surplus`.
typedef struct {
  uint64_t order; // a random number, by which the events of a round are shuffled
  double weight;
  double surplus; // 1, unless the first stage let it through too rarely
  double scale, alpha_s;
  uint64_t subprocess; // its place among those of its line
  int16_t level;       // the highest ceiling under which it is an event
  uint8_t line, leg_count, resonance_count;
  uint8_t is_inherited; // from a checkpoint of version 1
  uint16_t resonance_legs[QV_MAX_FINALS];
  int8_t resonance_ids[QV_MAX_FINALS]; // a mother stands before its daughters
  int8_t ids[QV_MAX_LEGS], helicities[QV_MAX_LEGS];
  uint8_t tags[QV_MAX_LEGS][2];    // less 500, or 0
  double momenta[4 * QV_MAX_LEGS]; // in the laboratory. Only those of the run's legs are stored
} qv_record;

enum { QV_TAG_OFFSET = 500 };

static inline int qv_tag_of(const qv_record *record, int leg, int side) {
  return record->tags[leg][side] ? QV_TAG_OFFSET + record->tags[leg][side] : 0;
}

// Records that stand `size` bytes apart. Copy one out with qv_get_record.
typedef struct {
  size_t size, count;
  char *data; // the owner frees it
} qv_records;

static inline size_t qv_record_size(int legs) {
  return offsetof(qv_record, momenta) + (size_t)legs * sizeof(double[4]);
}

static inline void qv_get_record(const qv_records *records, size_t k, qv_record *record) {
  memcpy(record, records->data + k * records->size, records->size);
}

static inline void qv_put_record(qv_records *records, const qv_record *record) {
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the caller has made room
  memcpy(records->data + records->count++ * records->size, record, records->size);
}

// Sorts them by their `order`.
qv_status qv_shuffle_records(qv_records *records, qv_error *error);

// Keeps mothers before their daughters.
void qv_add_resonance(qv_record *record, qv_legs legs, int id);

// Lists the resonances of a record that has all else. Those of a decay chain always count, and
// other s-channel poles within so many widths.
void qv_find_resonances(const qv_plan *plan, double widths, qv_record *record);

// With the resonances as mothers. It takes the weight as it is, and sets no process. A leg whose
// `jet_scales` is 0 gets `exempt`.
void qv_unfold_record(const qv_record *record, const qv_parameters *parameters,
                      const double *jet_scales, double exempt, qv_lhe_event *event);

#endif
