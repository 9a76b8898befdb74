// Joins the event files of jobs that differ only in their seeds. Each counts by its events.
#include "cards/job.h"
#include "core/growing.h"
#include "core/planner/arena.h"
#include "core/text/locale.h"
#include "core/text/numbers.h"
#include "events/escapes.h"
#include "events/lhe_output.h"
#include "events/output_file.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
  uint64_t events;
  double cross_section;
} part;

typedef struct {
  uint64_t seed;
  size_t file;
} seed;

typedef struct {
  qv_arena arena;
  const char *const *paths;
  size_t count, at; // the files, and the one that is open
  qv_text_file *file;
  qv_output_file output;
  part *parts, all;
  qv_list lines; // of char *: the first file's header, without what differs from job to job
  qv_list seeds;
  const char *kind; // "unweighted" or "weighted"
  qv_event_norm norm;
  int process_count;
  qv_lhe_process processes[QV_MOST_PROCESSES]; // sums over the files
} merger;

static qv_status next_line(const merger *m, qv_error *error) {
  QV_TRY(qv_read_line(m->file, error));
  char *text = m->file->text;
  for (size_t end = strlen(text); end && !*m->file->comment && strchr(" \t", text[end - 1]);)
    text[--end] = '\0';
  return m->file->at_end ? QV_FAIL(error, QV_BAD_INPUT, "the file is cut short") : QV_OK;
}

static const char *keep(merger *m, const char *text, const char *comment) {
  char *copy = qv_allocate(&m->arena, strlen(text) + strlen(comment) + 2, 1);
  sprintf(copy, *comment ? "%s#%s" : "%s", text, comment);
  return copy;
}

static qv_status note_own_line(merger *m, qv_error *error) {
  const qv_words words = qv_split_words(m->file->text, "");
  const bool is_seed = qv_is_word(words.word[0], "seed");
  uint64_t number = 0;
  if (!is_seed && !qv_is_word(words.word[0], "events"))
    return QV_OK;
  if (!qv_parse_count(words.word[1], &number))
    return QV_FAIL(error, QV_BAD_INPUT, "'%.40s' is not a whole number", words.word[1]);
  if (is_seed) {
    qv_append(&m->arena, &m->seeds, &(seed){number, m->at}, sizeof(seed));
    return QV_OK;
  }
  m->parts[m->at].events = number;
  m->kind = m->kind ? m->kind : keep(m, words.word[2], "");
  return strcmp(m->kind, words.word[2]) == 0
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT, "its events are %.20s, but those of %s are %s",
                       words.word[2], m->paths[0], m->kind);
}

// Up to the first line of <init>.
static qv_status read_header(merger *m, qv_error *error) {
  static const char *const own[] = {"<quiver ", "command ",  "edges ", "seed ",
                                    "events ",  "accuracy ", "isa ",   "precision "};
  const char *text = m->file->text;
  size_t matched = 0;
  for (bool is_last = false, in_init = false; !is_last;) {
    QV_TRY(next_line(m, error));
    if (m->file->line == 3 && !qv_starts_with(text, own[0]))
      return QV_FAIL(error, QV_BAD_INPUT, "this is not an event file that Quiver has written");
    is_last = in_init;
    in_init = qv_after_tag(m->file->text, "init");
    bool is_own = false;
    for (int k = 0; k < QV_COUNT(own); k++)
      is_own |= qv_starts_with(text, own[k]);
    if (qv_starts_with(text, "event_norm "))
      m->norm = strstr(text, "sum") ? QV_SUMMED_WEIGHTS : QV_UNIT_WEIGHTS;
    if (is_own) {
      QV_TRY(note_own_line(m, error));
      continue;
    }
    if (m->at == 0)
      qv_append(&m->arena, &m->lines, &(const char *){keep(m, text, m->file->comment)},
                sizeof(char *));
    const char *first = matched < m->lines.count ? ((const char **)m->lines.data)[matched++] : "";
    if (strcspn(first, "#") != strlen(text) || strncmp(first, text, strlen(text)) != 0)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "this is another job: it has '%.300s', but %s has '%.300s'", text, m->paths[0],
                     first);
  }
  return m->parts[m->at].events ? QV_OK
                                : QV_FAIL(error, QV_BAD_INPUT, "the header names no events");
}

