// The table of parton densities that gives trials their rough weights.
#ifndef QV_GENERATOR_DENSITY_TABLE_H
#define QV_GENERATOR_DENSITY_TABLE_H

#include "generator/collision.h"

// For partons whose squared energy is at least `least_s`. Free the rows even on failure.
qv_status qv_tabulate_densities(const qv_collision *collision, const qv_setup *setup,
                                double least_s, qv_density_table *table, qv_error *error);

#endif
