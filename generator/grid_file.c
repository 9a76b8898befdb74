#include "generator/grid_file.h"

#include "core/text/numbers.h"
#include "core/text/text_file.h"
#include "events/output_file.h"
#include "sampling/statistics/spectrum.h"

enum { VERSION = 1, EDGES_A_LINE = 11, MOST_TITLE_LINES = 10 };

qv_status qv_write_grid(const char *path, const qv_fingerprint *fingerprint,
                        const qv_channels *channels, int ceiling, qv_error *error) {
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  fprintf(file.stream, "quiver-grid %d\n", VERSION);
  for (int k = 0; k < QV_GRID_LINES; k++)
    fprintf(file.stream, "%s\n", fingerprint->lines[k]);
  fprintf(file.stream, "ceiling %.17g", qv_level_weight(ceiling));
  for (const qv_channel_node *node = channels->nodes; node < channels->nodes + channels->node_count;
       node++)
    for (uint32_t k = 0; qv_adapts(node) && k <= node->count; k++)
      fprintf(file.stream, "%c%.17g", k % EDGES_A_LINE ? ' ' : '\n',
              channels->edges[node->edges + k]);
  fputs("\nend\n", file.stream);
  return qv_output_close(&file, QV_OK, error);
}

typedef struct {
  qv_text_file *file;
  qv_words words;
  int next;
} reader;

static qv_status next_line(reader *r, qv_error *error) {
  do {
    QV_TRY(qv_read_line(r->file, error));
    if (r->file->text[strspn(r->file->text, " \t")])
      return QV_OK;
  } while (!r->file->at_end);
  return QV_FAIL(error, QV_BAD_INPUT, "the file ends, but a whole grid would not");
}

static qv_status next_word(reader *r, const char **word, qv_error *error) {
  while (r->next == r->words.count) {
    QV_TRY(next_line(r, error));
    r->words = qv_split_words(r->file->text, "");
    r->next = 0;
  }
  if (r->words.count > QV_MOST_WORDS)
    return QV_FAIL(error, QV_BAD_INPUT, "a line of a grid has at most %d words", QV_MOST_WORDS);
  *word = r->words.word[r->next++];
  return QV_OK;
}

static qv_status expect_word(reader *r, const char *expected, qv_error *error) {
  const char *word = NULL;
  QV_TRY(next_word(r, &word, error));
  return qv_is_word(word, expected)
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT, "expected '%s', but found '%.40s'", expected, word);
}

static qv_status next_number(reader *r, double *number, qv_error *error) {
  const char *word = NULL;
  QV_TRY(next_word(r, &word, error));
  return qv_parse_real(word, number)
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT, "'%.40s' is not a number", word);
}

static qv_status read_version(reader *r, qv_error *error) {
  for (int k = 0; k <= MOST_TITLE_LINES && !r->file->at_end; k++) {
    QV_TRY(next_line(r, error));
    const qv_words words = qv_split_words(r->file->text, "");
    int version = 0;
    if (qv_is_word(words.word[0], "quiver-grid"))
      return qv_parse_integer(words.word[1], &version) && version == VERSION
                 ? QV_OK
                 : QV_FAIL(error, QV_BAD_INPUT,
                           "the grid has version '%.20s', and this Quiver reads version %d",
                           words.word[1], VERSION);
  }
  return QV_FAIL(error, QV_BAD_INPUT, "no line 'quiver-grid' up to here, so this is not a grid");
}

static qv_status read_edges(reader *r, uint32_t count, double *edges, qv_error *error) {
  for (uint32_t k = 0; k <= count; k++) {
    QV_TRY(next_number(r, &edges[k], error));
    if (k == 0 ? edges[k] != 0
               : !(edges[k] > edges[k - 1]) || (k == count ? edges[k] != 1 : edges[k] >= 1))
      return QV_FAIL(error, QV_BAD_INPUT, "%g is out of place: a node's edges rise from 0 to 1",
                     edges[k]);
  }
  return QV_OK;
}

static qv_status read_grid(reader *r, const qv_fingerprint *fingerprint, qv_channels *channels,
                           int *ceiling, qv_error *error) {
  QV_TRY(read_version(r, error));
  for (int k = 0; k < QV_GRID_LINES; k++) {
    QV_TRY(next_line(r, error));
    QV_TRY(qv_match_line(fingerprint, k, r->file->text, error));
  }
  double weight = 0;
  QV_TRY(expect_word(r, "ceiling", error));
  QV_TRY(next_number(r, &weight, error));
  *ceiling = qv_level_of(weight);
  if (*ceiling == 0 || *ceiling == QV_LEVELS - 1)
    return QV_FAIL(error, QV_BAD_INPUT, "%g is no ceiling for weights", weight);
  for (const qv_channel_node *node = channels->nodes; node < channels->nodes + channels->node_count;
       node++)
    if (qv_adapts(node))
      QV_TRY(read_edges(r, node->count, channels->edges + node->edges, error));
  return expect_word(r, "end", error);
}

qv_status qv_read_grid(const char *path, const qv_fingerprint *fingerprint, qv_channels *channels,
                       int *ceiling, qv_error *error) {
  reader r = {0};
  QV_TRY(qv_open_text(path, &r.file, error));
  const qv_status status =
      qv_name_line(r.file, read_grid(&r, fingerprint, channels, ceiling, error), error);
  qv_close_text(r.file);
  return status;
}
