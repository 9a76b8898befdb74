#include "core/vertices.h"

#include <complex.h>
#include <math.h>

enum { GLUON = QV_GLUON_CODE, PHOTON = QV_PHOTON_CODE, Z = QV_Z_CODE, W = QV_W_CODE };
enum { HIGGS = QV_HIGGS_CODE, X = QV_CONTACT_CODE };
enum { CKM = 1 << QV_CKM_LAMBDA | 1 << QV_CKM_A | 1 << QV_CKM_RHO | 1 << QV_CKM_ETA };

static const qv_particle *any_particle(int id) {
  const qv_particle *particle = qv_particles;
  while (particle->id != id)
    particle++;
  return particle;
}

// Identical particles give one fusion, since the recursion takes each pair of currents once.
static void add_fusion(qv_vertex_table *table, uint8_t first, uint8_t second) {
  const qv_vertex *vertex = &table->vertices[table->count];
  const ptrdiff_t a = vertex->in[first] - qv_particles, b = vertex->in[second] - qv_particles;
  const int count = table->fusions[a][b].count;
  if (!count || table->fusions[a][b].ways[count - 1].vertex != table->count)
    table->fusions[a][b].ways[table->fusions[a][b].count++] =
        (qv_fusion){(uint8_t)table->count, first, second};
}

static void add(qv_vertex_table *table, qv_lorentz lorentz, int a, int b, int c,
                double complex left, double complex right, qv_parameter_set needs) {
  if (left == 0 && right == 0)
    return;
  const bool strong = c == GLUON || c == QV_U1_CODE;
  table->vertices[table->count] =
      (qv_vertex){lorentz,
                  {any_particle(a), any_particle(b), any_particle(c)},
                  {left, right},
                  !strong,
                  needs | (strong ? 1U << QV_ALPHA_S : QV_WEAK_PARAMETERS)};
  for (uint8_t first = 0; first < 3; first++)
    for (uint8_t second = 0; second < 3; second++)
      if (first != second)
        add_fusion(table, first, second);
  table->count++;
}

// Wolfenstein's matrix, cut off as in MadGraph's sm-ckm. The generations count from 0.
static double complex ckm_element(const qv_parameters *p, int up, int down) {
  const double l = p->ckm_lambda, diagonal = 1 - l * l / 2, second = p->ckm_a * l * l;
  const double complex matrix[3][3] = {
      {diagonal, l, second * l * (p->ckm_rho - I * p->ckm_eta)},
      {-l, diagonal, second},
      {second * l * (1 - p->ckm_rho - I * p->ckm_eta), -second, 1}};
  return matrix[up][down];
}

double qv_mixing_squared(const qv_parameters *parameters, int up, int down) {
  return pow(cabs(ckm_element(parameters, up / 2 - 1, down / 2)), 2);
}

static void add_charged_current(qv_vertex_table *table, int up, int down, double complex coupling,
                                qv_parameter_set needs) {
  add(table, QV_FFV, -up, down, W, coupling, 0, needs);
  add(table, QV_FFV, -down, up, -W, conj(coupling), 0, needs);
}

static void add_fermion(const qv_parameters *p, qv_vertex_table *table, const qv_particle *f) {
  static const int codes[] = {
      [QV_U3_GLUON] = GLUON, [QV_U1_GLUON] = QV_U1_CODE, [QV_PHOTON] = PHOTON, [QV_Z] = Z};
  for (qv_boson boson = 0; boson < QV_W; boson++) {
    const qv_coupling c = qv_find_coupling(p, boson, f);
    add(table, QV_FFV, -f->id, f->id, codes[boson], c.ffv1 + c.ffv2, c.ffv1, 0);
  }
  const double weak = qv_find_coupling(p, QV_W, f).ffv2;
  if (f->isospin > 0 && f->family == QV_LEPTON)
    add_charged_current(table, f->id, f->id - 1, weak, 0);
  for (int down = 0; f->isospin > 0 && f->family == QV_QUARK && down < 3; down++)
    add_charged_current(table, f->id, 2 * down + 1, weak * ckm_element(p, f->id / 2 - 1, down),
                        p->ckm_lambda != 0 ? CKM : 0);
}

