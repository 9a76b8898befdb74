// How the library reports failure: a status, and a message that names the cause.
#ifndef QV_CORE_STATUS_H
#define QV_CORE_STATUS_H

typedef enum {
  QV_OK = 0,
  QV_BAD_INPUT,   // the request is wrong
  QV_UNAVAILABLE, // the request is fine, but this build or machine cannot serve it
  QV_NO_MEMORY,
  QV_IO_FAILED,
  QV_DEVICE_FAILED,
  QV_BAD_RESULT // a value is not finite, or disagrees with its reference
} qv_status;

typedef struct {
  char message[1024];
} qv_error;

// Writes a printf-style message into `error`.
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
