// All of Quiver's calls of LHAPDF. This is a module that is loaded only for proton beams.
#include "generator/pdf.h"

#include <LHAPDF/LHAPDF.h>

#include <algorithm>
#include <cstdio>
#include <memory>

namespace {

struct Set {
  std::unique_ptr<LHAPDF::PDF> pdf;
  double least_x, greatest_x, least_q2, greatest_q2;
};

template <typename Call> qv_status guarded(qv_error *error, Call call) {
  try {
    call();
    return QV_OK;
  } catch (const std::exception &fault) {
    std::snprintf(error->message, sizeof error->message, "LHAPDF: %s", fault.what());
    return QV_BAD_INPUT;
  }
}

// Outside its grid, a set is frozen at the edge.
qv_status densities(void *handle, double x, double scale, double *xf, qv_error *error) {
  const Set &set = *static_cast<Set *>(handle);
  return guarded(error, [&] {
    thread_local std::vector<double> all(QV_PARTONS);
    set.pdf->xfxQ2(std::clamp(x, set.least_x, set.greatest_x),
                   std::clamp(scale * scale, set.least_q2, set.greatest_q2), all);
    std::copy_n(all.begin(), QV_PARTONS, xf);
  });
}

qv_status density(void *handle, int place, double x, double scale, double *xf, qv_error *error) {
  const Set &set = *static_cast<Set *>(handle);
  return guarded(error, [&] {
    *xf = set.pdf->xfxQ2(place - QV_GLUON_PLACE, std::clamp(x, set.least_x, set.greatest_x),
                         std::clamp(scale * scale, set.least_q2, set.greatest_q2));
  });
}

qv_status alpha_s(void *handle, double scale, double *value, qv_error *error) {
  const Set &set = *static_cast<Set *>(handle);
  return guarded(error, [&] { *value = set.pdf->alphasQ2(std::max(scale * scale, set.least_q2)); });
}

bool is_count(const std::string &text) {
  return !text.empty() && text.size() < 10 &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

void close_set(void *handle) {
  delete static_cast<Set *>(handle);
}

qv_status open_set(const char *text, qv_pdf *opened, qv_error *error) {
  return guarded(error, [&] {
    LHAPDF::setVerbosity(0);
    const std::string name = text;
    const bool is_number = is_count(name);
    if (is_number && LHAPDF::lookupPDF(std::stoi(name)).first.empty())
      throw LHAPDF::UserError("no set has the number " + name);
    const size_t slash = name.find('/');
    if (slash != std::string::npos && !is_count(name.substr(slash + 1)))
      throw LHAPDF::UserError("'" + name.substr(slash + 1) + "' is not the number of a member");
    const std::string set_name =
        is_number ? LHAPDF::lookupPDF(std::stoi(name)).first : name.substr(0, slash);
    if (LHAPDF::findpdfsetinfopath(set_name).empty())
      throw LHAPDF::UserError("the set " + set_name + " is not installed");
    auto set = std::make_unique<Set>();
    set->pdf.reset(is_number ? LHAPDF::mkPDF(std::stoi(name)) : LHAPDF::mkPDF(name));
    if (set->pdf->info().get_entry_as<int>("Particle", 2212) != 2212)
      throw LHAPDF::UserError("the set is not a proton's");
    set->least_x = set->pdf->xMin();
    set->greatest_x = set->pdf->xMax();
    set->least_q2 = set->pdf->q2Min();
    set->greatest_q2 = set->pdf->q2Max();
    // LHAPDF fills some caches at the first call. From 6.5 on, later calls change nothing.
    set->pdf->xfxQ2(21, set->greatest_x, set->least_q2);
    double unused = 0;
    qv_error ignored;
    alpha_s(set.get(), 100, &unused, &ignored);
    // Without an index, LHAPDF would count the members from -1.
    const int number = set->pdf->set().lhapdfID() > 0 ? std::max(set->pdf->lhapdfID(), 0) : 0;
    unsigned absent = 0;
    for (int place = 0; place < QV_PARTONS; place++)
      absent |= unsigned(!set->pdf->hasFlavor(place - QV_GLUON_PLACE)) << place;
    const LHAPDF::PDFSet &whole = set->pdf->set();
    *opened = {nullptr,
               number,
               absent,
               densities,
               alpha_s,
               close_set,
               LHAPDF_VERSION_CODE >= 60500,
               density,
               "",
               "",
               set->pdf->memberID(),
               whole.get_entry_as<int>("NumMembers", 1)};
    std::snprintf(opened->name, sizeof opened->name, "%s", whole.name().c_str());
    std::snprintf(opened->error_type, sizeof opened->error_type, "%s", whole.errorType().c_str());
    opened->set = set.release();
  });
}

} // namespace

extern "C" const qv_pdf_library qv_lhapdf = {open_set};
