#include "core/planner/trees.h"

typedef struct {
  qv_planner *planner;
  qv_links flow;
  // The sum in hand. Its inputs are all made before it begins.
  qv_list (*terms)[2]; // of qv_piece, by state
  qv_list states;      // of uint32_t: those that have terms
} recursion;

static const qv_list *wavefunctions(recursion *r, const qv_tree *tree, bool propagated);

static qv_arm arm_at(const qv_tree *tree, const qv_list *values, size_t k) {
  return (qv_arm){(qv_wavefunction *)values->data + k, tree->legs};
}

static bool is_gluon(const qv_tree *tree) {
  return tree->particle->family == QV_GLUON || tree->particle->id == QV_U1_CODE;
}

// A gluon that a quark line emits takes the colour factor of the exchange, and where orders mix
// also the coupling of both ends.
static void weigh_emissions(const recursion *r, const qv_tree *tree, qv_list *terms, size_t first) {
  qv_planner *planner = r->planner;
  const qv_boson boson = tree->particle->id == QV_U1_CODE ? QV_U1_GLUON : QV_U3_GLUON;
  const qv_factor *coupling =
      qv_mixes_orders(planner->process)
          ? qv_factor_of(planner, qv_output(qv_shared_item(planner, QV_COUPLING, 0, NULL), 0),
                         false)
          : NULL;
  for (qv_piece *term = (qv_piece *)terms->data + first; first++ < terms->count; term++)
    *term = qv_scale_piece(planner, *term, qv_fierz_factor(boson), coupling);
}

// Two trees, with their wavefunctions, that meet at a vertex or else at a joint.
typedef struct {
  const qv_vertex *vertex;
  int open;
  const qv_tree *trees[2];
  const qv_list *values[2];
} meeting;

// Lists the meeting if both trees have the flow.
static void add_meeting(recursion *r, qv_list *meetings, meeting m) {
  for (int k = 0; k < 2; k++)
    if (!qv_fits_flow(r->planner->process, m.trees[k], r->flow))
      return;
  for (int k = 0; k < 2; k++) {
    m.values[k] = wavefunctions(r, m.trees[k], m.vertex || k == 0);
    if (!m.values[k]->count)
      return;
  }
  qv_append(&r->planner->arena, meetings, &m, sizeof m);
}

// `gluon` is the tree that is being made, if it is a gluon with its propagator.
static void collect_terms(recursion *r, const qv_list *meetings, const qv_tree *gluon) {
  r->states.count = 0;
  for (size_t k = 0; k < meetings->count; k++) {
    const meeting *m = (const meeting *)meetings->data + k;
    for (size_t i = 0; i < m->values[0]->count; i++) {
      for (size_t j = 0; j < m->values[1]->count; j++) {
        const qv_arm a = arm_at(m->trees[0], m->values[0], i);
        const qv_arm b = arm_at(m->trees[1], m->values[1], j);
        const uint32_t state = a.value->state + b.value->state;
        qv_list *terms = r->terms[state];
        const size_t first = terms[0].count, before = first + terms[1].count;
        if (m->vertex)
          qv_fuse(r->planner, m->vertex, m->open, a, b, terms);
        else
          qv_add_closed_pair(r->planner, terms, 1, a, b);
        if (gluon && m->vertex && m->vertex->lorentz == QV_FFV && terms[0].count > first)
          weigh_emissions(r, gluon, terms, first);
        if (!before && terms[0].count + terms[1].count)
          qv_append(&r->planner->arena, &r->states, &state, sizeof state);
      }
    }
  }
}

static void keep_unless_zero(qv_planner *planner, qv_list *values, qv_wavefunction value,
                             uint32_t state) {
  value.state = state;
  if (value.part[0].constant != 0 || value.part[1].constant != 0)
    qv_append(&planner->arena, values, &value, sizeof value);
}

// Of two gluons, the first is the one whose colour leads to the other.
static void add_up_branches(recursion *r, const qv_tree *tree, bool propagated, qv_list *values) {
  qv_list meetings = {0};
  for (size_t k = 0; k < tree->branches.count; k++) {
    const qv_branch *branch = (const qv_branch *)tree->branches.data + k;
    const int open = !branch->inputs[0] ? 0 : 1 + (branch->inputs[1] != NULL);
    const qv_tree *a = branch->inputs[(open + 1) % 3], *b = branch->inputs[(open + 2) % 3];
    const bool turned = is_gluon(a) && is_gluon(b) && !(qv_linked(r->flow, a->legs) & b->legs);
    add_meeting(r, &meetings,
                (meeting){branch->vertex, open, {turned ? b : a, turned ? a : b}, {0}});
  }
  collect_terms(r, &meetings, propagated ? tree : NULL);
  for (size_t k = 0; k < r->states.count; k++) {
    const uint32_t state = ((uint32_t *)r->states.data)[k];
    qv_list *terms = r->terms[state];
    keep_unless_zero(r->planner, values,
                     (propagated ? qv_add_up_gluon : qv_add_up_source)(r->planner, tree, terms),
                     state);
    terms[0].count = terms[1].count = 0;
  }
}

