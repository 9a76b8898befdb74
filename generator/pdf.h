// Parton densities. They are called from one thread.
#ifndef QV_GENERATOR_PDF_H
#define QV_GENERATOR_PDF_H

#include "quiver/quiver.h"

enum { QV_PARTONS = 13, QV_GLUON_PLACE = 6 }; // a quark's place is that plus its PDG code

typedef struct {
  void *set;
  int number; // LHAPDF's, or 0
  // Writes x f(x) of each parton at a scale in GeV.
  qv_status (*densities)(void *set, double x, double scale, double xf[QV_PARTONS], qv_error *error);
  qv_status (*alpha_s)(void *set, double scale, double *alpha_s, qv_error *error);
} qv_pdf;

#endif
