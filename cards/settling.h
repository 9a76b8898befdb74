// Puts together what a job's keys and MadGraph's cards say. A key overrides a card, whichever came
// first.
#ifndef QV_CARDS_SETTLING_H
#define QV_CARDS_SETTLING_H

#include "cards/job.h"

// Gives a copy of the job with its cards read, and with its `lines`, `decays`, `run`, `energy`,
// `pdf` and `cuts` as they hold. The job must outlive the copy, which the caller frees, even on
// failure.
qv_status qv_settle_job(const qv_job *job, qv_job **settled, qv_error *error);

#endif