static const qv_list *wavefunctions(recursion *r, const qv_tree *tree, bool propagated) {
  qv_planner *planner = r->planner;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_TREE, propagated, (uintptr_t)tree,
                             qv_links_key(r->flow, tree->legs));
  if (memo->known)
    return memo->value;
  qv_list *values = qv_allocate(&planner->arena, 1, sizeof *values);
  if (!tree->branches.count) {
    const int leg = qv_first_leg(tree->legs);
    qv_wavefunction all[3] = {{0}};
    qv_external_wavefunctions(planner, leg, all);
    for (uint32_t k = 0; k < QV_COUNT(all); k++)
      keep_unless_zero(planner, values, all[k], k * qv_state_step(planner->process, leg));
  } else if (!propagated || is_gluon(tree)) {
    add_up_branches(r, tree, propagated, values);
  } else {
    const qv_list *sources = wavefunctions(r, tree, false);
    for (size_t k = 0; k < sources->count; k++) {
      const qv_wavefunction *source = arm_at(tree, sources, k).value;
      keep_unless_zero(planner, values, qv_propagate(planner, tree, source), source->state);
    }
  }
  return qv_remember(memo, values);
}

static void join_flow(recursion *r, const qv_diagrams *diagrams, int flow, int flow_count,
                      qv_node ***amplitudes) {
  qv_list meetings = {0};
  for (size_t k = 0; k < diagrams->joints.count; k++) {
    const qv_joint joint = ((const qv_joint *)diagrams->joints.data)[k];
    add_meeting(r, &meetings, (meeting){.trees = {joint.field, joint.source}});
  }
  collect_terms(r, &meetings, NULL);
  for (size_t k = 0; k < r->states.count; k++) {
    const uint32_t state = ((uint32_t *)r->states.data)[k];
    qv_list *terms = r->terms[state];
    if (!amplitudes[state])
      amplitudes[state] = qv_allocate(&r->planner->arena, (size_t)flow_count, sizeof(qv_node *));
    amplitudes[state][flow] =
        qv_sum_pieces(r->planner, QV_SCALAR, terms->data, terms->count, QV_LEAVE_NOTHING)
            .of[0]
            .node;
    terms->count = 0;
  }
}

// Up to four states are side by side. amplitudes[state] is NULL, or has a node or NULL for each
// flow.
static qv_amplitudes fill_rows(qv_planner *planner, qv_node **const *amplitudes, uint32_t total,
                               int flow_count) {
  qv_arena *arena = &planner->arena;
  qv_amplitudes result = {.scale = 1};
  for (uint32_t state = 0; state < total; state++)
    if (amplitudes[state])
      qv_append(arena, &result.states, &state, sizeof state);
  const size_t count = result.states.count;
  const uint32_t side_by_side = count > 12 || count % 4 == 0 ? 4 : 2 - count % 2;
  result.columns = 2 * side_by_side;
  result.rows = (uint32_t)(count + side_by_side - 1) / side_by_side;
  for (uint32_t k = 0; k < result.rows * side_by_side; k++) {
    for (int flow = 0; flow < flow_count; flow++) {
      qv_node *node = k < count ? amplitudes[((uint32_t *)result.states.data)[k]][flow] : NULL;
      const qv_root root = {node ? node : qv_finish_node(planner, QV_SCALAR),
                            (uint32_t)flow * QV_AMPLITUDE_SIZE + 2 * (k % side_by_side)};
      qv_append(arena, &result.roots, &root, sizeof root);
    }
  }
  return result;
}

static recursion start_recursion(qv_planner *planner, qv_links flow) {
  return (recursion){
      planner,
      flow,
      qv_allocate(&planner->arena, qv_state_total(planner->process), sizeof(qv_list[2])),
      {0}};
}

const qv_list *qv_tree_wavefunctions(qv_planner *planner, const qv_tree *tree, qv_links flow) {
  recursion r = start_recursion(planner, flow);
  return wavefunctions(&r, tree, true);
}

qv_amplitudes qv_join_trees(qv_planner *planner, const qv_diagrams *diagrams, const qv_links *flows,
                            int flow_count) {
  qv_arena *arena = &planner->arena;
  const uint32_t total = qv_state_total(planner->process);
  recursion r = start_recursion(planner, flows[0]);
  qv_node ***amplitudes = qv_allocate(arena, total, sizeof *amplitudes);
  for (int flow = 0; flow < flow_count; flow++) {
    r.flow = flows[flow];
    join_flow(&r, diagrams, flow, flow_count, amplitudes);
  }
  return fill_rows(planner, amplitudes, total, flow_count);
}
