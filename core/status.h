// How the library reports failure: a status, and a message that names the cause.
#ifndef QV_CORE_STATUS_H
#define QV_CORE_STATUS_H

#include "quiver/quiver.h"

// Writes a printf-style message into `error`, unless that is NULL.
void qv_describe(qv_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Describes a failure and yields its status: `return QV_FAIL(error, QV_BAD_INPUT, "...")`.
#define QV_FAIL(error, status, ...) (qv_describe((error), __VA_ARGS__), (status))

// Returns from the calling function unless `call` gives QV_OK.
#define QV_TRY(call)                                                                               \
  do {                                                                                             \
    const qv_status tried_ = (call);                                                               \
    if (tried_ != QV_OK)                                                                           \
      return tried_;                                                                               \
  } while (0)

#define QV_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
