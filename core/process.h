// A scattering process: its particles, and what follows from them alone.
#ifndef QV_CORE_PROCESS_H
#define QV_CORE_PROCESS_H

#include "core/model.h"
#include "core/program.h"

#include <stdbool.h>

enum { QV_INCOMING = 2 }; // the first two legs

typedef unsigned qv_legs; // a set of legs: bit k is leg k

// The production, or one decay, and which of its diagrams count. A diagram's *order* is its power
// of e, which MadGraph calls QED. Its power of g_s is `vertices` less that.
typedef struct {
  qv_legs legs;                // those that it ends in: all of them for the production
  const qv_particle *parent;   // NULL for the production
  qv_species forbidden;        // "/ h": not inside a diagram, and neither is its antiparticle
  qv_species forbidden_s;      // "$$ t": not in an s-channel
  qv_species required;         // "> z >": each in an s-channel
  bool states_orders;          // otherwise only the lowest order counts
  bool states_qed;             // and not only QCD
  int least_order, most_order; // the bounds, and in a finished process as they occur
  int lowest_order, vertices;  // in a finished process
} qv_part;

enum { QV_MAX_PARTS = QV_MAX_LEGS - (int)QV_INCOMING, QV_SPELLING_SIZE = 400 };

// Decay products take their parent's place among the legs.
typedef struct {
  int leg_count;
  const qv_particle *particle[QV_MAX_LEGS];
  char spelling[QV_SPELLING_SIZE]; // "g g > t t~"
  qv_legs gluons, quarks, leptons;
  qv_legs barred; // outgoing fermions and incoming antifermions: each starts a fermion line
  int part_count;
  qv_part parts[QV_MAX_PARTS]; // the production first, and a decay before those of its products
  int permutations;            // of identical final particles and decays, within each part
  qv_parameter_set needed;     // the parameters that its values depend on
  bool needs_double;           // whether its diagrams can cancel more than float allows
} qv_process;

typedef struct {
  const char *name, *spelling;
} qv_named_process;

// The processes that have a short name. The list ends with a NULL name.
extern const qv_named_process qv_processes[];

// The process of these particles at its lowest order, without decays or filters.
qv_status qv_make_process(const qv_particle *const *particles, int count,
                          const qv_parameters *parameters, qv_process *process, qv_error *error);

// A process from a short name or MadGraph's spelling. The parameters say which vertices exist, and
// NULL gives the defaults. Only parameters with the same vertices may then be used to plan it.
qv_status qv_find_process(const char *text, const qv_parameters *parameters, qv_process *process,
                          qv_error *error);

// Whether an order of QCD alone has let in more than the lowest order, and what to tell the user.
bool qv_find_order_notice(const qv_process *process, qv_error *notice);

// The charge that `legs` take out, in thirds.
int qv_charge(const qv_process *process, qv_legs legs);

static inline bool qv_has_w(const qv_process *process) {
  return qv_charge(process, process->leptons) != 0;
}

// What the sum over helicities and colours is divided by: the initial states, and the permutations
// of identical final particles and decays. MadGraph calls it IDEN.
int qv_process_divisor(const qv_process *process);

double qv_total_mass(const qv_process *process, const qv_parameters *parameters, qv_legs legs);

// The sum of the incoming or of the final masses, whichever is greater.
double qv_threshold(const qv_process *process, const qv_parameters *parameters);

// Whether it is QCD with up to three quark lines and at most one massless lepton pair, at the
// lowest order and without decays or filters, or else a crossing of e+ e- > mu+ mu-.
bool qv_is_plain(const qv_process *process);

// Whether its diagrams differ in their powers of alpha_s.
bool qv_mixes_orders(const qv_process *process);

// |M|^2 goes with alpha_s to this power. If it mixes orders, this is the greatest.
int qv_alpha_s_order(const qv_process *process);

// |M|^2 is in GeV to this power.
static inline int qv_gev_power(const qv_process *process) {
  return 8 - 2 * process->leg_count;
}

static inline qv_legs qv_leg(int leg) {
  return 1U << leg;
}

static inline qv_legs qv_all_legs(const qv_process *process) {
  return qv_leg(process->leg_count) - 1;
}

static inline bool qv_is_pure_gluon(const qv_process *process) {
  return process->gluons == qv_all_legs(process);
}

static inline int qv_leg_total(qv_legs legs) {
  return __builtin_popcount(legs);
}

// `legs` must not be empty.
static inline int qv_first_leg(qv_legs legs) {
  return __builtin_ctz(legs);
}

// The next smaller subset of `set`. From `set` itself this visits every subset, ending with 0.
static inline qv_legs qv_next_subset(qv_legs subset, qv_legs set) {
  return (subset - 1) & set;
}

#endif
