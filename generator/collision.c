#include "generator/collision.h"

#include "cards/cuts_text.h"

#include <stdlib.h>

enum { PROTON = 2212 };

static bool is_taken(const qv_collision *c, int number) {
  bool taken = false;
  for (int k = 0; k < c->line_count; k++)
    taken |= c->lines[k].number == number;
  return taken;
}

static qv_status find_lines(const qv_job *job, qv_collision *c, qv_error *error) {
  for (const qv_job_line *typed = job->lines; typed < job->lines + job->line_count; typed++) {
    qv_reaction *line = c->lines + c->line_count++;
    qv_error cause;
    const qv_status status =
        qv_find_reaction(typed->text, &c->card, c->cuts.last_jet == 4, line, &cause);
    if (status != QV_OK)
      return QV_FAIL(error, status, "%s%s%s", typed->place, *typed->place ? ": " : "",
                     cause.message);
    qv_process *all =
        realloc(c->processes, (size_t)(c->process_count + line->process_count) * sizeof *all);
    if (!all)
      return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the processes");
    memcpy(all + c->process_count, line->processes, (size_t)line->process_count * sizeof *all);
    c->processes = all;
    c->process_count += line->process_count;
    all->needed |= line->processes->needed;
  }
  for (int k = 0; k < c->line_count; k++)
    for (int number = k + 1; c->lines[k].number < 0; number++)
      c->lines[k].number = is_taken(c, number) ? -1 : number;
  for (int k = 0; k < c->process_count; k++)
    c->most_legs =
        c->processes[k].leg_count > c->most_legs ? c->processes[k].leg_count : c->most_legs;
  return QV_OK;
}

static qv_status check_beams(const qv_collision *c, const qv_reaction *line, qv_error *error) {
  if (line->has_lepton_label)
    return QV_FAIL(error, QV_BAD_INPUT, "a beam must be one kind of lepton, not a label");
  if (line->has_protons && !c->pdf.densities)
    return QV_FAIL(error, QV_BAD_INPUT, "a beam that is spelt p or j needs a pdf");
  for (int leg = 0; leg < QV_INCOMING; leg++) {
    const qv_particle *beam = line->processes->particle[leg];
    if (c->pdf.densities && qv_kind_of(beam, &c->parameters, &(qv_cuts){0}) != QV_JET)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "a pdf needs gluons or massless quarks to come in, not %s", beam->name);
    if (c->pdf.densities ? line->antiprotons[leg] != c->lines->antiprotons[leg]
                         : beam != c->processes->particle[leg])
      return QV_FAIL(error, QV_BAD_INPUT, "%s and %s have different beams, so they make no sample",
                     c->lines->spelling, line->spelling);
  }
  return QV_OK;
}

// The particles of a subprocess in any order, and how its process makes them.
static bool is_same_subprocess(const qv_reaction *one, const qv_subprocess *a,
                               const qv_reaction *other, const qv_subprocess *b) {
  const qv_process *p = one->processes + a->process, *q = other->processes + b->process;
  if (a->ids[0] != b->ids[0] || a->ids[1] != b->ids[1] || p->leg_count != q->leg_count ||
      p->part_count != q->part_count)
    return false;
  int balance[QV_SPECIES] = {0};
  for (int leg = QV_INCOMING; leg < p->leg_count; leg++) {
    balance[qv_particle_of(a->ids[leg]) - qv_particles]++;
    balance[qv_particle_of(b->ids[leg]) - qv_particles]--;
  }
  bool same = memcmp(balance, (int[QV_SPECIES]){0}, sizeof balance) == 0;
  for (const qv_part *x = p->parts, *y = q->parts; x < p->parts + p->part_count; x++, y++)
    same &= x->parent == y->parent && x->forbidden == y->forbidden && x->required == y->required &&
            x->forbidden_s == y->forbidden_s && x->least_order <= y->most_order &&
            y->least_order <= x->most_order && (x == p->parts || x->legs == y->legs);
  for (int leg = QV_INCOMING; p->part_count > 1 && leg < p->leg_count; leg++)
    same &= a->ids[leg] == b->ids[leg];
  return same;
}

