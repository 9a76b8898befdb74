#include "generator/variations.h"

#include "core/text/values.h"
#include "events/escapes.h"
#include "sampling/scales/history.h"

#include <stdlib.h>

static const double FACTORS[] = {1, 2, 0.5};

static qv_status add(qv_variations *v, qv_variation variation, qv_error *error) {
  if (v->count < QV_MOST_VARIATIONS) {
    v->all[v->count++] = variation;
    return QV_OK;
  }
  if (variation.pdf.close)
    variation.pdf.close(variation.pdf.set);
  return QV_FAIL(error, QV_BAD_INPUT, "the limit is %d weights for an event", QV_MOST_VARIATIONS);
}

// A set's name or first number stands for all its members, unless `name` has a slash.
static qv_status add_set(qv_variations *v, const char *name, bool is_whole, qv_error *error) {
  qv_variation member = {1, 1, 1, .is_member = true};
  QV_TRY(qv_open_pdf(name, &(qv_callbacks){0}, &member.pdf, error));
  const qv_pdf first = member.pdf;
  QV_TRY(add(v, member, error));
  for (int k = 1; is_whole && first.member == 0 && k < first.member_count; k++) {
    char text[sizeof first.name + 16];
    snprintf(text, sizeof text, "%s/%d", first.name, k);
    QV_TRY(add_set(v, text, false, error));
  }
  return QV_OK;
}

static qv_status add_members(const qv_job *job, const qv_variation *nominal, qv_variations *v,
                             qv_error *error) {
  qv_variation own = *nominal;
  own.is_member = true;
  if (!*job->pdf_weights)
    return own.pdf.member_count > 1 ? add_set(v, own.pdf.name, true, error)
           : own.pdf.member_count   ? add(v, own, error)
                                    : QV_OK;
  char sets[sizeof job->pdf_weights], *rest = NULL;
  for (char *name = strtok_r(QV_COPY_TEXT(sets, job->pdf_weights), ", \t", &rest); name;
       name = strtok_r(NULL, ", \t", &rest))
    if (strcmp(name, "none") != 0)
      QV_TRY(add_set(v, name, !strchr(name, '/'), error));
  return QV_OK;
}

qv_status qv_open_variations(const qv_job *job, const qv_collision *collision,
                             qv_variations *variations, qv_error *error) {
  const qv_collision *c = collision;
  qv_variations *v = variations;
  if (*job->pdf_weights && !c->pdf.densities)
    return QV_FAIL(error, QV_BAD_INPUT, "pdf-weights needs proton beams");
  if (!c->pdf.densities || (job->run.use_syst == 0 && !*job->pdf_weights))
    return QV_OK;
  for (int k = 0; k < c->process_count; k++)
    if (qv_mixes_orders(c->processes + k))
      return QV_FAIL(
          error, QV_BAD_INPUT,
          "%s mixes powers of alpha_s, so its weights cannot be varied: use_syst must be false",
          c->processes[k].spelling);
  *v = (qv_variations){0, job->weight_labels, calloc(QV_MOST_VARIATIONS, sizeof *v->all)};
  if (!v->all)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the weights");
  qv_pdf pdf = c->pdf;
  pdf.close = NULL;
  for (int k = 0; k < 45; k++)
    QV_TRY(
        add(v, (qv_variation){FACTORS[k / 5 % 3], FACTORS[k / 15], 1, k % 5, pdf, false}, error));
  for (int k = 2; c->scales.matches && k > 0; k--)
    QV_TRY(add(v, (qv_variation){1, 1, FACTORS[k], 0, pdf, false}, error));
  return add_members(job, v->all, v, error);
}

void qv_close_variations(qv_variations *variations) {
  for (int k = 0; k < variations->count; k++)
    if (variations->all[k].pdf.close)
      variations->all[k].pdf.close(variations->all[k].pdf.set);
  free(variations->all);
}

static void print_label(FILE *out, int labels, const qv_variation *v) {
  static const char *const choices[] = {"", "sum pt", "HT", "HT/2", "sqrts"};
  if (labels == QV_ATLAS_LABELS) {
    fprintf(out, "MUR%.1f_MUF%.1f", v->coupling, v->densities);
    if (v->emissions != 1)
      fprintf(out, "_ALPSFACT%.1f", v->emissions);
    if (v->choice)
      fprintf(out, "_DYNSCALE%d", v->choice);
    fprintf(out, "_PDF%d", v->pdf.number);
    return;
  }
  fputc(' ', out);
  if (v->coupling != 1)
    fprintf(out, "MUR=%.1f ", v->coupling);
  if (v->densities != 1)
    fprintf(out, "MUF=%.1f ", v->densities);
  if (v->emissions != 1)
    fprintf(out, "alpsfact=%.1f ", v->emissions);
  if (v->choice)
    fprintf(out, "dyn_scale_choice=%s ", choices[v->choice]);
  if (v->is_member)
    fprintf(out, "PDF=%d MemberID=%d ", v->pdf.number ? v->pdf.number - v->pdf.member : 0,
            v->pdf.member);
  if (!v->is_member && v->coupling == 1 && v->densities == 1 && v->emissions == 1 && !v->choice)
    fputs("MUR=1.0 MUF=1.0 ", out);
}

