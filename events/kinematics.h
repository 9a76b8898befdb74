// Tells whether a user's momenta are physical, and if not, what the likely mistake is.
#ifndef QV_EVENTS_KINEMATICS_H
#define QV_EVENTS_KINEMATICS_H

#include "core/process.h"

#include <stdbool.h>

// False if the momenta balance and are on shell, or are not finite. Otherwise describes the fault.
bool qv_find_kinematic_fault(const qv_process *process, const qv_parameters *parameters,
                             const double *momenta, qv_error *fault);

// The same where the file names each particle, so that no order can be wrong. A wrong mass is
// reported once for each kind of particle, and an imbalance once. Start `reported` from zero.
typedef struct {
  qv_species masses;
  bool imbalance;
} qv_reported_faults;

bool qv_find_particle_fault(const qv_process *process, const qv_parameters *parameters,
                            const double *momenta, qv_reported_faults *reported, qv_error *fault);

#endif
