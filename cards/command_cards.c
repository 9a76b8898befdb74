#include "cards/command_cards.h"

#include "cards/cuts_text.h"
#include "core/names.h"
#include "core/text/numbers.h"
#include "core/text/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-~"

enum { MOST_LABELS = 64, LONGEST_COMMAND = 2000 };

typedef struct {
  qv_job *job;
  qv_error place;
  int model, label_count, line_count;
  bool takes_processes, has_launched;
  struct {
    char name[32];
    qv_species members;
  } labels[MOST_LABELS];
} reader;

typedef qv_status command_reader(reader *r, const qv_words *words, const char *text,
                                 qv_error *error);

static int find_label(const reader *r, const char *name) {
  int k = 0;
  while (k < r->label_count && strcasecmp(r->labels[k].name, name) != 0)
    k++;
  return k;
}

static qv_species members_of(const reader *r, const char *name) {
  int id = 0;
  if (find_label(r, name) < r->label_count)
    return r->labels[find_label(r, name)].members;
  if (qv_parse_integer(name, &id) && qv_particle_of(id))
    return qv_species_of(qv_particle_of(id));
  if (qv_is_word(name, "all"))
    return ((qv_species)1 << QV_REAL_SPECIES) - 1;
  return qv_species_named(name, r->model & QV_NO_B_MASS);
}

static qv_status define(reader *r, const qv_words *words, qv_error *error) {
  const char *name = words->word[1];
  const int label = find_label(r, name);
  if (words->count < 3 || words->count > QV_MOST_WORDS || label == MOST_LABELS ||
      strlen(name) >= sizeof r->labels->name || name[strspn(name, NAME_LETTERS)] ||
      qv_find_particle(name))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "define needs a short name that is no particle's, and its particles; the limit "
                   "is %d labels",
                   MOST_LABELS);
  qv_species members = 0;
  for (int k = 2; k < words->count; k++) {
    if (!members_of(r, words->word[k]))
      return QV_FAIL(error, QV_BAD_INPUT, "'%.40s' is neither a particle nor a label",
                     words->word[k]);
    members |= members_of(r, words->word[k]);
  }
  r->label_count += label == r->label_count;
  QV_COPY_TEXT(r->labels[label].name, name);
  r->labels[label].members = members;
  return QV_OK;
}

// Writes out the labels that the card has defined, and `all`.
static qv_status expand(const reader *r, const char *text, char spelling[QV_SPELLING_SIZE],
                        qv_error *error) {
  size_t used = 0;
  for (size_t length = 0; *text && used < QV_SPELLING_SIZE; text += length) {
    length = strspn(text, NAME_LETTERS);
    length = length ? length : 1;
    char word[64];
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    const bool is_own = find_label(r, word) < r->label_count || qv_is_word(word, "all");
    const qv_name name =
        qv_name_of(is_own ? members_of(r, word) : 0, true, r->model & QV_NO_B_MASS);
    used +=
        (size_t)snprintf(spelling + used, QV_SPELLING_SIZE - used, "%s", is_own ? name.text : word);
  }
  return used < QV_SPELLING_SIZE && used
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT,
                       "with its labels written out, a process needs 1 to %d characters",
                       QV_LONGEST_VALUE);
}

// As in MadGraph, p and j gain or lose the b with the model.
static qv_status import(reader *r, const qv_words *words, qv_error *error) {
  qv_error cause;
  if (!qv_is_word(words->word[1], "model") ||
      qv_read_choice(words->word[2], qv_model_names, QV_MODEL_COUNT, &r->model, &cause) != QV_OK)
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "'%.40s' cannot be imported: the models are sm, sm-ckm, sm-no_b_mass and sm-ckm_no_b_mass",
        words->word[1 + qv_is_word(words->word[1], "model")]);
  const qv_species bottoms = qv_species_named("p", true) & ~qv_species_named("p", false);
  for (int k = 0; k < r->label_count; k++)
    if (qv_is_word(r->labels[k].name, "p") || qv_is_word(r->labels[k].name, "j"))
      r->labels[k].members =
          (r->labels[k].members & ~bottoms) | (r->model & QV_NO_B_MASS ? bottoms : 0);
  if (!r->job->model_given)
    r->job->model = r->model;
  return QV_OK;
}