// What turns a file's weights into those of the whole, but for a factor that all files share.
static double own_factor(const merger *m, part p) {
  return m->norm == QV_UNIT_WEIGHTS
             ? 1
             : (m->norm == QV_SUMMED_WEIGHTS ? (double)p.events : 1) / p.cross_section;
}

static qv_status read_processes(merger *m, qv_error *error) {
  part *p = m->parts + m->at;
  double numbers[QV_MOST_PROCESSES][4];
  int count = 0;
  for (;; count++) {
    QV_TRY(next_line(m, error));
    if (qv_after_tag(m->file->text, "/init"))
      break;
    const qv_words words = qv_split_words(m->file->text, "");
    for (int k = 0; k < 4; k++)
      if (count == QV_MOST_PROCESSES || !qv_parse_real(words.word[k], &numbers[count][k]) ||
          !(numbers[count][k] >= 0 && numbers[count][k] < 1e100))
        return QV_FAIL(error, QV_BAD_INPUT, "a process needs four numbers from 0 on");
    p->cross_section += numbers[count][0];
  }
  if (p->cross_section == 0 || (m->at && count != m->process_count))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "its processes are not those of one job with a cross section");
  m->process_count = count;
  for (int k = 0; k < count; k++) {
    qv_lhe_process *sum = m->processes + k;
    *sum = (qv_lhe_process){(int)fmin(numbers[k][3], 1e9),
                            sum->cross_section + (double)p->events * numbers[k][0],
                            hypot(sum->error, (double)p->events * numbers[k][1]),
                            fmax(sum->greatest_weight, own_factor(m, *p) * numbers[k][2])};
  }
  m->all = (part){m->all.events + p->events,
                  m->all.cross_section + (double)p->events * p->cross_section};
  return QV_OK;
}

static qv_status survey(merger *m, qv_error *error) {
  QV_TRY(read_header(m, error));
  return read_processes(m, error);
}

// The number at `at` of the line, times the factor.
static qv_status print_scaled(const merger *m, const char *at, double factor, qv_error *error) {
  char *end = NULL;
  const double weight = strtod(at, &end);
  fprintf(m->output.stream, "%.*s %.10e%s\n", (int)(at - m->file->text), m->file->text,
          factor * weight, end);
  return end > at ? QV_OK : QV_FAIL(error, QV_BAD_INPUT, "a weight is missing");
}

static qv_status copy_events(merger *m, qv_error *error) {
  char *text = m->file->text;
  const double factor = own_factor(m, m->parts[m->at]) / own_factor(m, m->all);
  uint64_t events = 0;
  while (!qv_after_tag(text, "/init"))
    QV_TRY(next_line(m, error));
  for (bool is_first = false;; is_first = qv_after_tag(text, "event")) {
    QV_TRY(next_line(m, error));
    if (qv_after_tag(text, "/leshouchesevents"))
      break;
    int skipped = 0;
    events += is_first;
    if (is_first ? sscanf(text, "%*s %*s%n", &skipped) == 0
                 : sscanf(text, "<wgt %*[^>]>%n", &skipped) == 0 && skipped)
      QV_TRY(print_scaled(m, text + skipped, factor, error));
    else
      fprintf(m->output.stream, "%s\n", text);
    QV_TRY(qv_check_stream(m->output.stream, m->output.path, error));
  }
  return events == m->parts[m->at].events
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT,
                       "it has %" PRIu64 " events, but its header says %" PRIu64, events,
                       m->parts[m->at].events);
}

