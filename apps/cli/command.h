// A command line. Each program has its own options and its own table of flags, and this reads them
// together with the flags that all programs share.
#ifndef QV_APPS_CLI_COMMAND_H
#define QV_APPS_CLI_COMMAND_H

#include "apps/cli/ranks.h"
#include "quiver/generator.h"
#include "timing/clock.h"

#include <stdio.h>

enum { QV_DEFAULT_SEED = 20200805 };

typedef enum {
  QV_SWITCH,  // takes no value, and sets an int to the flag's `constant`. So the last rival wins
  QV_JOB_KEY, // goes to the job, with the flag's name as the key
  QV_INPUT,   // a path
  QV_OUTPUT,  // a path, which must be writable and name no other file of the run
  QV_VALUE_OF // read by the flag's own function
} qv_flag_kind;

// Writes a field of the options. The flag's name is put before its message.
typedef qv_status qv_flag_reader(const char *text, void *field, qv_error *error);
qv_flag_reader qv_read_count_flag, qv_read_real_flag, qv_read_text_flag;

typedef struct {
  const char *usage; // "--seed S", or "-p, --performance"
  const char *help;
  qv_flag_kind kind;
  size_t offset;  // of its field in the program's options
  unsigned modes; // the program's own, in which the flag makes sense
  int constant;
  qv_flag_reader *read;
  const char *suffix; // that suits an output
  bool repeats;       // whether each use counts
} qv_flag;

// The length of the flag's long name, which starts at *name.
int qv_flag_name(const qv_flag *flag, const char **name);

// What every program's options start with.
typedef struct {
  const char *path, *program; // as it was called, and its name for messages
  double start;               // by qv_now
  int argc;
  char **argv;
  qv_job *job;
  const char *card_path;
  int help, list, version, unbound;
  uint64_t given; // a bit for each flag of the program's table
  int word_count; // of the words without a flag
  const char **words;
  char warnings[2048]; // they wait until it is known which rank this is
} qv_command;

typedef struct {
  const qv_flag *flags;
  int flag_count;
  const char *backend;             // the default one, or NULL for the fastest on a CPU
  const char *other, *other_flags; // a program, and flags of it that a user may try here
  qv_status (*finish)(qv_command *command, qv_error *error); // checks the flags as a whole
  void (*print_help)(const qv_command *command);
  qv_status (*run)(qv_command *command, const qv_ranks *ranks, qv_error *error);
} qv_app;

qv_status qv_parse_command(const qv_app *app, int argc, char **argv, qv_command *command,
                           qv_error *error);

// Whether the flag with this long name was given. It must be in the program's table.
bool qv_is_given(const qv_app *app, const qv_command *command, const char *name);

void qv_add_warning(qv_command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Every flag, the shared ones too, in the order of the help. NULL is past the last.
const qv_flag *qv_flag_at(const qv_app *app, int place);

// The whole life of a program: parses, starts MPI, runs on every rank, and reports a failure.
qv_status qv_run_app(const qv_app *app, int argc, char **argv, qv_command *command);

// Prints a line on standard error, after the program's name. `command` is a qv_command.
void qv_print_notice(void *command, const char *message);

void qv_print_flags(const qv_app *app);

#endif
