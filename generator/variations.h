// The weights that an event would have with other scales or densities, on the same history.
#ifndef QV_GENERATOR_VARIATIONS_H
#define QV_GENERATOR_VARIATIONS_H

#include "generator/completion.h"

#include <stdio.h>

enum { QV_MOST_VARIATIONS = 10000 };

typedef struct {
  double coupling, densities, emissions; // factors on those scales: MUR, MUF and ALPSFACT
  int choice;                            // of the first two, or 0 for the job's
  qv_pdf pdf;                            // it is closed with the variations, if it has `close`
  bool is_member;
} qv_variation;

typedef struct {
  int count, labels;
  qv_variation *all; // the first varies nothing
} qv_variations;

// In CMS's order. Close them even on failure.
qv_status qv_open_variations(const qv_job *job, const qv_collision *collision,
                             qv_variations *variations, qv_error *error);
void qv_close_variations(qv_variations *variations);

// The header's <initrwgt>.
void qv_print_variations(FILE *out, const qv_variations *variations);

// Writes all of each event's weight that a variation can change. Over that of the first variation,
// it is the factor on the weight. A set's tables stay in cache only if it takes many events in a
// row.
qv_status qv_vary(const qv_variation *variation, bool running, const qv_origin *origins,
                  size_t count, double *products, qv_error *error);

#endif
