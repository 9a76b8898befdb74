#include "core/text/text_file.h"

#include "core/text/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SPACE " \t\f\v"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

qv_status qv_open_text(const char *path, qv_text_file **file, qv_error *error) {
  const bool piped = strcmp(path, "-") == 0;
  const int descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  *file = NULL;
  if (descriptor < 0)
    return QV_FAIL(error, QV_IO_FAILED, "cannot read %s: %s", path, strerror(errno));
  qv_text_file *made = calloc(1, sizeof *made);
  if (!made || !(made->input = qv_open_input(descriptor))) {
    free(made);
    close(descriptor);
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for reading %s", path);
  }
  made->name = piped ? "standard input" : path;
  *file = made;
  return QV_OK;
}

void qv_close_text(qv_text_file *file) {
  if (file)
    qv_close_input(file->input);
  free(file);
}

static qv_status read_byte(qv_text_file *file, int *byte, qv_error *error) {
  if (file->next == file->filled) {
    file->next = 0;
    file->filled = sizeof file->buffer;
    QV_TRY(qv_read_input(file->input, file->buffer, &file->filled, error));
  }
  *byte = file->filled ? (unsigned char)file->buffer[file->next++] : EOF;
  return QV_OK;
}

qv_status qv_read_line(qv_text_file *file, qv_error *error) {
  int c = EOF;
  file->text[0] = '\0';
  file->line++;
  QV_TRY(read_byte(file, &c, error));
  if (c == '\n' && file->after_return)
    QV_TRY(read_byte(file, &c, error));
  file->at_end = c == EOF;
  file->line -= file->at_end && file->line > 1;

  size_t length = 0, noted = 0;
  for (bool in_comment = false; c != EOF && c != '\n' && c != '\r';) {
    if (c == '\0')
      return QV_FAIL(error, QV_BAD_INPUT,
                     "this is not plain text: unpack it, or save it as ASCII or UTF-8");
    if (in_comment && noted < sizeof file->comment - 1)
      file->comment[noted++] = (char)c;
    in_comment |= c == '#';
    if (!in_comment && length == QV_LONGEST_LINE)
      return QV_FAIL(error, QV_BAD_INPUT, "the line is longer than %d bytes", QV_LONGEST_LINE);
    if (!in_comment)
      file->text[length++] = (char)c;
    if (length == strlen(BYTE_ORDER_MARK) && memcmp(file->text, BYTE_ORDER_MARK, length) == 0)
      length = 0;
    QV_TRY(read_byte(file, &c, error));
  }
  file->text[length] = file->comment[noted] = '\0';
  file->after_return = c == '\r';
  return QV_OK;
}

qv_status qv_name_line(const qv_text_file *file, qv_status status, qv_error *error) {
  if (status == QV_OK)
    return QV_OK;
  const qv_error cause = *error;
  return QV_FAIL(error, status, "%s, line %" PRIu64 ": %s", file->name, file->line, cause.message);
}

qv_words qv_split_words(char *text, const char *separators) {
  char all[16], *rest = NULL;
  snprintf(all, sizeof all, SPACE "%s", separators);
  qv_words words = {0};
  for (int k = 0; k < QV_MOST_WORDS; k++)
    words.word[k] = "";
  for (char *word = strtok_r(text, all, &rest); word; word = strtok_r(NULL, all, &rest))
    if (words.count++ < QV_MOST_WORDS)
      words.word[words.count - 1] = word;
  return words;
}

bool qv_trim(const char *text, char *trimmed, size_t size) {
  text += strspn(text, SPACE "\r\n");
  size_t length = strlen(text);
  while (length && strchr(SPACE "\r\n", text[length - 1]))
    length--;
  snprintf(trimmed, size, "%.*s", (int)(length < size ? length : size), text);
  return length < size;
}

// Not tolower, which follows the locale: in Turkish, "SMINPUTS" is not "sminputs".
bool qv_starts_with(const char *text, const char *start) {
  for (; *start; text++, start++)
    if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *start)
      return false;
  return true;
}

bool qv_is_word(const char *text, const char *word) {
  return qv_starts_with(text, word) && !text[strlen(word)];
}

char *qv_after_tag(char *text, const char *name) {
  text += strspn(text, SPACE);
  if (*text != '<' || !qv_starts_with(text + 1, name))
    return NULL;
  text += 1 + strlen(name);
  return strchr(SPACE ">", *text) ? text : NULL;
}
