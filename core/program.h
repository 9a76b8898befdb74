// A process as data: what the planner writes and a backend walks. docs/architecture.md explains the
// algebra. A program is a list of stages. The items of a stage run the same kernel and are
// independent, so they may run in any order or at once.
#ifndef QV_CORE_PROGRAM_H
#define QV_CORE_PROGRAM_H

#include <stdint.h>

enum {
  QV_MAX_LEGS = 16,     // of a process with all its decays
  QV_MAX_PART_LEGS = 8, // of its production, and of each decay with its parent
  // An amplitude is the spin components of the closing line, four or on a massless line two. Their
  // real parts come first, and then the imaginary ones that widths and axial couplings give. In
  // the general recursion it is the complex numbers of up to four states.
  QV_AMPLITUDE_SIZE = 8
};

// Each kernel with its operands and, after the arrow, the reals that it writes. An operand is a
// workspace slot, unless it is a leg, a set of legs (bit mask) or an index into the constants (#).
// Brackets hold terms: an item has terms[k] of the k-th kind. w is a real weight, z a complex one.
typedef enum {
  QV_CONSTANT,        // #value -> 2
  QV_COUPLING,        // -> 2: the event's 4 pi alpha_s, as a complex number
  QV_POLARISATION,    // leg -> two vectors
  QV_SPINOR,          // leg, #signed mass -> spinor
  QV_MASSLESS_SPINOR, // leg -> spinor
  QV_MOMENTUM,        // legs added, legs subtracted -> vector
  QV_PROPAGATOR,      // the same, #mass and width -> vector, denominator, mass
  QV_PRODUCT,         // z, z -> 2
  QV_BOSON,           // [w, vector] -> vector
  QV_FIELD,           // [w, vector, vector] -> field strength
  QV_VERTEX,          // a, its field strength, b, its field strength, their momentum -> vector
  QV_FERMION,         // [w, vector, spinor] [w, spinor] [propagator, at most one] -> spinor
  QV_WEYL,  // the same on a massless line -> half a spinor: the left, or if amputated the right
  QV_AXIAL, // spinor -> spinor
  QV_WEYL_AXIAL,    // the same on a massless line -> half a spinor
  QV_BILINEAR,      // bar, spinor -> four vectors, one for each spin component
  QV_WEYL_BILINEAR, // the same on a massless line -> two vectors
  QV_CONTRACT,      // bilinear, [vector, where to write] -> four spin components for each
  QV_BOTH_SPINS,    // [z, spinor], or else [z, spinor to be barred] -> two spinors
  QV_CLOSE,         // [both spins, both spins] [z, bar, spinor] [z, components] [w, components] ->
                    // amplitude
  QV_WEYL_CLOSE,    // [z, bar, spinor] [z, bilinear, vector] -> amplitude with two components
  QV_MIX,           // [w, real] -> 1
  // The general recursion's. V is a complex vector, and chi half a spinor.
  QV_ENERGY,               // #GeV -> 2
  QV_MASSIVE_POLARISATION, // leg, #mass -> three vectors, the longitudinal one last
  QV_FLIP,                 // chi -> chi of the other spin and chirality
  QV_LEFT,                 // [vector, chi] [V, chi] [z, chi] [w, chi] -> a left-handed chi
  QV_RIGHT,                // the same -> a right-handed chi
  QV_PAIR,                 // a right-handed chi, a left-handed one -> V
  QV_VECTOR,               // [z, vector] [z, V] [w, V] -> V
  QV_DOT,                  // vector, vector -> 2
  QV_SCALAR,               // [chi, chi] [V, V] [V, vector] [z, z] -> 2
  // The order of these last three groups matters to backends/cuda/process_text.c.
  // The shortcuts'. cone_items.h and jump_items.h explain their words.
  QV_CONE_GLUON,  // legs added, legs subtracted -> frame, two polarisations
  QV_CONE,        // the same -> frame
  QV_CONE_MATRIX, // frame of a, frame of b, J(a), [G(a), at most one] -> matrix
  QV_GLUONS,      // frame, [two matrices, two b] [the same, turned] [the same, b external] -> four
                  // currents
  QV_LAST_GLUONS, // the same -> three components of each
  QV_CONE_SUM,    // [current] [current, subtracted] -> current
  QV_FROM_CONE,   // J -> vector
  QV_TRIPLES,     // bar, spinor, frame -> two triples
  QV_CONE_CONTRACT, // two triples, [J, where to write] -> four spin components for each
  QV_JUMP,          // [two triples, J] or [bar, spinor] or neither, [+ 4] [- 4] -> 4
  // half, half, w, w, propagator with the boson, [J, halves], and then either [propagator without
  // it] or [external half] -> three halves
  QV_Z_HALVES,
  QV_Z_SOURCE,  // [J, halves] -> three halves
  QV_Z_TRIPLES, // as QV_TRIPLES, with halves for each spinor
  QV_Z_JUMP,    // as QV_JUMP, likewise
  QV_W_HALVES,  // these four are the same with one helicity
  QV_W_SOURCE,
  QV_W_TRIPLES,
  QV_W_JUMP,
  QV_LINE_END,     // four halves -> two spinors
  QV_TWO_SPINORS,  // [J, two spinors] [propagator, at most one] -> two spinors
  QV_FOUR_TRIPLES, // as QV_TRIPLES, with two spinors for each -> four triples
  QV_OPEN_JUMP,    // as QV_JUMP, likewise -> 8
  QV_GUARD,        // number of legs, #their masses -> 2: one, if they are on shell and balance
  QV_BRACKET,      // chi, chi -> their product z, and 1/z
  QV_PACK,         // [real, real], at most four -> four products, or zeros
  QV_ROOT,         // real -> 2: its square root
  // For the details of an event. These read the rows of all states.
  QV_FLOW_WEIGHT, // #weights, rows, slots of a row, [amplitude in the first row] -> 1
  QV_TURNS,       // two counts, [offsets from `out` of two complex numbers]: turns them in place
  QV_HELICITY,    // amplitude, #weight, how many operands back the colour sum is -> 1
  // The colour sum.
  QV_BUTTERFLY, // [offset from `out`]: sums and differences of these amplitudes, in place
  QV_COLOUR,    // #weights, [offset from `out` of a pivot] [of another flow] -> squares, added to
                // |M|^2
  QV_KERNEL_COUNT
} qv_kernel;

