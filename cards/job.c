#include "cards/job.h"

#include "cards/cuts_text.h"
#include "core/text/numbers.h"
#include "core/text/text_file.h"
#include "core/text/values.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// clang-format off
static const char *const keys[] = {
    "process", "add-process", "energy", "cuts", "alphas", "pdf", "scale", "model",
    "cards", "proc-card", "run-card", "madspin-card", "set", "pdf-weights", "weight-labels",
    "backend", "precision", "layout", "batch", "isa", "threads", "device", "mapping",
    "maxregcount", "block-events", "tile"};
enum { PROCESS, ADD_PROCESS, ENERGY, CUTS, ALPHAS, PDF, SCALE, MODEL,
       CARDS, PROC_CARD, RUN_CARD, MADSPIN_CARD, SET, PDF_WEIGHTS, WEIGHT_LABELS,
       BACKEND, PRECISION, LAYOUT, BATCH, ISA, THREADS, DEVICE, MAPPING,
       MAXREGCOUNT, BLOCK_EVENTS, TILE };
// clang-format on

static const char *const label_names[] = {"cms", "atlas"};
const char *const qv_scale_names[6] = {"clustered", "", "et", "ht", "ht/2", "sqrt(s)"};

void qv_init_job(qv_job *job) {
  *job = (qv_job){.process = "ee_mumu",
                  .energy = QV_DEFAULT_ENERGY,
                  .backend = qv_calling_thread_backend,
                  .settings.backend = qv_calling_thread_backend->name};
}

static qv_status read_int(const char *text, int least, int greatest, int *number, qv_error *error) {
  uint64_t count = 0;
  QV_TRY(qv_read_count(text, (uint64_t)least, (uint64_t)greatest, &count, error));
  *number = (int)count;
  return QV_OK;
}

static qv_status apply_setting(qv_job *job, int key, const char *value, qv_error *error) {
  qv_settings *s = &job->settings;
  const qv_backend *backend = NULL;
  int number = 0;
  switch (key) {
  case BACKEND: // one that is not built is refused only when it is needed
    if (qv_find_backend(value, &backend, error) == QV_BAD_INPUT)
      return QV_BAD_INPUT;
    job->backend = backend;
    s->backend = backend->name;
    return QV_OK;
  case PRECISION:
    QV_TRY(qv_read_choice(value, qv_precision_names, QV_PRECISION_COUNT, &number, error));
    s->precision = (qv_precision)number;
    return QV_OK;
  case LAYOUT:
    QV_TRY(qv_read_choice(value, qv_layout_names, QV_LAYOUT_COUNT, &number, error));
    s->layout = (qv_layout)number;
    job->layout_given = true;
    return QV_OK;
  case MAPPING:
    QV_TRY(qv_read_choice(value, qv_mapping_names, QV_MAPPING_COUNT, &number, error));
    s->mapping = (qv_mapping)number;
    return QV_OK;
  case BATCH:
    QV_TRY(read_int(value, QV_CHUNK, QV_MAX_BATCH, &number, error));
    s->batch_events = (size_t)number;
    return QV_OK;
  case ISA:
    s->isa = memcpy(job->isa, value, strlen(value) + 1);
    return QV_OK;
  case DEVICE:
    QV_TRY(read_int(value, 0, SHRT_MAX, &number, error));
    s->device = number + 1;
    return QV_OK;
  case THREADS:
    return read_int(value, 1, QV_MAX_THREADS, &s->threads, error);
  case MAXREGCOUNT:
    return read_int(value, 1, INT_MAX, &s->register_cap, error);
  default:
    return read_int(value, 1, INT_MAX, key == TILE ? &s->tile : &s->block_events, error);
  }
}

static qv_status apply_scale(qv_job *job, const char *value, qv_error *error) {
  double real = 0;
  int place = 0;
  if (qv_read_choice(value, qv_scale_names, QV_COUNT(qv_scale_names), &place, error) != QV_OK &&
      !(qv_parse_real(value, &real) && real >= 1e-3 && real <= 1e7))
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "'%s' is neither ht/2 nor a scale from 0.001 to 1e7 GeV, nor ht, et, sqrt(s) or clustered",
        value);
  job->scale = real;
  job->scale_choice = real > 0 ? QV_HALF_HT : place - 1;
  return QV_OK;
}

