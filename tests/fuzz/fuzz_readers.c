// For libFuzzer: gives its bytes to the card reader and to the event readers.
#include "events/event_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool promise) {
  if (!promise)
    abort();
}

// A failure names the file, and a success gives parameters that an engine would take.
static void read_card(const char *path) {
  qv_parameters parameters = qv_default_parameters();
  qv_error error;
  if (qv_read_card(path, "gg_ttg", &parameters, &error) == QV_OK)
    require(qv_check_parameters(&parameters, &error) == QV_OK);
  else
    require(strstr(error.message, path));
}

static void read_events(const char *path, bool wants_reference) {
  qv_process process;
  qv_error error;
  require(qv_find_process("gg_tt", NULL, &process, &error) == QV_OK);
  qv_event_file file;
  qv_file_event event = {.line = 1};
  const qv_parameters usual = qv_default_parameters();
  qv_status status = qv_open_events(path, &process, &usual, wants_reference, &file, &error);
  for (uint64_t last = 0; status == QV_OK && event.line; last = event.line) {
    status = qv_read_event(&file, &event, &error);
    if (status != QV_OK || !event.line)
      break;
    require(event.line > last && event.leg_count <= QV_MAX_LEGS);
    require(!event.has_alpha_s || qv_check_parameter(QV_ALPHA_S, event.alpha_s, &error) == QV_OK);
  }
  require(status == QV_OK || strstr(error.message, path));
  qv_close_events(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FILE *file = tmpfile();
  require(file && fwrite(data, 1, size, file) == size && fflush(file) == 0);
  char path[64];
  snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
  read_card(path);
  read_events(path, false);
  read_events(path, true);
  fclose(file);
  return 0;
}
