// The public functions that fill a job.
#include "cards/settling.h"
#include "core/growing.h"
#include "core/text/locale.h"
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
  if (*job->pdf || *job->folder || *job->card_paths[QV_RUN_CARD] || job->setting_count)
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

qv_status qv_get_card_run(const qv_job *job, qv_run *run, qv_error *error) {
  qv_error ignored;
  error = error ? error : &ignored;
  if (!job || !run)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_get_card_run needs a job and a run, not NULL");
  qv_run ours = {0};
  QV_TRY(qv_take_struct("qv_run", run, &ours, sizeof ours, error));
  qv_job *settled = NULL;
  const qv_locale locale = qv_enter_c_locale();
  const qv_status status = qv_settle_job(job, &settled, error);
  qv_leave_c_locale(locale);
  if (status == QV_OK && settled->run.nevents != QV_UNSTATED)
    ours.events = (uint64_t)settled->run.nevents;
  if (status == QV_OK && settled->run.iseed > 0)
    ours.seed = (uint64_t)settled->run.iseed;
  free(settled);
  return status == QV_OK ? qv_give_struct("qv_run", &ours, sizeof ours, run, error) : status;
}