static qv_status check_overlap(const qv_reaction *one, const qv_reaction *other, qv_error *error) {
  if (one->processes->leg_count != other->processes->leg_count && one->processes->part_count == 1)
    return QV_OK;
  for (int a = 0; a < one->subprocess_count; a++)
    for (int b = 0; b < other->subprocess_count; b++)
      if (is_same_subprocess(one, one->subprocesses + a, other, other->subprocesses + b))
        return QV_FAIL(error, QV_BAD_INPUT, "%s and %s share a subprocess, which would count twice",
                       one->spelling, other->spelling);
  return QV_OK;
}

static qv_status open_beams(const qv_job *job, const qv_callbacks *callbacks, qv_collision *c,
                            qv_error *error) {
  const double codes[] = {job->run.lpp1, job->run.lpp2};
  const qv_family family = c->processes->particle[0]->family;
  const bool is_idle =
      job->pdf_is_cards && codes[0] == QV_UNSTATED && family != QV_QUARK && family != QV_GLUON;
  QV_TRY(qv_open_pdf(is_idle ? "" : job->pdf, callbacks, &c->pdf, error));
  for (int beam = 0; beam < QV_INCOMING; beam++) {
    c->antiprotons[beam] = c->lines->antiprotons[beam] || codes[beam] == -1;
    if ((codes[beam] == 1 && c->antiprotons[beam]) || (fabs(codes[beam]) == 1 && !c->pdf.densities))
      return QV_FAIL(error, QV_BAD_INPUT, "%s: lpp%d is %g, which %s", job->run.beams.message,
                     beam + 1, codes[beam], c->pdf.densities ? "does not suit p~" : "needs a pdf");
  }
  c->running = c->pdf.densities && c->pdf.alpha_s && job->alpha_s == 0;
  return QV_OK;
}

static int choice_of(const qv_job *job, const qv_collision *c) {
  const qv_particle *const *beams = c->processes->particle;
  const bool leptons = beams[0]->family == QV_LEPTON && beams[1]->family == QV_LEPTON;
  const int stated = job->scale_choice ? job->scale_choice : (int)job->run.dynamical_scale_choice;
  if (stated == QV_UNSTATED && job->run.ickkw == 0)
    return leptons ? QV_PARTON_ENERGY : QV_HALF_HT;
  if (stated == QV_UNSTATED || stated == QV_CLUSTERED_SCALE)
    return c->pdf.densities || job->scale_choice ? QV_CLUSTERED_SCALE : QV_PARTON_ENERGY;
  return stated;
}

static qv_status find_scales(const qv_job *job, qv_collision *c, qv_error *error) {
  const qv_run_card *run = &job->run;
  const bool is_keyed = job->scale_choice;
  c->scales = (qv_scales){
      .choice = choice_of(job, c),
      .factor = run->scalefact,
      .fixed_coupling = is_keyed ? job->scale : run->fixed_ren_scale * run->scale,
      .fixed_densities = {is_keyed ? job->scale : run->fixed_fac_scale1 * run->dsqrt_q2fact1,
                          is_keyed ? job->scale : run->fixed_fac_scale2 * run->dsqrt_q2fact2},
      .xqcut = fmax(run->xqcut, 0),
      .matches = run->ickkw != 0,
      .follows_densities = run->ickkw != 0 && run->pdfwgt != 0,
      .last_jet = c->cuts.last_jet > 0       ? (int)c->cuts.last_jet
                  : c->card.bottom_mass == 0 ? QV_BOTTOM
                                             : 4,
      .last_radiating = (int)run->asrwgtflavor,
      .widths = c->cuts.widths};
  if (qv_clusters(&c->scales) && !c->pdf.densities)
    return QV_FAIL(error, QV_BAD_INPUT, "ickkw, xqcut and a clustered scale need proton beams");
  if (c->scales.matches && !c->running)
    return QV_FAIL(error, QV_BAD_INPUT, "ickkw needs a running alpha_s, so it cannot be fixed");
  return QV_OK;
}