// Where QV_PROPAGATOR puts its outputs.
enum { QV_PROPAGATOR_DENOMINATOR = 4, QV_PROPAGATOR_MASS = 6, QV_PROPAGATOR_SIZE = 7 };

// Where the shortcuts' kernels put their parts.
enum { QV_FRAME_ALPHA = 4, QV_FRAME_SIZE = 8 };
enum { QV_CONE_CURRENT_SIZE = 10 };

// A QV_COLOUR has up to so many pivots, and a square for each. Its weights are those of the
// squares, and then for each offset in turn its weight in the sum of each earlier pivot.
enum { QV_COLOUR_ROWS = 3 };

enum { QV_BUTTERFLY_PASSES = 3 }; // the most stages of them before a QV_COLOUR

// The kinds of terms, for the kernels that have several.
enum { QV_ABSORPTION_TERM, QV_SPINOR_TERM, QV_NUMERATOR_TERM }; // QV_FERMION and QV_WEYL
enum { QV_UNBARRED_TERM, QV_BARRED_TERM };                      // QV_BOTH_SPINS
enum {
  QV_SPIN_PAIRS_TERM,
  QV_SPINORS_TERM,
  QV_COMPONENTS_TERM,
  QV_REAL_COMPONENTS_TERM
};                                         // QV_CLOSE
enum { QV_HALVES_TERM, QV_BILINEAR_TERM }; // QV_WEYL_CLOSE
enum {
  QV_REAL_SLASH_TERM,
  QV_COMPLEX_SLASH_TERM,
  QV_COMPLEX_HALF_TERM,
  QV_REAL_HALF_TERM
};                                                                         // QV_LEFT
enum { QV_REAL_VECTOR_TERM, QV_COMPLEX_VECTOR_TERM, QV_REAL_WEIGHT_TERM }; // QV_VECTOR
enum {
  QV_CLOSED_HALVES_TERM,
  QV_COMPLEX_DOT_TERM,
  QV_MIXED_DOT_TERM,
  QV_NUMBERS_TERM
};                                                                  // QV_SCALAR
enum { QV_FORWARD_TERM, QV_BACKWARD_TERM, QV_EXTERNAL_TERM };       // QV_GLUONS
enum { QV_TRIPLES_TERM, QV_CUT_TERM, QV_PLUS_TERM, QV_MINUS_TERM }; // the jumps, and QV_CONE_SUM
enum { QV_GLUON_TERM, QV_PROPAGATOR_TERM, QV_END_TERM };            // halves, QV_TWO_SPINORS
enum { QV_TERM_KINDS = 4 };

typedef struct {
  uint32_t out;   // first slot written
  uint32_t first; // index of the first operand
  uint16_t terms[QV_TERM_KINDS];
} qv_item;

typedef struct {
  qv_kernel kernel;
  uint32_t first, count; // a range of items
} qv_stage;

typedef enum { QV_NOT_UNROLLED, QV_FOUR_FERMIONS, QV_TWO_GLUONS, QV_THREE_GLUONS } qv_unrolled_kind;

// A walk that can take the place of the stages: for two massless lines that exchange a photon and a
// Z, or for a massive quark line with gluons.
typedef struct {
  qv_unrolled_kind kind;
  uint32_t legs[5];   // each line's barred end and its other one, and then the gluons
  double mass, width; // of the Z, or of the quark
  // Of the quark line:
  double signed_mass[2]; // of each end, as QV_SPINOR takes it
  double exchange_width; // in a space-like propagator
  // Of the two lines:
  double relative_sign;   // +1 if the first one's legs are both incoming or both outgoing
  double photon, z[2][2]; // products of their couplings, by chirality: left is 0
} qv_unrolled;

// The arrays belong to whoever made the program: a plan, or a backend that copied it to a device.
typedef struct {
  const qv_stage *stages;
  const qv_item *items;
  const uint32_t *operands;
  const double *constants;
  uint32_t stage_count, item_count, operand_count, constant_count;
  uint32_t leg_count;
  uint32_t slot_count;    // reals of workspace per event
  uint32_t detail_count;  // of those, the first so many are results; mostly 0
  uint32_t columns;       // leading reals of an amplitude that can be non-zero: 2, 4 or 8
  uint32_t alpha_s_order; // |M|^2 = scale (4 pi alpha_s)^order (sum of QV_COLOUR's squares)
  double scale;
  qv_unrolled unrolled;
} qv_program;

#endif
