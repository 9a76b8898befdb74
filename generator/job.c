// The public functions that fill a job.
#include "cards/job.h"
#include "generator/pdf.h"

#include <stdio.h>
#include <stdlib.h>

qv_job *qv_new_job(void) {
  qv_job *job = malloc(sizeof *job);
  if (job)
    qv_init_job(job);
  return job;
}

void qv_free_job(qv_job *job) {
  free(job);
}

qv_status qv_set_job(qv_job *job, const char *key, const char *value, qv_error *error) {
  if (!job || !key || !value)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_set_job needs a job, a key and a value, not NULL");
  QV_TRY(qv_apply_key(job, key, value, error));
  // LHAPDF is loaded early, since MPI's plug-ins might bring an older C++ library than it needs.
  if (*job->pdf)
    qv_find_pdf_library();
  return QV_OK;
}

qv_status qv_read_job_card(qv_job *job, const char *path, qv_error *error) {
  qv_error ignored;
  error = error ? error : &ignored;
  if (!job || !path)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_read_job_card needs a job and a path, not NULL");
  qv_card card;
  QV_TRY(qv_load_card(path, &card, error));
  snprintf(job->card_path, sizeof job->card_path, "%s", path);
  job->card = card;
  if (card.name == path)
    job->card.name = job->card_path;
  return QV_OK;
}
