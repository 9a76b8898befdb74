#include "core/planner/fusion.h"

enum { LEFT, RIGHT };

static void external_fermion(qv_planner *planner, int leg, double mass, qv_wavefunction *values) {
  qv_node *spinor = qv_spinor_node(planner, leg, leg < QV_INCOMING ? mass : -mass);
  const bool barred = planner->process->barred & qv_leg(leg);
  for (uint32_t half = 0; half < (mass > 0 ? 2U : 1U); half++) {
    values[barred].part[half] = qv_piece_of(spinor, 4 * half, QV_HALF_SPINOR);
    qv_node *flip = qv_make_node(planner, QV_FLIP, 1, &(qv_value){spinor, 4 * half});
    values[!barred].part[!half] = qv_piece_of(flip, 0, QV_HALF_SPINOR);
  }
}

void qv_external_wavefunctions(qv_planner *planner, int leg, qv_wavefunction *values) {
  const qv_particle *particle = planner->process->particle[leg];
  const double mass = qv_mass(planner->parameters, particle);
  const int count = qv_spin_states(particle);
  if (qv_is_fermion(particle)) {
    external_fermion(planner, leg, mass, values);
  } else if (count == 1) {
    values->part[0] = qv_unit_piece(planner);
  } else {
    const qv_value operands[] = {qv_number((uint32_t)leg),
                                 qv_number(count == 3 ? qv_add_constant(planner, mass) : 0)};
    qv_node *node = qv_make_node(planner, count == 3 ? QV_MASSIVE_POLARISATION : QV_POLARISATION,
                                 count - 1, operands);
    for (int k = 0; k < count; k++)
      values[k].part[0] = qv_piece_of(node, 4 * (uint32_t)k, QV_REAL_VECTOR);
  }
}

// The sign from sorting the fermions of `a` and then `b` by their legs.
static int exchange_sign(const qv_process *process, qv_legs a, qv_legs b) {
  const qv_legs fermions = process->quarks | process->leptons;
  int jumps = 0;
  for (qv_legs rest = a & fermions; rest; rest &= rest - 1)
    jumps += qv_leg_total(b & fermions & (qv_leg(qv_first_leg(rest)) - 1));
  return jumps % 2 ? -1 : 1;
}

static bool is_spinor(qv_arm arm) {
  return arm.value->part[LEFT].of[0].shape == QV_HALF_SPINOR ||
         arm.value->part[RIGHT].of[0].shape == QV_HALF_SPINOR;
}

void qv_add_closed_pair(qv_planner *planner, qv_list *terms, double complex constant, qv_arm a,
                        qv_arm b) {
  constant *= exchange_sign(planner->process, a.legs, b.legs);
  qv_add_piece_product(planner, terms, is_spinor(a) ? -constant : constant, &a.value->part[LEFT],
                       &b.value->part[LEFT]);
  qv_add_piece_product(planner, terms, constant, &a.value->part[RIGHT], &b.value->part[RIGHT]);
}

static void add_emission(qv_planner *planner, qv_list *terms, double complex constant,
                         const qv_piece *right, const qv_piece *left) {
  if (constant == 0 || right->constant == 0 || left->constant == 0)
    return;
  const qv_value halves[] = {qv_value_of(right->of[0]), qv_value_of(left->of[0])};
  const qv_piece term = {constant * right->constant * left->constant,
                         qv_multiply(planner, right->factor, left->factor),
                         {{qv_shared_item(planner, QV_PAIR, 2, halves), 0, QV_COMPLEX_VECTOR}}};
  qv_append(&planner->arena, terms, &term, sizeof term);
}

// The real parts that a vector has: one or two.
static uint32_t parts_of(qv_shaped vector) {
  return vector.shape == QV_COMPLEX_VECTOR ? 2 : 1;
}

static qv_value part_of(qv_shaped vector, uint32_t part) {
  return qv_output(vector.node, vector.offset + 4 * part);
}

static const double complex POWERS_OF_I[] = {1, I, -1};

