// Runs the programs as a user would. Each test gets an empty working folder, in which the programs
// are on the PATH and $DATA names tests/data.
#ifndef QV_TESTS_SUPPORT_SHELL_H
#define QV_TESTS_SUPPORT_SHELL_H

#include <criterion/criterion.h>

void enter_scratch_folder(void);
void leave_scratch_folder(void);

typedef struct {
  int status;
  char out[1 << 16], err[1 << 12]; // cut short if longer
} outcome;

// Runs a shell command. The result holds until the next one.
const outcome *run(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The same, for a command that must succeed with nothing but progress on standard error. Returns
// its output.
const char *output_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The command must exit with 1 and have `cause` in its message.
void expect_refusal(const char *command, const char *cause);

void expect_text(const char *text, const char *part);

// The k-th number, from 0, after the '=' of the table's line that starts with `label`.
double table_number(const char *table, const char *label, int k);

#endif
