#include "generator/integrand.h"

#include "sampling/divergences.h"

#include <stdlib.h>

enum { WORKER_TRIALS = 2048, MOST_TRIALS = 1 << 17 };

static qv_status check_beams(const qv_collision *c, qv_error *error) {
  if (c->reaction->has_lepton_label)
    return QV_FAIL(error, QV_BAD_INPUT, "a beam must be one kind of lepton, not a label");
  if (c->reaction->has_protons && !c->pdf)
    return QV_FAIL(error, QV_BAD_INPUT, "a beam that is spelt p or j needs a pdf");
  for (int leg = 0; c->pdf && leg < QV_INCOMING; leg++) {
    const qv_particle *beam = c->reaction->processes[0].particle[leg];
    if (beam->family == QV_LEPTON || qv_mass(&c->parameters, beam) > 0)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "a pdf needs gluons or massless quarks to come in, not %s", beam->name);
  }
  return QV_OK;
}

static qv_status open_engines(qv_integrand *f, qv_error *error) {
  const qv_collision *c = &f->collision;
  for (int k = 0; k < c->reaction->process_count; k++) {
    const qv_process *process = &c->reaction->processes[k];
    QV_TRY(qv_engine_open_setup(process, &c->parameters, &f->setup, (qv_plan_options){0},
                                &f->engines[k], error));
    char lacks[QV_DIVERGENCE_TEXT];
    if (qv_find_divergence(f->engines[k].plan, c->cuts, c->energy, !c->pdf, lacks))
      return QV_FAIL(error, QV_BAD_INPUT, "the cross section of %s diverges: it needs %s",
                     process->spelling, lacks);
    if (qv_find_divergence(f->engines[k].plan, qv_resolved_cuts(c->cuts, c->energy), c->energy,
                           !c->pdf, lacks))
      return QV_FAIL(error, QV_BAD_INPUT,
                     "the cuts are too fine to integrate %s: it needs %s, with pT and masses from "
                     "%g GeV, distances from %g and eta up to %d",
                     f->engines[k].plan->process.spelling, lacks, QV_FINEST_CUT * c->energy,
                     QV_FINEST_CUT, QV_WIDEST_ETA);
  }
  return QV_OK;
}

// The channels treat both beams alike, so a swap brings no new pole.
static qv_status open_channels(qv_integrand *f, const qv_phase_space *space, qv_error *error) {
  const int processes = f->collision.reaction->process_count;
  size_t count = 0;
  for (int k = 0; k < processes;
       k++) // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): they are open
    count += (size_t)f->engines[k].plan->pole_count;
  qv_pole *poles = calloc(count + 1, sizeof *poles), *next = poles;
  if (!poles)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the channels");
  for (int k = 0; k < processes; next += f->engines[k++].plan->pole_count)
    memcpy(next, f->engines[k].plan->poles, (size_t)f->engines[k].plan->pole_count * sizeof *poles);
  const qv_status status =
      qv_make_channels(space, f->collision.pdf, poles, count, &f->channels, error);
  free(poles);
  return status;
}

static qv_status mapper_status(const qv_integrand *f, qv_error *error) {
  for (const qv_mapper *m = f->mappers; m < f->mappers + f->setup.workers; m++)
    if (m->status != QV_OK)
      return QV_FAIL(error, m->status, "%s", m->error.message);
  return QV_OK;
}

static bool open_mapper(void *context, int worker) {
  qv_integrand *f = context;
  qv_mapper *m = &f->mappers[worker];
  m->status = f->setup.calls->mapper->open(&f->channels, &f->setup, &m->state, &m->error);
  return false;
}

