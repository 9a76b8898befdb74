// Quiver: tree-level matrix elements, summed over helicities and colours.
//
// The library never prints, exits or aborts, and has no global state. Different engines work at
// once from different threads; one engine is for one thread at a time. Momenta, masses and widths
// are in GeV.
//
// A struct that starts with `size` can grow in a later release. Set that field to the struct's
// sizeof, and every other field that you do not use to zero.
#ifndef QUIVER_QUIVER_H
#define QUIVER_QUIVER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QV_API __attribute__((visibility("default")))

typedef enum {
  QV_OK = 0,
  QV_BAD_INPUT = 1,   // the request is wrong
  QV_UNAVAILABLE = 2, // the request is fine, but this build or machine cannot serve it
  QV_NO_MEMORY = 3,
  QV_IO_FAILED = 4,
  QV_DEVICE_FAILED = 5,
  QV_BAD_RESULT = 6, // some values are not finite; the others are right
  QV_STOPPED = 7     // by the caller's progress callback
} qv_status;

// A function that fails names the cause here. Pass NULL to do without.
typedef struct {
  char message[1024];
} qv_error;

// Of the library that is loaded: "MAJOR.MINOR.PATCH".
QV_API const char *qv_version(void);

// The inputs of MadGraph's model `sm`. The W mass follows from them; other fermions are massless.
typedef struct {
  size_t size;
  double top_mass, top_width, bottom_mass;
  double z_mass, z_width, w_width;
  double inverse_alpha, fermi_constant; // G_F in GeV^-2
  double alpha_s;                       // for events that come without their own
  double tau_mass, higgs_mass, higgs_width;
  // As masses. NaN, the default, follows the pole mass.
  double bottom_yukawa, top_yukawa, tau_yukawa;
  // Wolfenstein's parameters. With lambda = 0, the default, quarks do not mix.
  double ckm_lambda, ckm_a, ckm_rho, ckm_eta;
} qv_parameters;

// Gives MadGraph's default values. `size` is sizeof(qv_parameters).
QV_API void qv_init_parameters(qv_parameters *parameters, size_t size);

// Restricts initialised parameters to the model "sm", "sm-ckm", "sm-no_b_mass" or
// "sm-ckm_no_b_mass". It adds the model's mixing if they have none, and its massless b in any case.
QV_API qv_status qv_use_model(const char *model, qv_parameters *parameters, qv_error *error);

// Reads an SLHA card, a MadGraph banner or an LHE file into initialised parameters. It reads those
// that `process` depends on, and fails if one is missing or unreadable. If `process` is NULL, it
// reads all that the card has, and needs those up to alpha_s. The card's b mass, Yukawa masses and
// mixing are always read. A missing Yukawa mass becomes NaN; without a mixing block, yours stays.
// On success the message is empty, or warns of entries that were not used or not found.
QV_API qv_status qv_read_card(const char *path, const char *process, qv_parameters *parameters,
                              qv_error *error);

typedef struct {
  size_t size;
  const char *backend; // "simd" (the default: the calling thread), "openmp", "scalar" or "cuda"
  const char *isa;     // "avx512", "avx2", "sse4" or "neon"; by default the best that runs here
  int threads;         // for "openmp"; by default OpenMP's number
  int device;          // for "cuda", from 0
  // "double" (the default) or "float". Float is within 1e-3, and redoes in double the events that
  // would not be. Processes whose diagrams cancel too much for that, such as those with an external
  // W or Z, run in double. So does qv_evaluate_details.
  const char *precision;
} qv_engine_options;

// A process with its parameters, ready to run on a backend.
typedef struct qv_engine qv_engine;

// `process` is a name such as "gg_ttgg", or MadGraph's spelling: "g g > t t~ g g", or "e+ e- > z h,
// z > mu+ mu-". The production, and each decay, has up to 8 particles, and the whole up to 16. NULL
// parameters or options are the default ones. Nothing that is passed has to outlive the call. On
// failure, *engine is NULL.
QV_API qv_status qv_open(const char *process, const qv_parameters *parameters,
                         const qv_engine_options *options, qv_engine **engine, qv_error *error);
QV_API void qv_close(qv_engine *engine); // NULL is allowed

// Decay products take their parent's place among the particles.
QV_API int qv_particle_count(const qv_engine *engine);
// The rows of MadGraph's table: the product of 3 for a W or Z, 1 for a Higgs, and 2 for any other.
QV_API int qv_helicity_count(const qv_engine *engine);
QV_API int qv_flow_count(const qv_engine *engine);

// Each of these writes an array by particle, in process order. Indices count from 1, as in
// MadGraph. A helicity is +1, -1, or 0 for a Higgs or a longitudinal W or Z. `tags` is
// [particle][colour, anticolour], as in an LHE file.
QV_API void qv_get_particles(const qv_engine *engine, int *pdg_codes);
QV_API qv_status qv_get_helicity(const qv_engine *engine, int index, int *helicities,
                                 qv_error *error);
QV_API qv_status qv_get_flow(const qv_engine *engine, int index, int *tags, qv_error *error);

// Writes |M|^2 of any number of events: MadGraph's SMATRIX, averaged over initial states and with
// the factor for identical particles.
//
// `momenta` is [event][particle][E px py pz], which is Fortran's (0:3, particles, events). The two
// incoming particles are first, with positive energy. `alpha_s` is by event, from 0.01 to 1, or
// NULL for the parameters' value. Arrays need no special alignment.
QV_API qv_status qv_evaluate(qv_engine *engine, size_t count, const double *momenta,
                             const double *alpha_s, double *values, qv_error *error);

// Further results. Each array may be NULL, but a choice needs its random numbers.
typedef struct {
  size_t size;
  double *helicity_values; // [event][helicity]; they add up to |M|^2
  double *flow_weights;    // [event][flow]: MadGraph's JAMP2, summed over helicities
  // By event, from 0 to 1. The choice is the first whose running share of the sum is greater. It
  // never has zero weight, unless all have or the event is not finite: then it is 1.
  const double *helicity_random, *flow_random;
  int *helicity, *flow; // by event, from 1
} qv_details;

// As qv_evaluate, with values that agree to rounding. The first call makes a second plan.
QV_API qv_status qv_evaluate_details(qv_engine *engine, size_t count, const double *momenta,
                                     const double *alpha_s, double *values,
                                     const qv_details *details, qv_error *error);

#ifdef __cplusplus
}
#endif

#endif
