#include "core/status.h"

#include "core/text/locale.h"

#include <stdarg.h>
#include <stdio.h>

const char *qv_version(void) {
  return QV_VERSION;
}

void qv_describe(qv_error *error, const char *format, ...) {
  if (!error)
    return;
  const qv_locale locale = qv_enter_c_locale();
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  qv_leave_c_locale(locale);
}
