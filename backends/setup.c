// What all backends share in making and using a setup.
#include "backends/backend.h"

const char *const qv_precision_names[QV_PRECISION_COUNT] = {"double", "float"};
const char *const qv_layout_names[QV_LAYOUT_COUNT] = {"aosoa", "soa", "aos"};
const char *const qv_mapping_names[QV_MAPPING_COUNT] = {"auto", "thread", "block"};

// Whether all amplitudes can vanish together where no two particles are close, so that the test of
// core/kernels/precision.h would miss it. That is so at the radiation zeros of a photon between
// several charged lines, and where a Higgs boson scatters with a soft fermion.
static bool has_hidden_zeros(const qv_process *process) {
  int photons = 0, charged = 0;
  bool yukawa_beam = false;
  for (int leg = 0; leg < process->leg_count; leg++) {
    const qv_particle *particle = process->particle[leg];
    photons += particle->id == QV_PHOTON_CODE;
    charged += particle->thirds != 0;
    yukawa_beam |= leg < QV_INCOMING && qv_mass_parameters(particle);
  }
  return (photons && charged > 2) || (yukawa_beam && process->needed & QV_YUKAWA_MASSES);
}

const char *qv_against_float(const qv_plan *plan, const qv_setup *setup) {
  if (setup->settings.precision != QV_IN_FLOAT)
    return NULL;
  if (plan->needs_double || has_hidden_zeros(&plan->process))
    return "lose too many digits";
  return plan->multiply_adds < setup->float_pays_from ? "be no faster" : NULL;
}

void qv_set_batch(qv_setup *setup, size_t batch_events, size_t lanes) {
  size_t whole = 1;
  while (whole < batch_events)
    whole *= 2;
  const size_t pages[QV_LAYOUT_COUNT] = {[QV_AOSOA] = lanes, [QV_SOA] = whole, [QV_AOS] = 1};
  setup->batch_events = batch_events;
  setup->random_page = lanes;
  setup->page = pages[setup->settings.layout];
}

int qv_busy_workers(const qv_setup *setup, uint64_t events) {
  const uint64_t batches = events ? (events - 1) / setup->batch_events + 1 : 1;
  return batches < (uint64_t)setup->workers ? (int)batches : setup->workers;
}

int qv_host_threads(const qv_setup *setup, int workers) {
  return setup->team == qv_serial_team ? 1 : workers;
}

void qv_serial_team(const qv_setup *setup, int workers, qv_turn *turn, void *context) {
  (void)setup;
  uint64_t done = 0; // a bit for each worker
  for (int k = 0, left = workers; left; k = (k + 1) % workers) {
    if (!(done >> k & 1) && !turn(context, k)) {
      done |= (uint64_t)1 << k;
      left--;
    }
  }
}
