#include "generator/pdf.h"

#include "core/status.h"
#include "node/modules.h"

#include <dlfcn.h>
#include <math.h>

const qv_pdf_library *qv_find_pdf_library(void) {
  return qv_load_module("quiver-lhapdf.so", "qv_lhapdf");
}

qv_status qv_open_pdf(const char *name, const qv_callbacks *callbacks, qv_pdf *pdf,
                      qv_error *error) {
  *pdf = (qv_pdf){
      .set = callbacks->context, .densities = callbacks->densities, .alpha_s = callbacks->alpha_s};
  if (pdf->densities || !*name)
    return QV_OK;
  const qv_pdf_library *library = qv_find_pdf_library();
  if (!library)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "a pdf needs LHAPDF (%s): build with lhapdf-config on the PATH, as the README "
                   "says",
                   dlerror());
  qv_error cause;
  if (library->open(name, pdf, &cause) != QV_OK)
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "pdf: %s. 'lhapdf install SET' gets a set, and LHAPDF_DATA_PATH says where sets are",
        cause.message);
  return QV_OK;
}

qv_status qv_find_densities(const qv_pdf *pdf, double x, double scale, double xf[QV_PARTONS], qv_error *error) {
  QV_TRY(pdf->densities(pdf->set, x, scale, xf, error));
  for (int k = 0; k < QV_PARTONS; k++) {
    if (!isfinite(xf[k]))
      return QV_FAIL(error, QV_BAD_RESULT, "a parton density at x = %g and a scale of %g GeV is %g", x, scale, xf[k]);
    xf[k] = xf[k] < 0 ? 0 : xf[k];
  }
  return QV_OK;
}
