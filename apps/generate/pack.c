#include "apps/generate/pack.h"

#include "apps/cli/files.h"
#include "apps/generate/libraries.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
extern char **environ;
#endif

// A job gets a clean environment, so that no batch system's variables make it look for MPI.
static const char SCRIPT[] =
    "#!/bin/sh\n"
    "# Writes EVENTS events to cmsgrid_final.lhe, or fails. PDF sets are found through "
    "LHAPDF_DATA_PATH.\n"
    "set -eu\n"
    "[ $# -ge 2 ] || { echo \"usage: $0 EVENTS SEED [CPUS]\" >&2; exit 2; }\n"
    "rm -f cmsgrid_final.lhe cmsgrid_final.lhe.checkpoint\n"
    "here=$(dirname \"$0\")\n"
    "exec env -i LHAPDF_DATA_PATH=\"${LHAPDF_DATA_PATH:+$LHAPDF_DATA_PATH:}$here/share\" \\\n"
    "  \"$here/lib/loader\" --library-path \"$here/lib\" \"$here/bin/generate\" \\\n"
    "  --events \"$1\" --seed \"$2\" --threads \"${3:-1}\" --bind none --output cmsgrid_final.lhe "
    "\\\n"
    "  --grid \"$here/grid\" --frozen";

// Commands for the folder $0.
static char PREPARE[] = "command -v tar >/dev/null && command -v xz >/dev/null && cd \"$0\" && "
                        "mkdir bin lib share InputCards";
static char ARCHIVE[] = "tar -C \"$0\" --owner=0 --group=0 --numeric-owner -cJf - runcmsgrid.sh "
                        "InputCards grid bin lib share > \"$1\"";

static bool run_program(char *const *words) {
  pid_t child = 0;
  int status = 0;
  return posix_spawnp(&child, words[0], NULL, NULL, words, environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

static qv_status copy_card(const qv_pack *pack, const char *path, qv_error *error) {
  char name[3 * PATH_MAX];
  snprintf(name, sizeof name, "InputCards/%s", strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
  return qv_copy_into(pack->folder, name, path, NULL, error);
}

static qv_status copy_cards(const qv_pack *pack, const char *folder, qv_error *error) {
  DIR *cards = opendir(folder);
  qv_status status =
      cards ? QV_OK : QV_FAIL(error, QV_IO_FAILED, "cannot read %s: %s", folder, strerror(errno));
  for (const struct dirent *entry = NULL; cards && status == QV_OK && (entry = readdir(cards));) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
    if (fnmatch("*card*.dat", entry->d_name, FNM_PERIOD) == 0)
      status = copy_card(pack, path, error);
  }
  if (cards)
    closedir(cards);
  return status;
}

// Passes on a flag of the physics, and copies the card that it names.
static qv_status add_flag(const qv_pack *pack, FILE *script, const char *flag, const char *value,
                          qv_error *error) {
  char name[80];
  snprintf(name, sizeof name, " %s ", flag);
  if (strcmp(flag, "--cards") == 0) {
    fputs(" --cards \"$here/InputCards\"", script);
    return copy_cards(pack, value, error);
  }
  if (strstr(" --proc-card --run-card --madspin-card --param-card ", name)) {
    snprintf(name, sizeof name, "InputCards/%s.txt", flag + 2);
    fprintf(script, " %s \"$here/%s\"", flag, name);
    return qv_copy_into(pack->folder, name, value, NULL, error);
  }
  if (strstr(" --process --add-process --model --alphas --energy --cuts --pdf --scale --set "
             "--pdf-weights --weight-labels ",
             name)) {
    fputs(name, script);
    qv_write_shell_word(script, value);
  }
  return QV_OK;
}

static qv_status write_script(const qv_generate_options *o, const qv_pack *pack, FILE *script,
                              qv_error *error) {
  const qv_command *c = &o->command;
  fputs(SCRIPT, script);
  fputs(o->run.weighted ? " --weighted" : "", script);
  if (*o->words)
    QV_TRY(add_flag(pack, script, "--process", o->words, error));
  for (int at = 1; at < c->argc; at++) {
    char flag[64];
    const char *value = strchr(c->argv[at], '=');
    snprintf(flag, sizeof flag, "%.*s", (int)strcspn(c->argv[at], "="), c->argv[at]);
    if (strncmp(flag, "--", 2) == 0 && (value || at + 1 < c->argc))
      QV_TRY(add_flag(pack, script, flag, value ? value + 1 : c->argv[at + 1], error));
  }
  fputc('\n', script);
  return QV_OK;
}

qv_status qv_start_pack(const qv_generate_options *options, qv_pack *pack, qv_error *error) {
  const char *temporary = getenv("TMPDIR");
  char path[PATH_MAX + 16];
  snprintf(path, PATH_MAX, "%s/quiver-XXXXXX", temporary && *temporary ? temporary : "/tmp");
  if (!mkdtemp(path))
    return QV_FAIL(error, QV_IO_FAILED, "cannot make a folder %s (TMPDIR): %s", path,
                   strerror(errno));
  memcpy(pack->folder, path, sizeof pack->folder);
  snprintf(pack->grid, sizeof pack->grid, "%s/grid", pack->folder);
  if (!run_program((char *[]){"sh", "-c", PREPARE, pack->folder, NULL}))
    return QV_FAIL(error, QV_UNAVAILABLE, "--pack needs the programs tar and xz");
  QV_TRY(qv_copy_program(pack->folder, error));
  snprintf(path, sizeof path, "%s/runcmsgrid.sh", pack->folder);
  qv_output_file script;
  QV_TRY(qv_output_open(path, &script, error));
  fchmod(fileno(script.stream), 0755);
  return qv_output_close(&script, write_script(options, pack, script.stream, error), error);
}

qv_status qv_finish_pack(const qv_pack *pack, const char *path, qv_error *error) {
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  const bool made =
      run_program((char *[]){"sh", "-c", ARCHIVE, (char *)pack->folder, file.temporary, NULL});
  return qv_output_close(
      &file, made ? QV_OK : QV_FAIL(error, QV_IO_FAILED, "tar could not write %s", path), error);
}

void qv_remove_pack(const qv_pack *pack) {
  if (*pack->folder)
    run_program((char *[]){"rm", "-rf", "--", (char *)pack->folder, NULL});
}