// MadGraph's options that bear on the physics must have their defaults.
static qv_status check_option(const qv_words *words, qv_error *error) {
  bool is_of_a_card =
      strstr(words->word[1], "_card") || qv_find_cut(&(qv_cuts){0}, words->word[1], &(bool){false});
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    is_of_a_card |= strcasecmp(words->word[1], qv_parameter_table[k].name) == 0;
  if (is_of_a_card)
    return QV_FAIL(error, QV_BAD_INPUT, "'set %.40s' belongs in a customizecards.dat",
                   words->word[1]);
  static const char *const defaults[][2] = {{"complex_mass_scheme", "false"},
                                            {"gauge", "unitary"},
                                            {"ignore_six_quark_processes", "false"},
                                            {"zerowidth_tchannel", "true"},
                                            {"default_unset_couplings", "99"}};
  for (int k = 0; k < QV_COUNT(defaults); k++)
    if (qv_is_word(words->word[1], defaults[k][0]) && !qv_is_word(words->word[2], defaults[k][1]))
      return QV_FAIL(error, QV_BAD_INPUT, "%s is supported only as %s", defaults[k][0],
                     defaults[k][1]);
  return QV_OK;
}

// What follows so many words.
static const char *after_words(const char *text, int count) {
  for (text += strspn(text, " \t"); count--; text += strspn(text, " \t"))
    text += strcspn(text, " \t");
  return text;
}

static qv_status add_process(reader *r, const char *text, qv_error *error) {
  qv_job *job = r->job;
  if (r->line_count == QV_MOST_PROCESSES)
    return QV_FAIL(error, QV_BAD_INPUT, "the limit is %d processes in a sample", QV_MOST_PROCESSES);
  qv_job_line line = {0};
  QV_TRY(expand(r, text, line.text, error));
  snprintf(line.place, sizeof line.place, "%.*s", (int)sizeof line.place - 1, r->place.message);
  if (r->takes_processes)
    job->lines[r->line_count] = line;
  r->line_count++;
  return QV_OK;
}

static qv_status read_process_command(reader *r, const qv_words *words, const char *text,
                                      qv_error *error) {
  const char *command = words->word[0];
  if (r->has_launched)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "answers to launch are not supported: put them into the other cards");
  r->has_launched = qv_is_word(command, "launch");
  r->line_count = qv_is_word(command, "generate") ? 0 : r->line_count;
  if (qv_is_word(command, "generate"))
    return add_process(r, after_words(text, 1), error);
  if (qv_is_word(command, "add") && qv_is_word(words->word[1], "process"))
    return add_process(r, after_words(text, 2), error);
  if (qv_is_word(command, "import"))
    return import(r, words, error);
  if (qv_is_word(command, "define"))
    return define(r, words, error);
  if (qv_is_word(command, "set"))
    return check_option(words, error);
  return r->has_launched || qv_is_word(command, "output") || qv_is_word(command, "display")
             ? QV_OK
             : QV_STOPPED;
}

// The others only steer MadSpin's own running.
static qv_status check_madspin_option(const qv_job *job, const qv_words *words, qv_error *error) {
  const char *key = words->word[1], *value = words->word[2];
  if (qv_is_word(key, "spinmode") && !qv_is_word(value, "full") && !qv_is_word(value, "madspin"))
    return QV_FAIL(error, QV_BAD_INPUT, "spinmode is supported only as full");
  const double stated = job->run.cuts.widths;
  const double window = stated > 0 ? fmin(stated, QV_USUAL_WIDTHS) : QV_USUAL_WIDTHS;
  double widths = 0;
  if (qv_is_word(key, "bw_cut") &&
      !(qv_parse_real(value, &widths) && (widths == -1 || widths == window)))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "BW_cut is supported only as %g, which follows from bwcutoff", window);
  return QV_OK;
}

static qv_status read_madspin_command(reader *r, const qv_words *words, const char *text,
                                      qv_error *error) {
  qv_job *job = r->job;
  if (qv_is_word(words->word[0], "define"))
    return define(r, words, error);
  if (qv_is_word(words->word[0], "set"))
    return check_madspin_option(job, words, error);
  if (!qv_is_word(words->word[0], "decay"))
    return qv_is_word(words->word[0], "launch") ? QV_OK : QV_STOPPED;
  if (job->decay_count == QV_COUNT(job->decays))
    return QV_FAIL(error, QV_BAD_INPUT, "the limit is %d decays", QV_COUNT(job->decays));
  qv_job_line *line = job->decays + job->decay_count++;
  snprintf(line->place, sizeof line->place, "%.*s", (int)sizeof line->place - 1, r->place.message);
  return expand(r, after_words(text, 1), line->text, error);
}

