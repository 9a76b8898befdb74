// The cards that hold commands of MadGraph: the process card, MadSpin's, and CMS's customizecards.
#ifndef QV_CARDS_COMMAND_CARDS_H
#define QV_CARDS_COMMAND_CARDS_H

#include "cards/job.h"

// Each changes a job that qv_settle_job is filling in. The first gives it its processes and its
// model, unless it was given those.
qv_status qv_read_process_card(const char *path, qv_job *job, qv_error *error);
qv_status qv_read_madspin_card(const char *path, qv_job *job, qv_error *error);
qv_status qv_read_customisation(const char *path, qv_job *job, qv_error *error);

#endif
