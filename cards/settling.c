#include "cards/settling.h"

#include "cards/command_cards.h"
#include "cards/cuts_text.h"
#include "core/text/values.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

// The sets that CMS puts in for $DEFAULT_PDF_SETS.
enum { CMS_FIVE_FLAVOURS = 325300, CMS_FOUR_FLAVOURS = 325500 };

static const char *const patterns[QV_CARD_KINDS] = {[QV_PROCESS_CARD] = "*proc_card*.dat",
                                                    [QV_RUN_CARD] = "*run_card.dat",
                                                    [QV_MADSPIN_CARD] = "*madspin_card.dat",
                                                    [QV_CUSTOMISATION] = "*customizecards.dat",
                                                    [QV_PARAMETER_CARD] = "*param_card.dat"};

static void warn(qv_job *job, const char *subject, const char *remark) {
  const qv_error before = job->warnings;
  qv_describe(&job->warnings, "%s%s%s %s", before.message, *before.message ? "; " : "", subject,
              remark);
}

// CMS's scripts would build these into MadGraph.
static qv_status judge_other_file(qv_job *job, const char *name, qv_error *error) {
  if (fnmatch("*.f", name, FNM_PERIOD) == 0 || fnmatch("*.patch", name, FNM_PERIOD) == 0)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%s/%s: changes to MadGraph's code are not supported. To run without it, name "
                   "the cards one by one",
                   job->folder, name);
  bool is_card = false;
  for (int k = 0; k < QV_CARD_KINDS; k++)
    is_card |= fnmatch(patterns[k], name, 0) == 0;
  if (!is_card && fnmatch("*.dat", name, FNM_PERIOD) == 0)
    warn(job, name, "is not used: its name is none of the five cards'");
  return QV_OK;
}

// `found` has a bit for each kind that the folder has given so far.
static qv_status note_file(qv_job *job, const char *name, unsigned *found, qv_error *error) {
  for (int k = 0; *name != '.' && k < QV_CARD_KINDS; k++) {
    if (fnmatch(patterns[k], name, 0) != 0)
      continue;
    if (*found >> k & 1)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "%s holds more than one job, with %s and %s: name the cards one by one",
                     job->folder, strrchr(job->card_paths[k], '/') + 1, name);
    if (*job->card_paths[k])
      continue;
    if (snprintf(job->card_paths[k], PATH_MAX, "%s/%s", job->folder, name) >= PATH_MAX)
      return QV_FAIL(error, QV_BAD_INPUT, "the path of %s is too long", name);
    *found |= 1U << k;
  }
  return judge_other_file(job, name, error);
}

static qv_status look_into_folder(qv_job *job, qv_error *error) {
  for (size_t length = strlen(job->folder); length > 1 && job->folder[length - 1] == '/';)
    job->folder[--length] = '\0';
  DIR *folder = opendir(job->folder);
  if (!folder)
    return QV_FAIL(error, QV_IO_FAILED, "cannot read the folder %s: %s", job->folder,
                   strerror(errno));
  qv_status status = QV_OK;
  unsigned found = 0;
  for (const struct dirent *entry = NULL; status == QV_OK && (entry = readdir(folder));)
    status = note_file(job, entry->d_name, &found, error);
  closedir(folder);
  QV_TRY(status);
  for (int k = QV_PROCESS_CARD; k <= QV_RUN_CARD; k++)
    if (!*job->card_paths[k] && !(k == QV_PROCESS_CARD && job->process_given))
      return QV_FAIL(error, QV_BAD_INPUT, "%s has no %s", job->folder, patterns[k]);
  return QV_OK;
}

static qv_status apply_settings(qv_job *job, qv_run_card *run, qv_error *error) {
  for (int k = 0; k < job->setting_count; k++)
    if (qv_apply_parameter_setting(job, job->run_settings[k], error) != QV_OK)
      QV_TRY(qv_apply_setting(run, job->run_settings[k], error));
  return QV_OK;
}

static qv_status read_cards(qv_job *job, qv_error *error) {
  char(*paths)[PATH_MAX] = job->card_paths;
  if (*job->folder)
    QV_TRY(look_into_folder(job, error));
  if (*paths[QV_PROCESS_CARD])
    QV_TRY(qv_read_process_card(paths[QV_PROCESS_CARD], job, error));
  if (*paths[QV_RUN_CARD])
    QV_TRY(qv_read_run_card(paths[QV_RUN_CARD], &job->run, error));
  if (*paths[QV_MADSPIN_CARD])
    QV_TRY(qv_read_madspin_card(paths[QV_MADSPIN_CARD], job, error));
  if (*paths[QV_CUSTOMISATION])
    QV_TRY(qv_read_customisation(paths[QV_CUSTOMISATION], job, error));
  if (*job->card_path)
    QV_COPY_TEXT(paths[QV_PARAMETER_CARD], job->card_path);
  else if (*paths[QV_PARAMETER_CARD])
    QV_TRY(qv_load_card(QV_COPY_TEXT(job->card_path, paths[QV_PARAMETER_CARD]), &job->card, error));
  QV_TRY(apply_settings(job, &job->run, error));
  for (qv_parameter k = 0; job->model & QV_NO_B_MASS && k < QV_PARAMETER_COUNT; k++)
    if ((k == QV_BOTTOM_MASS || k == QV_BOTTOM_YUKAWA) && job->changed >> k & 1 &&
        job->changes[k] != 0)
      warn(job, qv_parameter_table[k].name, "is not used: the model has no b mass");
  return QV_OK;
}

