// The form of each kernel's items: what they read, write and cost. With it, a scheduler or a
// backend can work on items of any kind.
#ifndef QV_CORE_FORMS_H
#define QV_CORE_FORMS_H

#include "core/program.h"

// An operand is described by the reals that it reads from its slot on, or by one of these.
enum { QV_NUMBER_OPERAND = -1, QV_OUTPUT_OPERAND = -2 };

// Lists of operands end at a zero. The kernels of the details and the colour sum have none here,
// since what they read depends on the program's columns.
typedef struct {
  uint32_t size; // reals written
  int operands[6], term_operands[QV_TERM_KINDS][5];
  uint32_t operations, term_operations[QV_TERM_KINDS];
} qv_form;

extern const qv_form qv_forms[QV_KERNEL_COUNT];

// What profiles and the explanation of a plan call the stages of each kernel.
extern const char *const qv_stage_names[QV_KERNEL_COUNT];

// Of one event. A fused multiply-add counts once, and so does a lone addition or multiplication.
// tests/count_operations.cpp checks these counts against the kernels.
uint32_t qv_item_operations(qv_kernel kernel, qv_item item, uint32_t columns);
uint64_t qv_count_operations(qv_stage stage, const qv_item *items, const uint32_t *operands,
                             uint32_t columns);

extern const uint32_t qv_unrolled_operations[]; // by kind

#endif
