// Which exchanges of massless flavours leave the values of a process as they are, or change them
// only by an element of the CKM matrix.
#ifndef QV_CORE_SYMMETRY_H
#define QV_CORE_SYMMETRY_H

#include "core/spelling.h"

// A photon and Z tell up from down, and a W ties the two quarks of a generation together. A single
// W singles out the two flavours that it changes. Electrons and muons go with any but the first.
typedef enum {
  QV_NO_EXCHANGE,
  QV_ONLY_LEPTONS,
  QV_GENERATIONS,
  QV_LIKE_CHARGES,
  QV_ANY_QUARKS,
  QV_ONE_W
} qv_exchange_kind;

typedef struct {
  qv_exchange_kind kind;
  int last_quark; // that takes part
  int changed[2]; // by the one W: the down-type flavour, and the up-type one
} qv_exchange;

typedef struct {
  bool by_step; // whether each step has its own flavours, or else the first holds for all together
  qv_exchange steps[QV_MAX_PARTS];
  double mixing; // the product of |V|^2 over the steps with one W
} qv_exchanges;

// Of a chain that has been built into `process`. `b_apart` keeps even a massless b out.
qv_exchanges qv_find_exchanges(const qv_spelling *chain, const qv_process *process,
                               const qv_parameters *parameters, bool b_apart);

// Renames the flavours in the order in which they appear.
void qv_rename_flavours(qv_exchange symmetry, int *ids, int count);

#endif
