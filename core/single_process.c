// From a spelling without choices, or from a list of particles, to its one process.
#include "core/chains.h"

typedef struct {
  qv_chain_visitor visitor;
  qv_process *process;
  bool exists;
} maker;

static qv_status make_of_chain(void *context, qv_spelling *chain, qv_error *error) {
  maker *m = context;
  QV_TRY(qv_build_process(chain, m->visitor.parameters, m->process, &m->exists, error));
  return m->exists ? QV_OK : qv_note_absence(chain, &m->visitor, error);
}

static qv_status check_single(const qv_step *step, qv_error *error) {
  for (int k = 0; k < step->count; k++) {
    const qv_name name =
        qv_name_of(step->names[k], k < qv_incoming_count(step), step->five_flavours);
    if (qv_is_label(step->names[k]))
      return QV_FAIL(error, QV_BAD_INPUT,
                     "'%s' stands for several particles, which only generate takes: name one",
                     name.text);
    if (qv_leg_total(step->decays[k]) > 1)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "the decays of %s stand for several processes: give one decay for each kind "
                     "of particle, or one for each particle that decays",
                     name.text);
  }
  return QV_OK;
}

static qv_status make_process(const qv_spelling *spelling, const qv_parameters *parameters,
                              qv_process *process, qv_error *error) {
  for (int k = 0; k < spelling->count; k++)
    QV_TRY(check_single(&spelling->steps[k], error));
  maker m = {.visitor = {.parameters = parameters, .visit = make_of_chain, .context = &m},
             .process = process};
  QV_TRY(qv_visit_chains(spelling, &m.visitor, error));
  return m.exists ? QV_OK : QV_FAIL(error, QV_BAD_INPUT, "%s", m.visitor.absence.reason.message);
}

qv_status qv_make_process(const qv_particle *const *particles, int count,
                          const qv_parameters *parameters, qv_process *process, qv_error *error) {
  if (count <= QV_INCOMING || count > QV_MAX_PART_LEGS)
    return QV_FAIL(error, QV_BAD_INPUT, "it has %d particles, but needs 3 to %d without decays",
                   count, QV_MAX_PART_LEGS);
  qv_spelling spelling = {.count = 1, .steps = {qv_plain_step(count)}};
  for (int leg = 0; leg < count; leg++)
    spelling.steps[0].names[leg] = qv_species_of(particles[leg]);
  const qv_parameters usual = qv_default_parameters();
  return make_process(&spelling, parameters ? parameters : &usual, process, error);
}

qv_status qv_find_process(const char *text, const qv_parameters *parameters, qv_process *process,
                          qv_error *error) {
  QV_TRY(qv_resolve_name(text, &text, error));
  const qv_parameters usual = qv_default_parameters();
  parameters = parameters ? parameters : &usual;
  qv_spelling spelling;
  qv_error cause;
  qv_status status = qv_read_spelling(text, parameters, &spelling, &cause);
  if (status == QV_OK)
    status = make_process(&spelling, parameters, process, &cause);
  return status == QV_OK ? QV_OK
                         : QV_FAIL(error, status, "process '%.200s': %s", text, cause.message);
}
