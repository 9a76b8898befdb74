// The unrolled walk for two massless lines that exchange a photon and a Z, all in registers.
//
// On a left-handed line FFV1 and FFV2 give the same current j. On a right-handed one FFV2 vanishes
// and FFV1 gives conj(j), up to a phase. So one current per line yields all four helicity
// amplitudes that chirality allows.
#ifndef QV_CORE_KERNELS_FOUR_FERMIONS_H
#define QV_CORE_KERNELS_FOUR_FERMIONS_H

#include "core/kernels/memory.h"
#include "core/kernels/vertices.h"
#include "core/kernels/wavefunctions.h"
#include "core/program.h"

// The left-handed current of two massless legs, times the square root of what it multiplies `norm`
// by. Leaving the spinors unnormalised saves their square roots.
QV_KERNEL qv_complex_vector qv_massless_current(qv_momentum bar, qv_momentum other,
                                                qv_double *norm) {
  const qv_double bar_span = bar.e + qv_abs(bar.z), other_span = other.e + qv_abs(other.z);
  *norm = *norm * (bar_span * other_span);
  return qv_bispinor_vector(
      qv_ffv2_current(qv_helicity_spinor(bar, bar_span), qv_helicity_spinor(other, other_span)));
}

// The sum over helicities of |M|^2. It is for double alone, since float would be no faster.
QV_KERNEL qv_double qv_four_fermion_sum(const qv_four_fermions *process, qv_event event) {
  const qv_momentum bar = qv_load_momentum(event, process->bar[0]);
  const qv_momentum other = qv_load_momentum(event, process->other[0]);
  const qv_double q_squared =
      qv_mass_squared(qv_momentum_add(bar, qv_splat_double(process->relative_sign), other));

  qv_double norm = qv_splat_double(1.0);
  const qv_complex_vector a = qv_massless_current(bar, other, &norm);
  const qv_complex_vector b = qv_massless_current(
      qv_load_momentum(event, process->bar[1]), qv_load_momentum(event, process->other[1]), &norm);
  const qv_complex with_re = qv_complex_of(qv_dot(a.re, b.re), qv_dot(a.im, b.re));
  const qv_complex with_im = qv_times_i(qv_complex_of(qv_dot(a.re, b.im), qv_dot(a.im, b.im)));
  const qv_real currents[2] = {qv_norm(qv_add(with_re, with_im)),       // a.b: like chiralities
                               qv_norm(qv_subtract(with_re, with_im))}; // a.conj(b): unlike ones

  qv_complex denominators[QV_EXCHANGED_BOSONS];
  QV_UNROLL
  for (int k = 0; k < QV_EXCHANGED_BOSONS; k++)
    denominators[k] = qv_denominator(q_squared, qv_splat_double(process->boson[k].mass),
                                     qv_splat_double(process->boson[k].width));

  qv_real sum = qv_splat(0.0);
  QV_UNROLL
  for (int chiralities = 0; chiralities < 4; chiralities++) {
    const int first = chiralities >> 1, second = chiralities & 1;
    qv_complex exchange = qv_complex_zero();
    QV_UNROLL
    for (int k = 0; k < QV_EXCHANGED_BOSONS; k++)
      exchange = qv_add_scaled(exchange, qv_splat(process->boson[k].coupling[first][second]),
                               denominators[k]);
    sum += qv_norm(exchange) * currents[first ^ second];
  }
  return qv_widen(sum) / norm;
}

#endif