qv_status qv_open_integrand(const qv_collision *collision, const qv_setup *setup,
                            qv_integrand *integrand, qv_error *error) {
  qv_integrand *f = integrand;
  const size_t wanted = (size_t)setup->workers *
                        (setup->batch_events > WORKER_TRIALS ? setup->batch_events : WORKER_TRIALS);
  *f = (qv_integrand){.collision = *collision,
                      .setup = *setup,
                      .capacity = wanted < MOST_TRIALS ? wanted : MOST_TRIALS};
  const qv_reaction *reaction = collision->reaction;
  qv_phase_space space;
  QV_TRY(check_beams(collision, error));
  QV_TRY(qv_make_phase_space(reaction->processes, &collision->parameters, collision->energy, false,
                             collision->cuts, &space, error));
  f->engines = calloc((size_t)reaction->process_count, sizeof *f->engines);
  f->mappers = calloc((size_t)setup->workers, sizeof *f->mappers);
  f->points = calloc(f->capacity, sizeof *f->points);
  f->momenta = calloc(f->capacity, sizeof f->points->momenta);
  f->alpha_s = calloc(f->capacity, sizeof(double));
  f->xf = calloc(f->capacity, sizeof *f->xf);
  f->values = calloc(f->capacity * (size_t)reaction->process_count, sizeof(double[2]));
  if (!f->engines || !f->mappers || !f->points || !f->momenta || !f->alpha_s || !f->xf ||
      !f->values)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the trials");
  QV_TRY(open_engines(f, error));
  QV_TRY(open_channels(f, &space, error));
  setup->team(setup, setup->workers, open_mapper, f);
  return mapper_status(f, error);
}

void qv_close_integrand(qv_integrand *integrand) {
  qv_integrand *f = integrand;
  for (int k = 0; f->mappers && k < f->setup.workers; k++)
    if (f->mappers[k].state)
      f->setup.calls->mapper->close(f->mappers[k].state);
  for (int k = 0; f->engines && k < f->collision.reaction->process_count; k++)
    qv_engine_close(&f->engines[k]);
  qv_free_channels(&f->channels);
  void *buffers[] = {f->engines, f->mappers, f->points, f->momenta, f->alpha_s, f->xf, f->values};
  for (int k = 0; k < QV_COUNT(buffers); k++)
    free(buffers[k]);
}

static size_t slice_start(const qv_integrand *f, int worker) {
  return f->trials.count * (size_t)worker / (size_t)f->setup.workers;
}

static bool map_slice(void *context, int worker) {
  qv_integrand *f = context;
  qv_mapper *m = &f->mappers[worker];
  const size_t start = slice_start(f, worker);
  qv_trials slice = f->trials;
  slice.first += start;
  slice.count = slice_start(f, worker + 1) - start;
  m->status = f->setup.calls->mapper->map(m->state, slice, f->points + start, &m->count, &m->error);
  return false;
}

static qv_status map_trials(qv_integrand *f, qv_error *error) {
  const double start = qv_now();
  f->setup.team(&f->setup, f->setup.workers, map_slice, f);
  QV_TRY(mapper_status(f, error));
  f->count = 0;
  for (int k = 0; k < f->setup.workers; f->count += f->mappers[k++].count)
    memmove(f->points + f->count, f->points + slice_start(f, k),
            f->mappers[k].count * sizeof *f->points);
  f->seconds[QV_MAPPING_TIME] += qv_now() - start;
  return QV_OK;
}

double qv_scale_of(const qv_integrand *integrand, const qv_point *point) {
  const qv_phase_space *space = &integrand->channels.space;
  double scale = integrand->collision.scale;
  for (size_t leg = QV_INCOMING; integrand->collision.scale == 0 && leg < space->leg_count; leg++) {
    const double *p = point->momenta + 4 * leg;
    scale += sqrt(p[1] * p[1] + p[2] * p[2] + space->mass[leg] * space->mass[leg]) / 2;
  }
  return scale;
}

// The partons' energy over the protons': sqrt(x1 x2).
static double energy_share(const qv_integrand *f, const qv_point *point) {
  return f->collision.pdf ? 2 * point->momenta[0] / f->collision.energy : 1;
}