static const char *group_of(const qv_variation *v) {
  return v->is_member        ? v->pdf.name
         : v->emissions != 1 ? "Emission scale variation"
                             : "Central scale variation";
}

static void print_attribute(FILE *out, const char *name, const char *text) {
  fprintf(out, " %s=\"", name);
  for (; *text; text++)
    qv_write_xml_text(out, *text == '"' ? "'" : (char[]){*text, '\0'});
  fputc('"', out);
}

void qv_print_variations(FILE *out, const qv_variations *variations) {
  for (int k = 0; k < variations->count; k++) {
    const qv_variation *v = variations->all + k;
    if (k == 0 || strcmp(group_of(v), group_of(v - 1)) != 0) {
      fputs(k ? "</weightgroup>\n<weightgroup" : "<initrwgt>\n<weightgroup", out);
      print_attribute(out, "name", group_of(v));
      print_attribute(out, "combine", v->is_member ? v->pdf.error_type : "envelope");
      fputs(">\n", out);
    }
    fprintf(out, "<weight id=\"%d\" MUR=\"%.1f\" MUF=\"%.1f\"", QV_FIRST_WEIGHT_ID + k, v->coupling,
            v->densities);
    if (v->emissions != 1)
      fprintf(out, " ALPSFACT=\"%.1f\"", v->emissions);
    if (v->choice)
      fprintf(out, " DYN_SCALE=\"%d\"", v->choice);
    fprintf(out, " PDF=\"%d\">", v->pdf.number);
    print_label(out, variations->labels, v);
    fputs("</weight>\n", out);
  }
  fputs(variations->count ? "</weightgroup>\n</initrwgt>\n" : "", out);
}

// Each emission has its own alpha_s, and the other powers that at `scale`.
static qv_status apply_couplings(const qv_variation *v, const qv_origin *o, double scale,
                                 double *product, qv_error *error) {
  const qv_history *h = &o->history;
  const int others = qv_alpha_s_order(o->stratum->process) - h->emission_count;
  for (int k = others ? -1 : 0; k < h->emission_count; k++) {
    double alpha_s = 0;
    QV_TRY(v->pdf.alpha_s(v->pdf.set, k < 0 ? scale : v->emissions * h->emissions[k], &alpha_s,
                          error));
    *product *= k < 0 ? pow(alpha_s, others) : alpha_s;
  }
  return QV_OK;
}

static qv_status find_product(const qv_variation *v, bool running, const qv_origin *o,
                              double *product, qv_error *error) {
  const qv_sieve *sieve = &o->stratum->sieve;
  qv_history h = o->history;
  if (v->choice)
    h.coupling_scale = h.density_scales[0] = h.density_scales[1] =
        qv_simple_scale(v->choice, &sieve->channels.space, o->point.momenta, 1);
  for (int beam = 0; beam < QV_INCOMING; beam++)
    h.density_scales[beam] *= v->densities;
  *product = 1;
  if (running)
    QV_TRY(apply_couplings(v, o, v->coupling * h.coupling_scale, product, error));
  qv_density_factor factors[QV_MOST_FACTORS];
  const int count = qv_list_factors(&h, sieve->topologies.leg_ids, o->x, v->emissions, factors);
  for (const qv_density_factor *f = factors; f < factors + count; f++) {
    double above = 0, below = 1;
    QV_TRY(qv_find_density(&v->pdf, qv_place_in(&o->flavours, f), f->x, f->scale, &above, error));
    if (f->below > 0)
      QV_TRY(qv_find_density(&v->pdf, qv_place_in(&o->flavours, f), f->x, f->below, &below, error));
    *product *= below > QV_LEAST_DENSITY ? above / below : 0;
  }
  return QV_OK;
}

qv_status qv_vary(const qv_variation *variation, bool running, const qv_origin *origins,
                  size_t count, double *products, qv_error *error) {
  for (size_t k = 0; k < count; k++)
    QV_TRY(find_product(variation, running, origins + k, products + k, error));
  return QV_OK;
}