// With a running coupling, the parameters hold its value at the fixed scale, or else at MZ. Without
// protons it is one number, which a run card has run to its scale.
static qv_status find_coupling(const qv_job *job, qv_collision *c, qv_error *error) {
  const qv_scales *s = &c->scales;
  double *alpha_s = &c->parameters.alpha_s;
  if (c->running)
    return c->pdf.alpha_s(c->pdf.set,
                          s->fixed_coupling > 0 ? s->fixed_coupling : c->parameters.z_mass, alpha_s,
                          error);
  const bool has_card = *job->card_paths[QV_RUN_CARD] || job->run.fixed_ren_scale != 0;
  if (!has_card || job->alpha_s > 0 || c->pdf.densities ||
      !(c->processes->needed >> QV_ALPHA_S & 1))
    return QV_OK;
  if (s->fixed_coupling == 0 && job->run.dynamical_scale_choice != QV_PARTON_ENERGY &&
      job->scale_choice != QV_PARTON_ENERGY)
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "%s: without protons, alpha_s is the same for all events: fixed_ren_scale must be "
        "true, or dynamical_scale_choice 4",
        job->card_paths[QV_RUN_CARD]);
  *alpha_s =
      qv_run_coupling(*alpha_s, s->fixed_coupling > 0 ? s->fixed_coupling : s->factor * c->energy);
  return qv_check_parameter(QV_ALPHA_S, *alpha_s, error);
}

// MadSpin's decays need the masses, the widths and the mixing too.
static qv_status find_parameters(const qv_job *job, qv_collision *c, qv_error *error) {
  const qv_parameter_set for_decays = QV_WEAK_PARAMETERS | 1U << QV_TOP_MASS | 1U << QV_TOP_WIDTH |
                                      1U << QV_Z_WIDTH | 1U << QV_W_WIDTH | 1U << QV_TAU_MASS |
                                      (c->card.ckm_lambda != 0 ? QV_MIXING : 0);
  c->processes->needed |= job->decay_count ? for_decays : 0;
  QV_TRY(qv_job_parameters(job, c->processes, c->running, &c->parameters, error));
  QV_TRY(find_coupling(job, c, error));
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if (k == QV_ALPHA_S || c->processes->needed >> k & 1)
      qv_set_parameter(&c->card, k, qv_get_parameter(&c->parameters, k));
  QV_TRY(qv_find_decay_channels(job, &c->card, &c->decays, error));
  for (int k = 0, legs = 0; k < c->process_count; k++) {
    QV_TRY(qv_count_decayed_legs(&c->decays, c->processes + k, &legs, error));
    c->most_decayed_legs = legs > c->most_decayed_legs ? legs : c->most_decayed_legs;
  }
  return QV_OK;
}

qv_status qv_find_collision(const qv_job *job, const qv_callbacks *callbacks,
                            qv_collision *collision, qv_error *error) {
  qv_collision *c = collision;
  *c = (qv_collision){.card = qv_job_preview(job),
                      .energy = job->energy,
                      .cuts = job->cuts,
                      .event_norm = (qv_event_norm)job->run.event_norm};
  c->cuts.widths = c->cuts.widths > 0 ? c->cuts.widths : QV_USUAL_WIDTHS;
  QV_TRY(find_lines(job, c, error));
  QV_TRY(open_beams(job, callbacks, c, error));
  QV_TRY(find_scales(job, c, error));
  qv_drop_idle_defaults(&c->cuts, c->processes, c->process_count);
  QV_TRY(find_parameters(job, c, error));
  for (int k = 0; k < c->line_count; k++) {
    QV_TRY(check_beams(c, c->lines + k, error));
    for (int before = 0; before < k; before++)
      QV_TRY(check_overlap(c->lines + before, c->lines + k, error));
  }
  return QV_OK;
}

void qv_free_collision(qv_collision *collision) {
  for (int k = 0; k < collision->line_count; k++)
    qv_free_reaction(collision->lines + k);
  free(collision->processes);
  free(collision->decays.all);
  if (collision->pdf.close)
    collision->pdf.close(collision->pdf.set);
}

int qv_beam_code(const qv_collision *collision, int beam) {
  if (!collision->pdf.densities)
    return collision->processes->particle[beam]->id;
  return collision->antiprotons[beam] ? -PROTON : PROTON;
}

qv_flavours qv_flavours_of(const qv_collision *collision, const qv_reaction *line,
                           const qv_subprocess *subprocess) {
  const qv_process *process = line->processes + subprocess->process;
  qv_flavours f = {.weight = subprocess->factor * qv_process_ratio(&collision->decays, process)};
  for (int leg = 0; leg < process->leg_count; leg++)
    f.ids[leg] = (int8_t)subprocess->ids[leg < QV_INCOMING ? leg ^ subprocess->swapped : leg];
  for (int leg = 0; leg < QV_INCOMING; leg++)
    f.signs[leg] = collision->antiprotons[leg ^ subprocess->swapped] ? -1 : 1;
  return f;
}
