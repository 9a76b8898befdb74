// Reads a text file a line at a time, in constant memory.
#ifndef QV_CORE_TEXT_TEXT_FILE_H
#define QV_CORE_TEXT_TEXT_FILE_H

#include "core/status.h"

#include <stdbool.h>
#include <stdint.h>

enum { QV_LONGEST_LINE = 1 << 16, QV_MOST_WORDS = 72 };

typedef struct {
  const char *name;
  uint64_t line; // the last one read, from 1
  bool at_end;
  // Without its end, its byte-order mark and its comment, which runs from '#' and has any length.
  char text[QV_LONGEST_LINE + 1];
  char comment[512]; // the start of that, after the '#'

  void *input;
  bool after_return;
  size_t next, filled;
  char buffer[1 << 14];
} qv_text_file;

// "-" is standard input. `path` must outlive the file.
qv_status qv_open_text(const char *path, qv_text_file **file, qv_error *error);
void qv_close_text(qv_text_file *file);

// Reads a line that ends in LF, CRLF or CR, or sets `at_end`.
qv_status qv_read_line(qv_text_file *file, qv_error *error);

// Puts the file's name and line before the message of a failure, and passes `status` on.
qv_status qv_name_line(const qv_text_file *file, qv_status status, qv_error *error);

typedef struct {
  int count;                       // of all words
  const char *word[QV_MOST_WORDS]; // the first ones, and then empty strings
} qv_words;

// Cuts `text` up, at white space and at any of `separators`.
qv_words qv_split_words(char *text, const char *separators);

// Copies `text` without the white space and line ends around it. False if that does not fit.
bool qv_trim(const char *text, char *trimmed, size_t size);

// Whether `text` starts with `start`, which is in lower case, in any case of its letters.
bool qv_starts_with(const char *text, const char *start);

// The same for all of `text`.
bool qv_is_word(const char *text, const char *word);

// If the first thing in `text` is the XML tag `name` ("event", "/slha"), what follows the name.
char *qv_after_tag(char *text, const char *name);

#endif