static qv_status find_density(qv_integrand *f, size_t k, qv_error *error) {
  const qv_pdf *pdf = f->collision.pdf;
  const qv_point *point = &f->points[k];
  const double scale = qv_scale_of(f, point), forward = exp(point->rapidity);
  for (int beam = 0; beam < QV_INCOMING; beam++) {
    const double x = energy_share(f, point) * (beam ? 1 / forward : forward);
    QV_TRY(pdf->densities(pdf->set, fmin(x, 1), scale, f->xf[k][beam], error));
    for (double *xf = f->xf[k][beam]; xf < f->xf[k][beam] + QV_PARTONS; xf++)
      *xf = *xf < 0 ? 0 : *xf;
  }
  if (!f->collision.running)
    return QV_OK;
  qv_error cause;
  QV_TRY(pdf->alpha_s(pdf->set, scale, &f->alpha_s[k], error));
  if (qv_check_parameter(QV_ALPHA_S, f->alpha_s[k], &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "the PDF set at a scale of %g GeV: %s", scale,
                   cause.message);
  return QV_OK;
}

qv_status qv_find_densities(qv_integrand *integrand, qv_error *error) {
  const double start = qv_now();
  for (size_t k = 0; k < integrand->count; k++) {
    integrand->alpha_s[k] = integrand->collision.parameters.alpha_s;
    if (integrand->collision.pdf)
      QV_TRY(find_density(integrand, k, error));
  }
  integrand->seconds[QV_PDF_TIME] += qv_now() - start;
  return QV_OK;
}

void qv_orient(const qv_point *point, int legs, bool swapped, double *momenta) {
  memcpy(momenta, point->momenta, (size_t)legs * sizeof(double[4]));
  for (size_t beam = 0; swapped && beam < QV_INCOMING; beam++)
    memcpy(momenta + 4 * beam, point->momenta + 4 * (1 - beam), sizeof(double[4]));
}

static double *values_of(const qv_integrand *f, int process, bool swapped) {
  return f->values + (2 * (size_t)process + swapped) * f->capacity;
}

static bool is_used(const qv_reaction *reaction, int process, bool swapped) {
  for (int k = 0; k < reaction->subprocess_count; k++)
    if (reaction->subprocesses[k].process == process &&
        reaction->subprocesses[k].swapped == swapped)
      return true;
  return false;
}

// A value that is not finite shows in its point's weight.
qv_status qv_find_values(qv_integrand *integrand, qv_error *error) {
  qv_integrand *f = integrand;
  const double start = qv_now();
  const int legs = (int)f->channels.space.leg_count;
  for (int swapped = 0; swapped < 2; swapped++) {
    bool oriented = false;
    for (int process = 0; process < f->collision.reaction->process_count; process++) {
      if (!is_used(f->collision.reaction, process, swapped))
        continue;
      for (size_t k = 0; !oriented && k < f->count; k++)
        qv_orient(&f->points[k], legs, swapped, f->momenta + k * 4 * (size_t)legs);
      oriented = true;
      const qv_status status = qv_evaluate(&f->engines[process], f->count, f->momenta, f->alpha_s,
                                           values_of(f, process, swapped), error);
      if (status != QV_OK && status != QV_BAD_RESULT)
        return status;
    }
  }
  f->seconds[QV_MATRIX_TIME] += qv_now() - start;
  return QV_OK;
}

double qv_contribution(const qv_integrand *integrand, size_t point,
                       const qv_subprocess *subprocess) {
  double value = values_of(integrand, subprocess->process, subprocess->swapped)[point];
  for (int beam = 0; integrand->collision.pdf && beam < QV_INCOMING; beam++)
    value *= integrand->xf[point][beam][qv_parton_place(subprocess->ids[beam])];
  return value;
}

// With protons, the flux and the densities each bring a factor 1 / (x1 x2).
qv_status qv_weigh_trials(qv_integrand *integrand, qv_trials trials, qv_error *error) {
  qv_integrand *f = integrand;
  const qv_reaction *reaction = f->collision.reaction;
  f->trials = trials;
  QV_TRY(map_trials(f, error));
  QV_TRY(qv_find_densities(f, error));
  QV_TRY(qv_find_values(f, error));
  const double picobarns = qv_picobarn_factor(&f->channels.space);
  size_t kept = 0;
  for (size_t k = 0; k < f->count; k++) {
    double sum = 0;
    for (int s = 0; s < reaction->subprocess_count; s++)
      sum += qv_contribution(f, k, &reaction->subprocesses[s]);
    const double share = energy_share(f, &f->points[k]), x1_x2 = share * share;
    f->points[k].weight *= picobarns * sum / (x1_x2 * x1_x2);
    if (f->points[k].weight != 0 && kept++ != k)
      f->points[kept - 1] = f->points[k];
  }
  f->count = kept;
  return QV_OK;
}