static qv_status visit_files(merger *m, qv_status (*visit)(merger *, qv_error *), qv_error *error) {
  for (m->at = 0; m->at < m->count; m->at++) {
    QV_TRY(qv_open_text(m->paths[m->at], &m->file, error));
    const qv_status status = visit(m, error);
    QV_TRY(status == QV_BAD_INPUT && !strstr(error->message, ", line ")
               ? qv_name_line(m->file, status, error)
               : status);
    qv_close_text(m->file);
    m->file = NULL;
  }
  return QV_OK;
}

static int by_seed(const void *left, const void *right) {
  const seed *a = left, *b = right;
  return a->seed != b->seed ? (a->seed > b->seed) - (a->seed < b->seed)
                            : (a->file > b->file) - (a->file < b->file);
}

// The header lists every seed, so that the file can be merged again.
static void print_header(merger *m, const char *command) {
  FILE *out = m->output.stream;
  for (size_t k = 0; k < m->lines.count; k++) {
    if (k == 2) {
      fprintf(out, "<quiver version=\"%s\">\ncommand ", qv_version());
      qv_write_xml_text(out, command);
      fprintf(out, "\nevents %" PRIu64 " %s\n", m->all.events, m->kind);
      for (size_t n = 0; m->seeds.data && n < m->seeds.count; n++)
        fprintf(out, "seed %" PRIu64 "\n", ((const seed *)m->seeds.data)[n].seed);
    }
    fprintf(out, "%s\n", ((const char **)m->lines.data)[k]);
  }
  for (qv_lhe_process *p = m->processes; p < m->processes + m->process_count; p++)
    *p = (qv_lhe_process){p->number, p->cross_section / (double)m->all.events,
                          p->error / (double)m->all.events,
                          p->greatest_weight / own_factor(m, m->all)};
  qv_print_lhe_processes(out, m->processes, m->process_count);
}

static qv_status merge(merger *m, const char *output, const char *command, qv_error *error) {
  if (setjmp(m->arena.out_of_memory))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the headers");
  for (size_t k = 0; k < m->count; k++)
    if (!m->paths[k] || !qv_is_replaced_whole(m->paths[k]) || qv_is_same_file(m->paths[k], output))
      return QV_FAIL(error, QV_BAD_INPUT, "'%s' is the output too, or no regular file",
                     m->paths[k] ? m->paths[k] : "NULL");
  m->parts = qv_allocate(&m->arena, m->count, sizeof *m->parts);
  QV_TRY(visit_files(m, survey, error));
  seed *seeds = m->seeds.data;
  if (seeds)
    qsort(seeds, m->seeds.count, sizeof *seeds, by_seed);
  for (size_t k = 1; seeds && k < m->seeds.count; k++)
    if (seeds[k].seed == seeds[k - 1].seed)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "%s and %s both have the seed %" PRIu64 ", and so the same events",
                     m->paths[seeds[k - 1].file], m->paths[seeds[k].file], seeds[k].seed);
  m->all.cross_section /= (double)m->all.events;
  qv_output_file file;
  QV_TRY(qv_output_open(output, &file, error));
  m->output = file;
  print_header(m, command);
  QV_TRY(visit_files(m, copy_events, error));
  qv_print_lhe_end(m->output.stream);
  return QV_OK;
}

qv_status qv_merge_events(const char *const *paths, size_t count, const char *output,
                          const char *command, qv_results *results, qv_error *error) {
  qv_error ignored;
  error = error ? error : &ignored;
  if (!paths || !count || !output)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_merge_events needs one or more paths, and an output");
  const qv_locale locale = qv_enter_c_locale();
  merger m = {.paths = paths, .count = count};
  qv_status status = merge(&m, output, command ? command : "", error);
  if (m.file)
    qv_close_text(m.file);
  if (m.output.stream)
    status = qv_output_close(&m.output, status, error);
  qv_arena_release(&m.arena);
  qv_leave_c_locale(locale);
  qv_results found = {.cross_section = m.all.cross_section, .events = m.all.events};
  for (int k = 0; k < m.process_count; k++)
    found.error = hypot(found.error, m.processes[k].error);
  return status == QV_OK && results
             ? qv_give_struct("qv_results", &found, sizeof found, results, error)
             : status;
}