// With N = e A + g cos(theta) Z, the four-point terms are
//
//   g^2/2 (W+.W+)(W-.W-) + (W+.N)(W-.N) + (W+.W-)(-g^2/2 W+.W- - N.N + g^2/4 h h)
//   + h h (MZ^2 Z.Z / 2 - MH^2 h h / 8) / v^2
//
// A pair of identical fields counts twice.
static void add_bosons(const qv_parameters *p, qv_vertex_table *table, double g, double v) {
  const double sin2 = qv_weak_mixing(p), zz = p->z_mass * p->z_mass;
  const double hh = p->higgs_mass * p->higgs_mass;
  const double neutral[] = {g * sqrt(sin2), g * sqrt(1 - sin2)};
  add(table, QV_VVV, GLUON, GLUON, GLUON, -1, 0, 0);
  add(table, QV_VVS, W, -W, HIGGS, g * g * v / 2, 0, 0);
  add(table, QV_VVS, Z, Z, HIGGS, 2 * zz / v, 0, 0);
  add(table, QV_SSS, HIGGS, HIGGS, HIGGS, -3 * hh / v, 0, 1U << QV_HIGGS_MASS);
  add(table, QV_VVS, W, W, X, M_SQRT2 * g, 0, 0);
  add(table, QV_VVS, -W, -W, -X, M_SQRT2 * g, 0, 0);
  for (int n = 0; n < 2; n++) {
    add(table, QV_VVV, W, -W, PHOTON + n, -neutral[n], 0, 0);
    add(table, QV_VVS, W, PHOTON + n, X + 1, neutral[n], 0, 0);
    add(table, QV_VVS, -W, PHOTON + n, -(X + 1), neutral[n], 0, 0);
    for (int m = 0; m <= n; m++)
      add(table, QV_VVS, PHOTON + m, PHOTON + n, -(X + 2), -2 * neutral[m] * neutral[n], 0, 0);
  }
  add(table, QV_VVS, W, -W, X + 2, 1, 0, 0);
  add(table, QV_VVS, W, -W, -(X + 2), -g * g / 2, 0, 0);
  add(table, QV_SSS, HIGGS, HIGGS, -(X + 2), g * g / 2, 0, 0);
  add(table, QV_SSS, HIGGS, HIGGS, X + 3, 2, 0, 0);
  add(table, QV_VVS, Z, Z, -(X + 3), zz / (v * v), 0, 0);
  add(table, QV_SSS, HIGGS, HIGGS, -(X + 3), -hh / (4 * v * v), 0, 1U << QV_HIGGS_MASS);
}

void qv_fill_vertex_table(const qv_parameters *parameters, qv_vertex_table *table) {
  for (const qv_particle *f = qv_particles; f < qv_particles + QV_REAL_SPECIES; f++)
    if (qv_is_fermion(f) && f->id > 0)
      add_fermion(parameters, table, f);
  const qv_coupling w = qv_find_coupling(parameters, QV_W, qv_particle_of(QV_TOP));
  const double g = M_SQRT2 * w.ffv2, v = 2 * w.mass / g;
  static const int yukawas[][2] = {
      {QV_BOTTOM, QV_BOTTOM_YUKAWA}, {QV_TOP, QV_TOP_YUKAWA}, {QV_TAU, QV_TAU_YUKAWA}};
  for (int k = 0; k < QV_COUNT(yukawas); k++)
    add(table, QV_FFS, -yukawas[k][0], yukawas[k][0], HIGGS,
        -qv_get_parameter(parameters, yukawas[k][1]) / v, 0, 1U << yukawas[k][1]);
  add_bosons(parameters, table, g, v);
}
