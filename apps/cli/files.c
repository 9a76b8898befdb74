#include "apps/cli/files.h"

#include "core/text/text_file.h"

#include <string.h>

// NULL unless the flag names a file, and was given.
static const char *path_of(const qv_command *command, const qv_flag *flag) {
  return flag->kind == QV_INPUT || flag->kind == QV_OUTPUT
             ? *(const char *const *)((const char *)command + flag->offset)
             : NULL;
}

static void judge_suffix(qv_command *command, const qv_flag *flag, const char *path) {
  static const char *const formats[] = {
      ".lhe", ".lhef", ".hepmc", ".hepmc2", ".hepmc3", ".hep", ".root", ".h5", ".hdf5", ".parquet",
      ".npy", ".csv",  ".json",  ".zip",    ".tar",    ".tgz", ".bz2",  ".xz", ".zst"};
  char name[64];
  const size_t end = strlen(path) - (qv_wants_gzip(path) ? strlen(".gz") : 0);
  const size_t start = end < sizeof name ? 0 : end + 1 - sizeof name;
  snprintf(name, sizeof name, "%.*s", (int)(end - start), path + start);
  const char *suffix = strrchr(name, '.'), *flag_name = NULL;
  const int length = qv_flag_name(flag, &flag_name);
  for (int k = 0; suffix && k < QV_COUNT(formats); k++)
    if (qv_is_word(suffix, formats[k]) && !qv_starts_with(suffix, flag->suffix))
      qv_add_warning(command, "%.*s %s: the file will have the format of %s, not of %s", length,
                     flag_name, path, flag->suffix, suffix);
}

static qv_status check_output(const qv_app *app, const qv_command *command, const qv_flag *flag,
                              const char *path, qv_error *error) {
  const qv_flag *other = NULL;
  for (int k = 0; qv_is_replaced_whole(path) && (other = qv_flag_at(app, k)); k++) {
    const char *theirs = path_of(command, other), *names[2];
    if (other == flag || !theirs || !qv_is_same_file(theirs, path))
      continue;
    const int length = qv_flag_name(other, &names[0]);
    const int own_length = flag ? qv_flag_name(flag, &names[1]) : -1;
    return QV_FAIL(error, QV_BAD_INPUT, "%.*s and %.*s name the same file, %s", length, names[0],
                   own_length, flag ? names[1] : "the checkpoint", path);
  }
  return QV_OK;
}

qv_status qv_check_files(const qv_app *app, qv_command *command, const char *checkpoint,
                         qv_error *error) {
  const qv_flag *flag = NULL;
  for (int k = 0; (flag = qv_flag_at(app, k)); k++) {
    const char *path = path_of(command, flag);
    if (flag->kind != QV_OUTPUT || !path)
      continue;
    QV_TRY(check_output(app, command, flag, path, error));
    judge_suffix(command, flag, path);
  }
  return checkpoint ? check_output(app, command, NULL, checkpoint, error) : QV_OK;
}

char *qv_command_text(const qv_command *command) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  for (int k = 0; out && k < command->argc; k++) {
    fputs(k ? " " : "", out);
    qv_write_shell_word(out, command->argv[k]);
  }
  if (out)
    fclose(out);
  return text;
}