static void add_line(qv_job *job, const char *text) {
  QV_COPY_TEXT(job->lines[job->line_count].text, text);
  job->line_count++;
}

static qv_status list_processes(qv_job *job, qv_error *error) {
  if (!job->line_count && (job->process_given || !job->added_count))
    add_line(job, job->process);
  if (job->line_count + job->added_count > QV_MOST_PROCESSES)
    return QV_FAIL(error, QV_BAD_INPUT, "the limit is %d processes in a sample", QV_MOST_PROCESSES);
  for (int k = 0; k < job->added_count; k++)
    add_line(job, job->added[k]);
  return QV_OK;
}

static qv_status settle_beams(qv_job *job, qv_error *error) {
  const qv_run_card *run = &job->run;
  if (run->lpp1 != QV_UNSTATED && run->lpp2 != QV_UNSTATED && (run->lpp1 == 0) != (run->lpp2 == 0))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%s: lpp1 and lpp2: a proton against another kind of beam is not supported",
                   run->beams.message);
  if (job->energy_given || run->ebeam1 + run->ebeam2 == 0)
    return QV_OK;
  if (run->ebeam1 != run->ebeam2)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%s: ebeam1 and ebeam2: beams of different energies are not supported",
                   run->beams.message);
  job->energy = 2 * run->ebeam1;
  job->energy_given = true;
  return QV_OK;
}

static void settle_pdf(qv_job *job) {
  const qv_run_card *run = &job->run;
  if (*job->pdf || run->lpp1 == 0 || run->lpp2 == 0 || !*run->pdlabel ||
      strcmp(run->pdlabel, "none") == 0)
    return;
  const int usual = qv_job_preview(job).bottom_mass == 0 ? CMS_FIVE_FLAVOURS : CMS_FOUR_FLAVOURS;
  job->pdf_is_cards = true;
  if (strcmp(run->pdlabel, "lhapdf") != 0 && run->lhaid != qv_without_run_card().lhaid)
    warn(job, "lhaid", "is not used: pdlabel is not lhapdf");
  if (strcmp(run->pdlabel, "lhapdf") == 0)
    snprintf(job->pdf, sizeof job->pdf, "%d", run->lhaid == QV_UNSTATED ? usual : (int)run->lhaid);
  else
    QV_COPY_TEXT(job->pdf, run->pdlabel);
}

// It takes the place of the other cuts that keep jets apart. Cards leave those at their defaults,
// so only a harder one is worth a warning, or a default that is set by name.
static void make_way_for_xqcut(qv_job *job) {
  static const char *const names[] = {"ptj", "mmjj", "drjj", "drjl"};
  const double xqcut = job->run.xqcut;
  qv_cuts usual;
  qv_parse_cuts("madgraph", &usual, NULL);
  for (int k = 0; k < QV_COUNT(names); k++) {
    bool is_maximum = false, is_named = strstr(job->cuts_text, names[k]);
    for (int n = 0; n < job->setting_count; n++)
      is_named |= qv_starts_with(job->run_settings[n], names[k]);
    double *cut = qv_find_cut(&job->cuts, names[k], &is_maximum);
    const double asked = *cut;
    if (qv_starts_with(names[k], "dr"))
      *cut = 0;
    else
      *cut = job->run.auto_ptj_mjj != 0 && asked >= 0 ? xqcut : asked > xqcut ? 0 : asked;
    if (asked > *cut && (is_named || asked != *qv_find_cut(&usual, names[k], &is_maximum)))
      warn(job, names[k], "is not used: xqcut takes its place");
  }
}

static qv_status settle_cuts(qv_job *job, qv_error *error) {
  qv_cuts *cuts = &job->cuts;
  *cuts = job->run.cuts;
  if (*job->cuts_text)
    QV_TRY(qv_change_cuts(job->cuts_text, cuts, error));
  qv_run_card again = {.cuts = *cuts}; // a setting overrides the defaults that `madgraph` brings
  QV_COPY_TEXT(again.pdlabel, job->run.pdlabel);
  QV_TRY(apply_settings(job, &again, error));
  *cuts = again.cuts;
  if (job->run.xqcut > 0)
    make_way_for_xqcut(job);
  if (cuts->last_jet == (qv_job_preview(job).bottom_mass == 0 ? 5 : 4))
    cuts->last_jet = 0;
  return qv_finish_cuts(cuts, error);
}

qv_status qv_settle_job(const qv_job *job, qv_job **settled, qv_error *error) {
  qv_job *copy = *settled = malloc(sizeof *copy);
  if (!copy)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a job");
  *copy = *job;
  copy->run = qv_without_run_card();
  QV_TRY(read_cards(copy, error));
  QV_TRY(list_processes(copy, error));
  QV_TRY(settle_beams(copy, error));
  settle_pdf(copy);
  return settle_cuts(copy, error);
}