static qv_status read_customising_command(reader *r, const qv_words *words, const char *text,
                                          qv_error *error) {
  if (!qv_is_word(words->word[0], "set"))
    return qv_is_word(words->word[0], "done") ? QV_OK : QV_STOPPED;
  const bool is_parameter = qv_is_word(words->word[1], "param_card");
  const int first = 1 + (is_parameter || qv_is_word(words->word[1], "run_card"));
  const qv_status status = is_parameter || first == 1
                               ? qv_change_parameter(r->job, words->word + first, error)
                               : QV_STOPPED;
  if (is_parameter || status != QV_STOPPED)
    return status == QV_OK ? QV_OK : QV_BAD_INPUT;
  return qv_set_run_key(&r->job->run, "set", words->word[first], after_words(text, first + 1),
                        error);
}

// A line that ends in a backslash goes on in the next. Leaves `text` empty at the end of the file.
static qv_status next_command(reader *r, qv_text_file *file, char text[LONGEST_COMMAND],
                              qv_error *error) {
  for (size_t used = 0; !file->at_end;) {
    QV_TRY(qv_name_line(file, qv_read_line(file, error), error));
    qv_describe(&r->place, "%s, line %" PRIu64, file->name, file->line);
    if (!qv_trim(file->text, text + used, LONGEST_COMMAND - used))
      return QV_FAIL(error, QV_BAD_INPUT, "%s: a command has at most %d characters",
                     r->place.message, LONGEST_COMMAND - 1);
    used = strlen(text);
    if (used && text[used - 1] != '\\')
      return QV_OK;
    if (used)
      text[used - 1] = ' ';
  }
  *text = '\0';
  return QV_OK;
}

// `read` gives QV_STOPPED for a command that it does not know. As the first, that is a title,
// unless it has what a command would.
static qv_status read_commands(reader *r, qv_text_file *file, command_reader *read,
                               qv_error *error) {
  for (bool is_first = true;; is_first = false) {
    char line[LONGEST_COMMAND], *rest = NULL;
    QV_TRY(next_command(r, file, line, error));
    if (!*line)
      return QV_OK;
    for (char *text = strtok_r(line, ";", &rest); text; text = strtok_r(NULL, ";", &rest)) {
      char copy[LONGEST_COMMAND];
      const qv_words words = qv_split_words(QV_COPY_TEXT(copy, text), "=");
      qv_error cause;
      const qv_status status = words.count ? read(r, &words, text, &cause) : QV_OK;
      if (status == QV_STOPPED && is_first && !strpbrk(text, ">=") && !strstr(text, "model") &&
          !strstr(text, "_card"))
        continue;
      if (status == QV_STOPPED)
        qv_describe(&cause, "the command '%.40s' is not supported here", words.word[0]);
      if (status != QV_OK)
        return QV_FAIL(error, QV_BAD_INPUT, "%s: %s", r->place.message, cause.message);
    }
  }
}

static qv_status read_card(const char *path, reader *r, command_reader *read, qv_error *error) {
  qv_text_file *file = NULL;
  QV_TRY(qv_open_text(path, &file, error));
  const qv_status status = read_commands(r, file, read, error);
  qv_close_text(file);
  return status;
}

qv_status qv_read_process_card(const char *path, qv_job *job, qv_error *error) {
  reader r = {.job = job, .takes_processes = !job->process_given};
  QV_TRY(read_card(path, &r, read_process_command, error));
  if (r.takes_processes)
    job->line_count = r.line_count;
  return r.line_count ? QV_OK
                      : QV_FAIL(error, QV_BAD_INPUT, "%s has no line 'generate PROCESS'", path);
}

qv_status qv_read_madspin_card(const char *path, qv_job *job, qv_error *error) {
  QV_TRY(read_card(path, &(reader){.job = job, .model = job->model}, read_madspin_command, error));
  return job->decay_count
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT, "%s has no line 'decay PARTICLE > PRODUCTS'", path);
}

qv_status qv_read_customisation(const char *path, qv_job *job, qv_error *error) {
  return read_card(path, &(reader){.job = job}, read_customising_command, error);
}