// F = P ^ J + the wedges, for J without its pending scalar.
static qv_value field_of(qv_planner *planner, qv_arm arm, uint32_t part) {
  qv_wavefunction *w = arm.value;
  if (w->field[part].node)
    return w->field[part];
  const qv_value momentum = qv_output(qv_shared_node(planner, QV_MOMENTUM, arm.legs), 0);
  qv_add_term(planner, 0, 3,
              (qv_value[]){qv_weight(planner, 1, NULL), momentum, part_of(w->part[0].of[0], part)});
  for (size_t k = 0; k < w->wedges.count; k++) {
    const qv_piece *wedge = (const qv_piece *)w->wedges.data + k;
    for (uint32_t p = 0; p < parts_of(wedge->of[0]); p++) {
      for (uint32_t q = 0; q < parts_of(wedge->of[1]); q++) {
        const qv_value weight = qv_weight_part(
            planner, POWERS_OF_I[p + q] * wedge->constant / w->part[0].constant, NULL, (int)part);
        if (weight.node)
          qv_add_term(planner, 0, 3,
                      (qv_value[]){weight, part_of(wedge->of[0], p), part_of(wedge->of[1], q)});
      }
    }
  }
  return w->field[part] = qv_output(qv_finish_shared_node(planner, QV_FIELD), 0);
}

// The vertex is antisymmetric, so one order of the arms serves both.
static void add_three_vectors(qv_planner *planner, qv_list *terms, double complex constant,
                              qv_arm a, qv_arm b) {
  if (a.legs > b.legs) {
    add_three_vectors(planner, terms, -constant, b, a);
    return;
  }
  const qv_piece x = a.value->part[0], y = b.value->part[0];
  const qv_value momentum = qv_output(qv_shared_node(planner, QV_MOMENTUM, a.legs | b.legs), 0);
  for (uint32_t p = 0; p < parts_of(x.of[0]); p++) {
    for (uint32_t q = 0; q < parts_of(y.of[0]); q++) {
      const qv_value operands[] = {part_of(x.of[0], p), field_of(planner, a, p),
                                   part_of(y.of[0], q), field_of(planner, b, q), momentum};
      const qv_piece term = {
          POWERS_OF_I[p + q] * constant * x.constant * y.constant,
          qv_multiply(planner, x.factor, y.factor),
          {{qv_shared_item(planner, QV_VERTEX, QV_COUNT(operands), operands), 0, QV_REAL_VECTOR}}};
      qv_append(&planner->arena, terms, &term, sizeof term);
    }
  }
}

// An antifermion's couplings to a vector are those of the other chirality, with the other sign.
static void absorb(qv_planner *planner, const qv_vertex *vertex, bool anti, int sign,
                   const qv_wavefunction *boson, const qv_wavefunction *fermion, qv_list terms[2]) {
  const bool vector = vertex->lorentz == QV_FFV;
  for (int half = LEFT; half <= RIGHT; half++) {
    const double complex coupling =
        vector ? (anti ? -1 : 1) * vertex->coupling[half ^ anti] : vertex->coupling[0];
    qv_add_piece_product(planner, &terms[half ^ vector], sign * coupling, &boson->part[0],
                         &fermion->part[half]);
  }
}

void qv_fuse(qv_planner *planner, const qv_vertex *vertex, int open, qv_arm a, qv_arm b,
             qv_list terms[2]) {
  const int sign = exchange_sign(planner->process, a.legs, b.legs);
  const double complex *coupling = vertex->coupling;
  const qv_piece *x = a.value->part, *y = b.value->part;
  if (vertex->lorentz <= QV_FFS && open < 2) {
    absorb(planner, vertex, open, sign, (open ? a : b).value, (open ? b : a).value, terms);
  } else if (vertex->lorentz == QV_FFV) {
    add_emission(planner, terms, sign * coupling[LEFT], &x[RIGHT], &y[LEFT]);
    add_emission(planner, terms, sign * coupling[RIGHT], &y[RIGHT], &x[LEFT]);
  } else if (vertex->lorentz == QV_VVV) {
    add_three_vectors(planner, terms, sign * coupling[0], a, b);
    const qv_piece wedge = {sign * x->constant * y->constant, NULL, {x->of[0], y->of[0]}};
    if (vertex->in[0]->family == QV_GLUON)
      qv_append(&planner->arena, &terms[1], &wedge, sizeof wedge);
  } else {
    qv_add_closed_pair(planner, terms, coupling[0], a, b);
  }
}

static qv_piece add_up(qv_planner *planner, qv_kernel kernel, qv_list *terms, qv_leave leave) {
  return qv_sum_pieces(planner, kernel, terms->data, terms->count, leave);
}

qv_wavefunction qv_add_up_source(qv_planner *planner, const qv_tree *tree, qv_list terms[2]) {
  if (qv_is_fermion(tree->particle))
    return (qv_wavefunction){.part = {add_up(planner, QV_LEFT, &terms[LEFT], QV_LEAVE_SCALAR),
                                      add_up(planner, QV_RIGHT, &terms[RIGHT], QV_LEAVE_SCALAR)}};
  const qv_kernel kernel = tree->particle->family == QV_SCALAR_BOSON ? QV_SCALAR : QV_VECTOR;
  return (qv_wavefunction){.part = {add_up(planner, kernel, terms, QV_LEAVE_SCALAR)}};
}

