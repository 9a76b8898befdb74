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
  for (int k = job->added_count && !job->process_given ? 0 : -1; k < job->added_count; k++) {
    qv_reaction *line = c->lines + c->line_count++;
    QV_TRY(qv_find_reaction(k < 0 ? job->process : job->added[k], &c->card, line, error));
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
    c->most_legs = c->processes[k].leg_count > c->most_legs ? c->processes[k].leg_count : c->most_legs;
  return QV_OK;
}

static qv_status check_beams(const qv_collision *c, const qv_reaction *line, qv_error *error) {
  if (line->has_lepton_label)
    return QV_FAIL(error, QV_BAD_INPUT, "a beam must be one kind of lepton, not a label");
  if (line->has_protons && !c->pdf.densities)
    return QV_FAIL(error, QV_BAD_INPUT, "a beam that is spelt p or j needs a pdf");
  for (int leg = 0; leg < QV_INCOMING; leg++) {
    const qv_particle *beam = line->processes->particle[leg];
    if (c->pdf.densities && qv_kind_of(beam, &c->parameters) != QV_JET)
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
  for (int a = 0; a < one->subprocess_count; a++)
    for (int b = 0; b < other->subprocess_count; b++)
      if (is_same_subprocess(one, one->subprocesses + a, other, other->subprocesses + b))
        return QV_FAIL(error, QV_BAD_INPUT, "%s and %s share a subprocess, which would count twice",
                       one->spelling, other->spelling);
  return QV_OK;
}

static double scale_of(const qv_job *job, const qv_collision *c) {
  const qv_particle *const *beams = c->processes->particle;
  const bool leptons = beams[0]->family == QV_LEPTON && beams[1]->family == QV_LEPTON;
  return leptons && !job->scale_given ? QV_PARTON_ENERGY : job->scale;
}

// With a running coupling, the parameters hold its value at the fixed scale, or else at MZ.
qv_status qv_find_collision(const qv_job *job, const qv_callbacks *callbacks,
                            qv_collision *collision, qv_error *error) {
  qv_collision *c = collision;
  *c = (qv_collision){.card = qv_job_preview(job), .energy = job->energy, .cuts = job->cuts};
  QV_TRY(find_lines(job, c, error));
  QV_TRY(qv_open_pdf(job->pdf, callbacks, &c->pdf, error));
  c->scale = scale_of(job, c);
  c->running = c->pdf.densities && c->pdf.alpha_s && job->alpha_s == 0;
  c->cuts.widths = c->cuts.widths > 0 ? c->cuts.widths : QV_USUAL_WIDTHS;
  qv_drop_idle_defaults(&c->cuts, c->processes, c->process_count);
  QV_TRY(qv_job_parameters(job, c->processes, c->running, &c->parameters, error));
  if (c->running)
    QV_TRY(c->pdf.alpha_s(c->pdf.set, c->scale > 0 ? c->scale : c->parameters.z_mass,
                          &c->parameters.alpha_s, error));
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if (k == QV_ALPHA_S || c->processes->needed >> k & 1)
      qv_set_parameter(&c->card, k, qv_get_parameter(&c->parameters, k));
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
  if (collision->pdf.close)
    collision->pdf.close(collision->pdf.set);
}

int qv_beam_code(const qv_collision *collision, int beam) {
  if (!collision->pdf.densities)
    return collision->processes->particle[beam]->id;
  return collision->lines->antiprotons[beam] ? -PROTON : PROTON;
}

int qv_place_of_leg(const qv_collision *collision, const qv_subprocess *subprocess, int leg) {
  const int beam = leg ^ subprocess->swapped, id = subprocess->ids[beam];
  return qv_parton_place(collision->lines->antiprotons[beam] && id != QV_GLUON_CODE ? -id : id);
}
