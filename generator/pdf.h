// Parton densities, from LHAPDF or from the caller.
#ifndef QV_GENERATOR_PDF_H
#define QV_GENERATOR_PDF_H

#include "quiver/generator.h"
#include "sampling/sieve.h"

typedef struct {
  void *set;
  int number;      // LHAPDF's, or 0
  unsigned absent; // a bit for the place of each parton that the set lacks
  // As in qv_callbacks.
  qv_status (*densities)(void *set, double x, double scale, double xf[QV_PARTONS], qv_error *error);
  qv_status (*alpha_s)(void *set, double scale, double *alpha_s, qv_error *error);
  void (*close)(void *set); // or NULL
  bool is_shared; // whether several threads may call it at once
} qv_pdf;

// What lhapdf.cpp provides, as the symbol `qv_lhapdf` of a module.
typedef struct {
  // `name` is SET, SET/MEMBER or LHAPDF's number.
  qv_status (*open)(const char *name, qv_pdf *pdf, qv_error *error);
} qv_pdf_library;

// If it is NULL, dlerror says why.
const qv_pdf_library *qv_find_pdf_library(void);

// Takes the caller's densities if there are any, and otherwise the set of that name. With neither,
// `densities` stays NULL.
qv_status qv_open_pdf(const char *name, const qv_callbacks *callbacks, qv_pdf *pdf,
                      qv_error *error);

// A negative density counts as zero.
qv_status qv_find_densities(const qv_pdf *pdf, double x, double scale, double xf[QV_PARTONS], qv_error *error);

static inline int qv_parton_place(int pdg_code) {
  return QV_GLUON_PLACE + (pdg_code == 21 ? 0 : pdg_code);
}

#endif
