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
  bool is_shared;           // whether several threads may call it at once
  // One parton's, by its place; or NULL.
  qv_status (*density)(void *set, int place, double x, double scale, double *xf, qv_error *error);
  char name[128], error_type[32]; // of the set
  int member, member_count;       // 0 for the caller's
} qv_pdf;

// What lhapdf.cpp provides, as the symbol `qv_lhapdf` of a module.
typedef struct {
  // `name` is SET, SET/MEMBER or LHAPDF's number.
  qv_status (*open)(const char *name, qv_pdf *pdf, qv_error *error);
} qv_pdf_library;

// If it is NULL, dlerror says why.
const qv_pdf_library *qv_find_pdf_library(void);

// Takes the caller's densities if there are any, and otherwise the set of that name. nn23lo1 is
// MadGraph's set with its coupling. With neither, `densities` stays NULL.
qv_status qv_open_pdf(const char *name, const qv_callbacks *callbacks, qv_pdf *pdf,
                      qv_error *error);

// alpha_s at two loops as MadEvent runs it, from its value at 91.188 GeV, with at most five
// flavours.
double qv_run_coupling(double at_z, double scale);

// A negative density counts as zero.
qv_status qv_find_densities(const qv_pdf *pdf, double x, double scale, double xf[QV_PARTONS],
                            qv_error *error);

qv_status qv_find_density(const qv_pdf *pdf, int place, double x, double scale, double *xf,
                          qv_error *error);

#endif
