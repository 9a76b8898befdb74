#include "generator/grid_file.h"

#include "core/text/numbers.h"
#include "core/text/text_file.h"
#include "events/output_file.h"

#include <inttypes.h>

enum { VERSION = 2, NUMBERS_A_LINE = 11, MOST_TITLE_LINES = 10, MOST_STEPS = 1000 };

// The numbers of a line that follow its steps.
static const size_t FIELDS[] = {offsetof(qv_line_grid, trials),  offsetof(qv_line_grid, first_mean),
                                offsetof(qv_line_grid, mean),    offsetof(qv_line_grid, deviation),
                                offsetof(qv_line_grid, passing), offsetof(qv_line_grid, floor),
                                offsetof(qv_line_grid, ceiling)};

static double *field_of(qv_line_grid *line, int k) {
  return (double *)((char *)line + FIELDS[k]);
}

static void print_channels(FILE *out, const qv_channels *c) {
  for (const qv_channel_node *node = c->nodes; node < c->nodes + c->node_count; node++)
    for (uint32_t k = 0; node->owns_edges && k < node->count; k++)
      fprintf(out, "%c%d", k % NUMBERS_A_LINE ? ' ' : '\n',
              (int)(qv_probability(c, node, k) * QV_CERTAIN));
}

qv_status qv_write_grid(const char *path, const qv_fingerprint *fingerprint,
                        const qv_sample *sample, qv_error *error) {
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  fprintf(file.stream, "quiver-grid %d", VERSION);
  for (int k = 0; k < QV_GRID_LINES; k++)
    fprintf(file.stream, "\n%s", fingerprint->lines[k]);
  for (int line = 0; line < sample->collision->line_count; line++) {
    fprintf(file.stream, "\nline %" PRId64, sample->grid.lines[line].steps);
    for (int k = 0; k < QV_COUNT(FIELDS) && sample->grid.lines[line].mean > 0; k++)
      fprintf(file.stream, " %.17g", *field_of(sample->grid.lines + line, k));
    for (int k = sample->first_strata[line]; k < sample->first_strata[line + 1]; k++) {
      fprintf(file.stream, "\nstratum %.17g", sample->grid.shares[k]);
      print_channels(file.stream, &sample->strata[k].sieve.channels);
    }
  }
  fputs("\nend\n", file.stream);
  return qv_output_close(&file, QV_OK, error);
}

typedef struct {
  qv_text_file *file;
  qv_words words;
  int next, version;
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
    if (qv_is_word(words.word[0], "quiver-grid"))
      return qv_parse_integer(words.word[1], &r->version) && r->version >= 1 &&
                     r->version <= VERSION
                 ? QV_OK
                 : QV_FAIL(error, QV_BAD_INPUT,
                           "the grid has version '%.20s', and this Quiver reads up to version %d",
                           words.word[1], VERSION);
  }
  return QV_FAIL(error, QV_BAD_INPUT, "no line 'quiver-grid' up to here, so this is not a grid");
}

static qv_status next_positive(reader *r, double most, double *number, qv_error *error) {
  QV_TRY(next_number(r, number, error));
  return *number > 0 && *number <= most
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT,
                       "%g is out of place: it must be above 0, and at most %g", *number, most);
}

static qv_status read_edges(reader *r, uint32_t count, float *edges, qv_error *error) {
  double reached = 0, number = 0;
  for (uint32_t k = 1; k <= count; k++) {
    QV_TRY(next_positive(r, QV_CERTAIN, &number, error));
    reached += number;
    if (number != floor(number) || (k == count ? reached != QV_CERTAIN : reached >= QV_CERTAIN))
      return QV_FAIL(error, QV_BAD_INPUT, "%g is out of place: a node's whole numbers add up to %d",
                     number, QV_CERTAIN);
    edges[k] = (float)(reached / QV_CERTAIN);
  }
  return QV_OK;
}

static qv_status read_line(reader *r, qv_sample *sample, int line, qv_error *error) {
  double steps = 0, shares = 0;
  QV_TRY(expect_word(r, "line", error));
  QV_TRY(next_positive(r, MOST_STEPS, &steps, error));
  sample->grid.lines[line].steps = (int64_t)steps;
  for (int k = 0; k < QV_COUNT(FIELDS) && steps > 1; k++)
    QV_TRY(next_positive(
        r, FIELDS[k] == offsetof(qv_line_grid, passing) ? 1 : qv_level_weight(QV_LEVELS - 2),
        field_of(sample->grid.lines + line, k), error));
  for (int k = sample->first_strata[line]; k < sample->first_strata[line + 1]; k++) {
    const qv_channels *c = &sample->strata[k].sieve.channels;
    QV_TRY(expect_word(r, "stratum", error));
    QV_TRY(next_positive(r, 1, sample->grid.shares + k, error));
    shares += sample->grid.shares[k];
    if (k + 1 == sample->first_strata[line + 1] && fabs(shares - 1) > 1e-9)
      return QV_FAIL(error, QV_BAD_INPUT, "the shares of the strata add up to %.10g, not 1",
                     shares);
    for (const qv_channel_node *node = c->nodes; node < c->nodes + c->node_count; node++)
      if (node->owns_edges)
        QV_TRY(read_edges(r, node->count, c->edges + node->edges, error));
  }
  return QV_OK;
}

static qv_status read_grid(reader *r, const qv_fingerprint *fingerprint, qv_sample *sample,
                           qv_error *error) {
  QV_TRY(read_version(r, error));
  for (int k = 0; k < QV_GRID_LINES; k++) {
    QV_TRY(next_line(r, error));
    QV_TRY(qv_match_line(fingerprint, k, r->file->text, r->version, error));
  }
  if (r->version == 1)
    return QV_OK;
  for (int line = 0; line < sample->collision->line_count; line++)
    QV_TRY(read_line(r, sample, line, error));
  return expect_word(r, "end", error);
}

qv_status qv_read_grid(const char *path, const qv_fingerprint *fingerprint, qv_sample *sample,
                       bool *is_old, qv_error *error) {
  reader r = {0};
  QV_TRY(qv_open_text(path, &r.file, error));
  const qv_status status = qv_name_line(r.file, read_grid(&r, fingerprint, sample, error), error);
  qv_close_text(r.file);
  *is_old = r.version == 1;
  return status;
}
