#include "generator/pdf.h"

#include "core/text/text_file.h"
#include "node/modules.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

const qv_pdf_library *qv_find_pdf_library(void) {
  return qv_load_module("quiver-lhapdf.so", "qv_lhapdf");
}

// The solution of d a / d ln Q^2 = -b a^2 (1 + c a), by Newton's method.
static double run_with(int flavours, double start, double from, double to) {
  const double b = (33 - 2 * flavours) / (12 * M_PI),
               c = (153 - 19 * flavours) / (24 * M_PI * M_PI * b);
  const double goal = 1 / start - c * log(c + 1 / start) + 2 * b * log(to / from);
  double inverse = 1 / start + 2 * b * log(to / from);
  for (int step = 0; step < 4; step++)
    inverse -= (inverse - c * log(c + inverse) - goal) * (c + inverse) / inverse;
  return 1 / inverse;
}

// It is frozen below 1 GeV.
double qv_run_coupling(double at_z, double scale) {
  static const double Z = 91.188, BOTTOM = 4.7, CHARM = 1.42;
  double alpha_s = run_with(5, at_z, Z, fmax(scale, BOTTOM));
  if (scale < BOTTOM)
    alpha_s = run_with(4, alpha_s, BOTTOM, fmax(scale, CHARM));
  return scale < CHARM ? run_with(3, alpha_s, CHARM, fmax(scale, 1)) : alpha_s;
}

static qv_status madgraph_coupling(void *set, double scale, double *alpha_s, qv_error *error) {
  (void)set, (void)error;
  *alpha_s = qv_run_coupling(0.130, scale);
  return QV_OK;
}

// A process has only one libstdc++, which is the first that it loads.
static qv_status refuse_library(const char *reason, qv_error *error) {
  return QV_FAIL(
      error, QV_UNAVAILABLE, "a pdf needs LHAPDF (%s): %s", reason,
      reason && strstr(reason, "libstdc++")
          ? "an older C++ library was loaded first. Put LHAPDF's folder on LD_LIBRARY_PATH or, in "
            "Python, import quiver before NumPy and other packages"
          : "build with lhapdf-config on the PATH, as the README says");
}

qv_status qv_open_pdf(const char *name, const qv_callbacks *callbacks, qv_pdf *pdf,
                      qv_error *error) {
  *pdf = (qv_pdf){
      .set = callbacks->context, .densities = callbacks->densities, .alpha_s = callbacks->alpha_s};
  if (pdf->densities || !*name)
    return QV_OK;
  const qv_pdf_library *library = qv_find_pdf_library();
  if (!library)
    return refuse_library(dlerror(), error);
  qv_error cause;
  const bool is_madgraph_s = qv_is_word(name, "nn23lo1");
  if (library->open(is_madgraph_s ? "NNPDF23_lo_as_0130_qed" : name, pdf, &cause) != QV_OK)
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "pdf: %s. 'lhapdf install SET' gets a set, and LHAPDF_DATA_PATH says where sets are",
        cause.message);
  if (is_madgraph_s) {
    pdf->alpha_s = madgraph_coupling;
    pdf->member_count = 1;
  }
  return QV_OK;
}

qv_status qv_find_densities(const qv_pdf *pdf, double x, double scale, double xf[QV_PARTONS],
                            qv_error *error) {
  QV_TRY(pdf->densities(pdf->set, x, scale, xf, error));
  for (int k = 0; k < QV_PARTONS; k++) {
    if (!isfinite(xf[k]))
      return QV_FAIL(error, QV_BAD_RESULT, "a parton density at x = %g and a scale of %g GeV is %g",
                     x, scale, xf[k]);
    xf[k] = xf[k] < 0 ? 0 : xf[k];
  }
  return QV_OK;
}

qv_status qv_find_density(const qv_pdf *pdf, int place, double x, double scale, double *xf,
                          qv_error *error) {
  double all[QV_PARTONS];
  QV_TRY(pdf->density ? pdf->density(pdf->set, place, x, scale, all + place, error)
                      : qv_find_densities(pdf, x, scale, all, error));
  *xf = fmax(all[place], 0);
  return QV_OK;
}
