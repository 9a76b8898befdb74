#include "apps/cli/command.h"

#include "core/text/values.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

qv_status qv_read_count_flag(const char *text, void *field, qv_error *error) {
  return qv_read_count(text, 0, UINT64_MAX, field, error);
}

qv_status qv_read_real_flag(const char *text, void *field, qv_error *error) {
  return qv_read_real(text, field, error);
}

qv_status qv_read_text_flag(const char *text, void *field, qv_error *error) {
  *(const char **)field = text;
  return *text ? QV_OK : QV_FAIL(error, QV_BAD_INPUT, "the name is empty");
}

static qv_status read_binding(const char *text, void *field, qv_error *error) {
  return qv_read_choice(text, (const char *[]){"auto", "none"}, 2, field, error);
}

#define AT(field) .offset = offsetof(qv_command, field)

// In the help, the program's own flags follow the first few of these.
enum { LEADING_FLAGS = 4 };
enum { LEAST_WORDS = 4 }; // that a program may look at, given or not
static const qv_flag shared_flags[] = {
    {"--process P", "ee_mumu (default), gg_ttgg, \"u u~ > t t~ g\", ...", .kind = QV_JOB_KEY},
    {"--model M", "sm (default), sm-ckm, sm-no_b_mass, sm-ckm_no_b_mass", .kind = QV_JOB_KEY},
    {"--alphas A", "the strong coupling (the card's, or 0.118)", .kind = QV_JOB_KEY},
    {"--param-card F", "an SLHA card, a banner or an LHE file", QV_INPUT, AT(card_path)},
    {"--backend B", "see --list", .kind = QV_JOB_KEY},
    {"--isa I", "instruction set (the best that runs here)", .kind = QV_JOB_KEY},
    {"--threads N", "CPU threads (OMP_NUM_THREADS, or all cores)", .kind = QV_JOB_KEY},
    {"--bind B", "bind threads to CPUs: auto (default), none", QV_VALUE_OF, AT(unbound),
     .read = read_binding},
    {"--layout L", "momenta in memory: aosoa (default), soa, aos", .kind = QV_JOB_KEY},
    {"--batch N", "events that a thread or GPU takes at once", .kind = QV_JOB_KEY},
    {"--precision P", "double (default), or float: to 1e-3, with hard events redone in double",
     .kind = QV_JOB_KEY},
    {"--mapping M", "GPU: auto (default), thread, block", .kind = QV_JOB_KEY},
    {"--maxregcount N", "GPU: register cap, from 32 to 255", .kind = QV_JOB_KEY},
    {"--block-events N", "GPU: events a block works on: 1, 2, 4, ... 32", .kind = QV_JOB_KEY},
    {"--tile N", "GPU: items a thread does together: 1, 2, 4", .kind = QV_JOB_KEY},
    {"--device D", "GPU: which one (0)", .kind = QV_JOB_KEY},
    {"--list", "the processes, backends and instruction sets", AT(list), .constant = 1},
    {"--version", "the version and the compiler", AT(version), .constant = 1},
    {"-h, --help", "this text", AT(help), .constant = 1}};

const qv_flag *qv_flag_at(const qv_app *app, int place) {
  if (place >= LEADING_FLAGS && place < LEADING_FLAGS + app->flag_count)
    return &app->flags[place - LEADING_FLAGS];
  place -= place < LEADING_FLAGS ? 0 : app->flag_count;
  return place < QV_COUNT(shared_flags) ? &shared_flags[place] : NULL;
}

int qv_flag_name(const qv_flag *flag, const char **name) {
  *name = strstr(flag->usage, "--");
  return (int)strcspn(*name, " ");
}

void qv_print_flags(const qv_app *app) {
  for (int k = 0; qv_flag_at(app, k); k++)
    printf("  %-20s%s\n", qv_flag_at(app, k)->usage, qv_flag_at(app, k)->help);
}

// The place of the flag with this long or short name, or -1.
static int find_flag(const qv_app *app, const char *name) {
  for (int k = 0; qv_flag_at(app, k); k++) {
    const char *usage = qv_flag_at(app, k)->usage, *its = NULL;
    const size_t length = (size_t)qv_flag_name(qv_flag_at(app, k), &its);
    if ((strlen(name) == length && strncmp(name, its, length) == 0) ||
        (its != usage && strlen(name) == 2 && name[1] == usage[1]))
      return k;
  }
  return -1;
}

