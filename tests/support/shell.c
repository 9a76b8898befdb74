#include "tests/support/shell.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/quiver-test-XXXXXX";
static outcome latest;

void enter_scratch_folder(void) {
  cr_assert(mkdtemp(folder) && chdir(folder) == 0);
  char path[8192];
  snprintf(path, sizeof path, "%s:%s/tests:%s", QV_PROGRAMS, QV_PROGRAMS, getenv("PATH"));
  setenv("PATH", path, 1);
  setenv("DATA", QV_DATA, 1);
  unsetenv("OMP_NUM_THREADS");
}

void leave_scratch_folder(void) {
  char command[64];
  snprintf(command, sizeof command, "rm -rf %s", folder);
  cr_assert(system(command) == 0);
}

static void slurp(const char *path, char *text, size_t size) {
  FILE *file = fopen(path, "r");
  cr_assert(file != NULL);
  text[fread(text, 1, size - 1, file)] = '\0';
  fclose(file);
}

static void run_command(const char *format, va_list arguments) {
  char command[2048], redirected[2100];
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): every caller starts it
  vsnprintf(command, sizeof command, format, arguments);
  snprintf(redirected, sizeof redirected, "{ %s\n} >.out 2>.err </dev/null", command);
  const int status = system(redirected);
  latest.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  slurp(".out", latest.out, sizeof latest.out);
  slurp(".err", latest.err, sizeof latest.err);
  cr_assert(!strstr(latest.err, "Sanitizer") && !strstr(latest.err, "runtime error"), "%s: %s",
            command, latest.err);
}

const outcome *run(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  run_command(format, arguments);
  va_end(arguments);
  return &latest;
}

// `generate` logs its progress once a minute, so whether it does depends on the machine.
static const char *after_progress(const char *log) {
  for (const char *end; *log == '[' && (end = strchr(log, '\n')); log = end + 1)
    if (end - log < 5 || strncmp(end - 5, " left", 5) != 0)
      break;
  return log;
}

const char *output_of(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  run_command(format, arguments);
  va_end(arguments);
  cr_assert(latest.status == 0 && !*after_progress(latest.err), "%s: status %d, %s", format,
            latest.status, latest.err);
  return latest.out;
}

void expect_refusal(const char *command, const char *cause) {
  run("%s", command);
  cr_expect(latest.status == 1 && strstr(latest.err, cause), "%s: status %d, %s", command,
            latest.status, latest.err);
}

void expect_text(const char *text, const char *part) {
  cr_expect(strstr(text, part) != NULL, "no '%s' in:\n%s", part, text);
}

double table_number(const char *table, const char *label, int k) {
  char start[64];
  snprintf(start, sizeof start, "\n%s", label);
  const char *line = strstr(table, start);
  cr_assert(line != NULL, "no line '%s' in:\n%s", label, table);
  char *at = strchr(line, '=');
  double number = 0;
  for (; k >= 0; k--) {
    at += strcspn(at, "0123456789");
    number = strtod(at - (at[-1] == '-'), &at);
  }
  return number;
}
