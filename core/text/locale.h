// A host program may have set any locale. These put the calling thread alone in the C locale, for
// as long as it reads or writes numbers.
#ifndef QV_CORE_TEXT_LOCALE_H
#define QV_CORE_TEXT_LOCALE_H

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

typedef struct {
  locale_t c, previous;
} qv_locale;

static inline qv_locale qv_enter_c_locale(void) {
  qv_locale locale = {newlocale(LC_ALL_MASK, "C", (locale_t)0), (locale_t)0};
  locale.previous = uselocale(locale.c);
  return locale;
}

static inline void qv_leave_c_locale(qv_locale locale) {
  uselocale(locale.previous);
  if (locale.c)
    freelocale(locale.c);
}

#endif