qv_status qv_change_parameter(qv_job *job, const char *const *words, qv_error *error) {
  int key = 0;
  const bool has_block = *words[2] && qv_parse_integer(words[1], &key);
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++) {
    const qv_parameter_facts *facts = qv_parameter_table + k;
    const char *block = qv_is_word(words[0], "width") ? "decay" : words[0];
    if (has_block ? key != facts->key || strcasecmp(block, qv_block_names[facts->block]) != 0
                  : strcasecmp(words[0], facts->name) != 0)
      continue;
    if (!qv_parse_real(words[1 + has_block], job->changes + k))
      return QV_FAIL(error, QV_BAD_INPUT, "'%.40s' is not a number", words[1 + has_block]);
    job->changed |= 1U << k;
    return qv_check_parameter(k, job->changes[k], error);
  }
  return QV_FAIL(error, QV_STOPPED, "'%.40s %.40s' is no parameter that can be set", words[0],
                 words[1]);
}

qv_status qv_apply_parameter_setting(qv_job *job, const char *text, qv_error *error) {
  char copy[QV_LONGEST_VALUE + 1];
  const qv_words words = qv_split_words(QV_COPY_TEXT(copy, text), "=");
  return words.count == 2 ? qv_change_parameter(job, words.word, error) : QV_STOPPED;
}

// It is applied again once the cards are read.
static qv_status check_setting(qv_job *job, const char *text, qv_error *error) {
  const qv_parameter_set before = job->changed;
  const qv_status status = qv_apply_parameter_setting(job, text, error);
  job->changed = before;
  if (status != QV_STOPPED)
    return status;
  qv_run_card trial = qv_without_run_card();
  if (qv_starts_with(text, "pdlabel2") || qv_apply_setting(&trial, text, error) == QV_OK)
    return QV_OK;
  memmove(error->message, error->message + strlen("set: "),
          sizeof error->message - strlen("set: "));
  return QV_BAD_INPUT;
}

// The cards are read when the job is settled.
static qv_status apply_to_cards(qv_job *job, int key, const char *value, qv_error *error) {
  switch (key) {
  case SET:
    if (job->setting_count == QV_MOST_SETTINGS)
      return QV_FAIL(error, QV_BAD_INPUT, "the limit is %d settings", QV_MOST_SETTINGS);
    QV_TRY(check_setting(job, value, error));
    QV_COPY_TEXT(job->run_settings[job->setting_count], value);
    job->setting_count++;
    return QV_OK;
  case WEIGHT_LABELS:
    return qv_read_choice(value, label_names, QV_COUNT(label_names), &job->weight_labels, error);
  default:
    qv_copy_text(key == CARDS         ? job->folder
                 : key == PDF_WEIGHTS ? job->pdf_weights
                                      : job->card_paths[key - PROC_CARD],
                 PATH_MAX, value);
    return QV_OK;
  }
}

static qv_status apply(qv_job *job, int key, const char *value, qv_error *error) {
  double real = 0;
  qv_cuts cuts;
  switch (key) {
  case PROCESS:
  case PDF:
    memcpy(key == PDF ? job->pdf : job->process, value, strlen(value) + 1);
    job->process_given |= key == PROCESS;
    return QV_OK;
  case ADD_PROCESS:
    if (job->added_count == QV_COUNT(job->added))
      return QV_FAIL(error, QV_BAD_INPUT, "the limit is %d processes in a sample",
                     QV_MOST_PROCESSES);
    memcpy(job->added[job->added_count++], value, strlen(value) + 1);
    return QV_OK;
  case ENERGY:
    QV_TRY(qv_read_real(value, &job->energy, error));
    job->energy_given = true;
    return QV_OK;
  case CUTS:
    QV_TRY(qv_parse_cuts(value, &cuts, error));
    job->cuts = cuts;
    QV_COPY_TEXT(job->cuts_text, value);
    return QV_OK;
  case ALPHAS:
    QV_TRY(qv_read_real(value, &real, error));
    QV_TRY(qv_check_parameter(QV_ALPHA_S, real, error));
    job->alpha_s = real;
    return QV_OK;
  case SCALE:
    return apply_scale(job, value, error);
  case MODEL:
    QV_TRY(qv_read_choice(value, qv_model_names, QV_MODEL_COUNT, &job->model, error));
    job->model_given = true;
    return QV_OK;
  default:
    return key < BACKEND ? apply_to_cards(job, key, value, error)
                         : apply_setting(job, key, value, error);
  }
}

qv_status qv_apply_key(qv_job *job, const char *key, const char *value, qv_error *error) {
  int found = 0;
  while (found < QV_COUNT(keys) && !qv_is_word(key, keys[found]))
    found++;
  if (found == QV_COUNT(keys))
    return QV_FAIL(error, QV_BAD_INPUT, "%.100s: there is no such key; generator.h lists them",
                   key);
  char trimmed[PATH_MAX];
  const int longest =
      found >= CARDS && found <= PDF_WEIGHTS && found != SET ? PATH_MAX - 1 : QV_LONGEST_VALUE;
  if (!qv_trim(value, trimmed, (size_t)longest + 1) || !*trimmed)
    return QV_FAIL(error, QV_BAD_INPUT, "%s: it needs a value of 1 to %d characters", key, longest);
  qv_error cause;
  const qv_status status = apply(job, found, trimmed, &cause);
  return status == QV_OK ? QV_OK : QV_FAIL(error, status, "%s: %s", key, cause.message);
}