bool qv_is_given(const qv_app *app, const qv_command *command, const char *name) {
  const int own = find_flag(app, name) - LEADING_FLAGS;
  return own >= 0 && command->given >> own & 1;
}

void qv_add_warning(qv_command *command, const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  const size_t used = strlen(command->warnings);
  snprintf(command->warnings + used, sizeof command->warnings - used, "%s: warning: %s\n",
           command->program, text);
}

static qv_status refuse_flag(const qv_app *app, const qv_command *c, const char *name,
                             qv_error *error) {
  char spaced[80];
  snprintf(spaced, sizeof spaced, " %s ", name);
  if (strstr(app->other_flags, spaced))
    return QV_FAIL(error, QV_BAD_INPUT, "%s is a flag of %s, not of %s", name, app->other,
                   c->program);
  if (strstr(" --hirdev --hirhst ", spaced)) // cudacpp's
    return QV_FAIL(error, QV_BAD_INPUT, "%s cannot be used: Quiver has no HIP backend", name);
  return QV_FAIL(error, QV_BAD_INPUT, "unknown flag '%s': --help lists the flags", name);
}

static qv_status apply_value(const qv_flag *flag, const char *name, const char *value,
                             qv_command *c, qv_error *error) {
  qv_error cause;
  const qv_status status =
      flag->kind == QV_JOB_KEY
          ? qv_set_job(c->job, name + 2, value, &cause)
          : (flag->read ? flag->read : qv_read_text_flag)(value, (char *)c + flag->offset, &cause);
  if (status == QV_OK)
    return QV_OK;
  return flag->kind == QV_JOB_KEY ? QV_FAIL(error, status, "--%s", cause.message)
                                  : QV_FAIL(error, status, "%s: %s", name, cause.message);
}

// Reads the flag at argv[*at], with its value as the next word or after '='. `earlier` has the
// value that each flag had so far.
static qv_status read_flag(const qv_app *app, int *at, const char **earlier, qv_command *c,
                           qv_error *error) {
  const char *word = c->argv[*at], *value = strchr(word, '=');
  char name[64];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
  const int place = find_flag(app, name);
  if (place < 0)
    return refuse_flag(app, c, name, error);
  const qv_flag *flag = qv_flag_at(app, place);
  if (place >= LEADING_FLAGS && place < LEADING_FLAGS + app->flag_count)
    c->given |= (uint64_t)1 << (place - LEADING_FLAGS);
  if (flag->kind == QV_SWITCH) {
    *(int *)((char *)c + flag->offset) = flag->constant;
    return value ? QV_FAIL(error, QV_BAD_INPUT, "%s takes no value", name) : QV_OK;
  }
  if (!value && (*at + 1 == c->argc || strncmp(c->argv[*at + 1], "--", 2) == 0))
    return QV_FAIL(error, QV_BAD_INPUT, "%s needs a value", name);
  value = value ? value + 1 : c->argv[++*at];
  if (earlier[place] && !flag->repeats && strcmp(earlier[place], value) != 0)
    qv_add_warning(c, "%s is given twice: '%.100s' counts, and '%.100s' does not", name, value,
                   earlier[place]);
  earlier[place] = value;
  return apply_value(flag, name, value, c, error);
}

qv_status qv_parse_command(const qv_app *app, int argc, char **argv, qv_command *command,
                           qv_error *error) {
  qv_command *c = command;
  // A script that was saved with CRLF leaves a CR on the last word of a line, or as a word.
  for (int at = 0; at < argc; at++) {
    const size_t length = strlen(argv[at]);
    if (length && argv[at][length - 1] == '\r')
      argv[at][length - 1] = '\0';
    if (length != 1 || *argv[at])
      argv[c->argc++] = argv[at];
  }
  c->argv = argv;
  if (!(c->words = calloc((size_t)argc + LEAST_WORDS, sizeof(char *))))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the command line");
  const char *earlier[QV_COUNT(shared_flags) + 8 * sizeof c->given] = {NULL};
  for (int at = 1; at < c->argc; at++) {
    if (argv[at][0] == '-' && !strchr("0123456789>", argv[at][1]))
      QV_TRY(read_flag(app, &at, earlier, c, error));
    else
      c->words[c->word_count++] = argv[at];
  }
  return QV_OK;
}