static bool is_decay(const qv_process *process, qv_legs legs) {
  bool found = false;
  for (int k = 1; k < process->part_count; k++)
    found |= process->parts[k].legs == legs;
  return found;
}

// Only a constant stays pending, since the field strength has terms without the denominator.
qv_wavefunction qv_add_up_gluon(qv_planner *planner, const qv_tree *tree, qv_list terms[2]) {
  const qv_factor *denominator = qv_propagator(planner, tree->legs, false, 0, 0);
  qv_piece *pieces = terms[0].data;
  for (size_t k = 0; k < terms[0].count; k++)
    pieces[k] = qv_scale_piece(planner, pieces[k], 1, denominator);
  qv_wavefunction gluon = {.part = {add_up(planner, QV_VECTOR, terms, QV_LEAVE_CONSTANT)}};
  for (size_t k = 0; k < terms[1].count && !is_decay(planner->process, tree->legs); k++)
    qv_append(&planner->arena, &gluon.wedges, (qv_piece *)terms[1].data + k, sizeof(qv_piece));
  return gluon;
}

// A real denominator goes into the momentum and the mass, where all states share the work.
static qv_wavefunction propagate_fermion(qv_planner *planner, const qv_factor *denominator,
                                         double mass, const qv_wavefunction *source) {
  const qv_factor *inside = denominator->is_complex ? NULL : denominator;
  qv_piece momentum = qv_piece_of(denominator->value.node, 0, QV_REAL_VECTOR);
  momentum.factor = inside;
  momentum = qv_sum_pieces(planner, QV_VECTOR, &momentum, 1, QV_LEAVE_CONSTANT);
  qv_piece rest = {0};
  if (mass > 0) {
    rest = qv_piece_of(qv_energy_node(planner, mass), 0, QV_REAL_NUMBER);
    rest.factor = inside;
  }
  qv_wavefunction result = {0};
  for (int half = LEFT; half <= RIGHT; half++) {
    qv_piece room[2];
    qv_list terms = {room, 0, QV_COUNT(room)};
    qv_add_piece_product(planner, &terms, 1, &momentum, &source->part[!half]);
    qv_add_piece_product(planner, &terms, 1, &rest, &source->part[half]);
    result.part[half] =
        qv_scale_piece(planner, add_up(planner, half ? QV_RIGHT : QV_LEFT, &terms, QV_LEAVE_SCALAR),
                       -1, inside ? NULL : denominator);
  }
  return result;
}

// S - P (P.S) / M^2
static qv_piece project(qv_planner *planner, qv_legs legs, double mass, qv_piece source) {
  const qv_piece momentum =
      qv_piece_of(qv_shared_node(planner, QV_MOMENTUM, legs), 0, QV_REAL_VECTOR);
  qv_piece room[2] = {qv_piece_of(source.of[0].node, source.of[0].offset, source.of[0].shape)};
  qv_list product = {room + 1, 0, 1}, terms = {room, 1, 2};
  qv_add_piece_product(planner, &product, 1, room, &momentum);
  const qv_piece along = add_up(planner, QV_SCALAR, &product, QV_LEAVE_SCALAR);
  qv_add_piece_product(planner, &terms, -1 / (mass * mass), &along, &momentum);
  return qv_scale_piece(planner, add_up(planner, QV_VECTOR, &terms, QV_LEAVE_SCALAR),
                        source.constant, source.factor);
}

qv_wavefunction qv_propagate(qv_planner *planner, const qv_tree *tree,
                             const qv_wavefunction *source) {
  const qv_particle *particle = tree->particle;
  qv_piece boson = source->part[0];
  if (!particle->name) // a contact field
    return (qv_wavefunction){.part = {boson}};
  const double mass = qv_mass(planner->parameters, particle);
  const qv_factor *denominator =
      qv_propagator(planner, tree->legs, false, mass, qv_width(planner->parameters, particle));
  if (qv_is_fermion(particle))
    return propagate_fermion(planner, denominator, mass, source);
  if (qv_spin_states(particle) == 3 &&
      !qv_is_conserved(planner->process, planner->parameters, tree->legs))
    boson = project(planner, tree->legs, mass, boson);
  const int sign = particle->family == QV_SCALAR_BOSON ? -1 : 1;
  return (qv_wavefunction){.part = {qv_scale_piece(planner, boson, sign, denominator)}};
}
