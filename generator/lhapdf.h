// What lhapdf.cpp provides, as the symbol `qv_lhapdf` of a module.
#ifndef QV_GENERATOR_LHAPDF_H
#define QV_GENERATOR_LHAPDF_H

#include "generator/pdf.h"

typedef struct {
  // `name` is SET, SET/MEMBER or LHAPDF's number.
  qv_status (*open)(const char *name, qv_pdf *pdf, qv_error *error);
  void (*close)(qv_pdf *pdf);
} qv_pdf_library;

#endif