// A model without a b mass has none, whatever the card says.
static qv_parameter_set fixed_by_model(const qv_job *job) {
  return job->model & QV_NO_B_MASS ? 1U << QV_BOTTOM_MASS | 1U << QV_BOTTOM_YUKAWA : 0;
}

// As in MadGraph, a mass that is changed leaves its Yukawa mass alone.
static void restrict_to_model(const qv_job *job, qv_parameters *parameters) {
  for (qv_parameter k = 0; job->changed && k < QV_PARAMETER_COUNT; k++)
    qv_set_parameter(parameters, k, qv_get_parameter(parameters, k));
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if (job->changed >> k & 1 && !(k == QV_ALPHA_S && job->alpha_s > 0))
      qv_set_parameter(parameters, k, job->changes[k]);
  if (fixed_by_model(job))
    parameters->bottom_mass = parameters->bottom_yukawa = 0;
}

qv_parameters qv_job_preview(const qv_job *job) {
  qv_parameters parameters = qv_model_parameters(job->model);
  if (*job->card_path)
    qv_preview_card(&job->card, &parameters);
  restrict_to_model(job, &parameters);
  return parameters;
}

static qv_parameter_set from_card(const qv_job *job, const qv_process *process, bool running) {
  const bool has_alpha_s = job->alpha_s > 0 || running;
  return process->needed & ~((unsigned)has_alpha_s << QV_ALPHA_S) & ~fixed_by_model(job) &
         ~job->changed;
}

// What a header lacks, and the model supplies.
static qv_parameter_set gaps_of(const qv_job *job) {
  return job->card_is_header ? qv_lacking_entries(&job->card) & ~(unsigned)QV_COUPLINGS : 0;
}

qv_status qv_job_parameters(const qv_job *job, const qv_process *process, bool running,
                            qv_parameters *parameters, qv_error *error) {
  *parameters = qv_model_parameters(job->model);
  if (job->alpha_s > 0)
    parameters->alpha_s = job->alpha_s;
  if (*job->card_path)
    QV_TRY(qv_apply_card(&job->card, from_card(job, process, running) & ~gaps_of(job), parameters,
                         error));
  restrict_to_model(job, parameters);
  return job->changed ? qv_check_parameters(parameters, error) : QV_OK;
}

// The card's values that are not the model's.
static qv_parameter_set changed_by_card(const qv_job *job) {
  const qv_parameters usual = qv_model_parameters(job->model);
  qv_parameter_set changed = 0;
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    changed |= job->card.entries[k].value != qv_get_parameter(&usual, k) ? 1U << k : 0;
  return changed & qv_sound_entries(&job->card);
}

static void tell_values(const qv_job *job, const qv_parameters *parameters, qv_parameter_set used,
                        const qv_card_listener *listener) {
  // Events bring their own alpha_s, and a header that repeats the model is no news.
  const qv_parameter_set shown = job->card_is_header ? changed_by_card(job) & ~(1U << QV_ALPHA_S)
                                                     : qv_sound_entries(&job->card);
  char values[QV_PARAMETERS_TEXT];
  qv_format_parameters(parameters, used & shown, values);
  qv_error text;
  qv_describe(&text, "from %s: %s", job->card.name, values);
  if (*values)
    listener->notice(listener->context, text.message);
}

void qv_tell_card(const qv_job *job, const qv_process *process, bool running,
                  qv_card_listener *listener) {
  enum { WARNINGS = 1 << QV_PARAMETER_COUNT };
  qv_parameters parameters;
  if (!*job->card_path || qv_job_parameters(job, process, running, &parameters, NULL) != QV_OK)
    return;
  const qv_parameter_set fresh = (from_card(job, process, running) | WARNINGS) & ~listener->told;
  listener->told |= fresh;
  tell_values(job, &parameters, fresh, listener);
  qv_error warnings = {""}, text;
  if (fresh & WARNINGS) {
    qv_list_card_warnings(&job->card, &warnings);
    qv_remark_on_entries(&job->card, changed_by_card(job) & fixed_by_model(job),
                         "is not used: the model has no b mass", &warnings);
  }
  qv_remark_on_entries(&job->card, fresh & gaps_of(job) & ~(1U << QV_ALPHA_S),
                       "is missing or faulty, so the model's value is used", &warnings);
  qv_describe(&text, "warning: %s", warnings.message);
  if (*warnings.message)
    listener->notice(listener->context, text.message);
}
