#include "generator/fingerprint.h"

#include "cards/cuts_text.h"
#include "core/hash.h"
#include "core/text/numbers.h"
#include "core/text/text_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

enum { SCALE_LINE = 4, EDGES_LINE = 6, GOAL_LINES = 3 };

// A value that is too long for its line ends in a hash of the whole.
static void set_line(char line[QV_FINGERPRINT_WIDTH], const char *name, const char *value) {
  enum { HASH_SIZE = sizeof "...0123456789abcdef" };
  if (snprintf(line, QV_FINGERPRINT_WIDTH, "%s %s", name, value) >= QV_FINGERPRINT_WIDTH)
    snprintf(line + QV_FINGERPRINT_WIDTH - HASH_SIZE, HASH_SIZE, "...%016" PRIx64,
             qv_hash(value, strlen(value)));
}

static void add_setting(char *text, const char *name, double value, bool is_shown) {
  if (is_shown)
    snprintf(text + strlen(text), QV_SCALE_TEXT - strlen(text), ", %s=%.15g", name, value);
}

void qv_format_scale(const qv_scales *scales, const char *unit, char text[QV_SCALE_TEXT]) {
  const qv_scales *s = scales;
  const bool is_lone = qv_is_fixed(s) && s->fixed_coupling == s->fixed_densities[0] &&
                       s->fixed_coupling == s->fixed_densities[1];
  if (is_lone)
    snprintf(text, QV_SCALE_TEXT, "%.15g%s", s->fixed_coupling, unit);
  else
    snprintf(text, QV_SCALE_TEXT, "%s", qv_is_fixed(s) ? "fixed" : qv_scale_names[s->choice + 1]);
  add_setting(text, "scalefact", s->factor, s->factor != 1 && !qv_is_fixed(s));
  add_setting(text, "scale", s->fixed_coupling, !is_lone && s->fixed_coupling > 0);
  add_setting(text, "dsqrt_q2fact1", s->fixed_densities[0], !is_lone && s->fixed_densities[0] > 0);
  add_setting(text, "dsqrt_q2fact2", s->fixed_densities[1], !is_lone && s->fixed_densities[1] > 0);
  add_setting(text, "xqcut", s->xqcut, s->xqcut > 0);
  add_setting(text, "ickkw", 1, s->matches);
  add_setting(text, "pdfwgt", s->follows_densities, s->matches);
  add_setting(text, "asrwgtflavor", s->last_radiating, s->matches);
}

static void set_processes(char line[QV_FINGERPRINT_WIDTH], const qv_collision *c) {
  char all[QV_MOST_PROCESSES * (QV_SPELLING_SIZE + 17)];
  size_t used = 0;
  for (int k = 0; k < c->line_count; k++)
    used += (size_t)snprintf(all + used, sizeof all - used, c->line_count > 1 ? "%s%s @%d" : "%s%s",
                             k ? "; " : "", c->lines[k].spelling, c->lines[k].number);
  uint64_t decays = 0;
  for (int k = 0; k < c->decays.count; k++) {
    const qv_decay_channel *d = c->decays.all + k;
    const int64_t words[] = {(int64_t)decays,
                             d->parent->id,
                             d->products[0]->id,
                             d->products[1]->id,
                             d->w_products[0] ? d->w_products[0]->id : 0,
                             d->w_products[1] ? d->w_products[1]->id : 0};
    decays = qv_hash((const char *)words, sizeof words);
  }
  if (c->decays.count)
    used += (size_t)snprintf(all + used, sizeof all - used, "; decays %016" PRIx64, decays);
  for (int beam = 0; beam < QV_INCOMING; beam++)
    if (c->antiprotons[beam] && !c->lines->antiprotons[beam])
      used += (size_t)snprintf(all + used, sizeof all - used, "; lpp%d=-1", beam + 1);
  set_line(line, "process", all);
}

void qv_take_fingerprint(const qv_sample *sample, const char *pdf, qv_fingerprint *fingerprint) {
  const qv_collision *c = sample->collision;
  char cuts[QV_CUTS_TEXT], parameters[QV_PARAMETERS_TEXT], scale[QV_SCALE_TEXT];
  qv_format_cuts(c->cuts, cuts);
  qv_format_parameters(&c->parameters, c->processes->needed & ~((unsigned)c->running << QV_ALPHA_S),
                       parameters);
  qv_format_scale(&c->scales, "", scale);
  *fingerprint = (qv_fingerprint){0};
  char(*line)[QV_FINGERPRINT_WIDTH] = fingerprint->lines;
  set_processes(*line++, c);
  snprintf(*line++, QV_FINGERPRINT_WIDTH, "energy %.15g", c->energy);
  set_line(*line++, "cuts", cuts);
  set_line(*line++, "pdf", pdf);
  set_line(*line++, "scale", scale);
  set_line(*line++, "parameters", parameters);
  snprintf(*line++, QV_FINGERPRINT_WIDTH, "edges %zu", sample->grid.edge_count);
  line += GOAL_LINES;
  snprintf(*line++, QV_FINGERPRINT_WIDTH, "isa %s", sample->setup.about.code);
  snprintf(*line, QV_FINGERPRINT_WIDTH, "precision %s",
           qv_precision_names[sample->setup.settings.precision]);
}

void qv_add_goal(qv_goal goal, qv_fingerprint *fingerprint) {
  char(*line)[QV_FINGERPRINT_WIDTH] = fingerprint->lines + QV_GRID_LINES;
  memset(line, 0, GOAL_LINES * sizeof *line);
  snprintf(*line++, QV_FINGERPRINT_WIDTH, "seed %" PRIu64, goal.seed);
  snprintf(*line++, QV_FINGERPRINT_WIDTH, "events %" PRIu64 " %sweighted", goal.events,
           goal.weighted ? "" : "un");
  snprintf(*line, QV_FINGERPRINT_WIDTH, "accuracy %.15g", goal.accuracy);
}

qv_status qv_match_ranks(const qv_crew *crew, const qv_fingerprint *fingerprint, qv_error *error) {
  _Alignas(int64_t) qv_fingerprint first = *fingerprint;
  qv_crew_share(crew, 0, &first, sizeof first);
  qv_status status = QV_OK;
  for (int k = 0; k < QV_FINGERPRINT_LINES && status == QV_OK; k++)
    if (strcmp(first.lines[k], fingerprint->lines[k]) != 0)
      status = QV_FAIL(error, QV_BAD_INPUT, "it has '%s', but rank 0 has '%s'",
                       fingerprint->lines[k], first.lines[k]);
  return qv_crew_agree(crew, status, error);
}

static bool is_same_word(const char *a, const char *b) {
  uint64_t counts[2];
  double reals[2];
  if (qv_parse_count(a, &counts[0]) && qv_parse_count(b, &counts[1]))
    return counts[0] == counts[1];
  return qv_parse_real(a, &reals[0]) && qv_parse_real(b, &reals[1]) ? reals[0] == reals[1]
                                                                    : strcasecmp(a, b) == 0;
}

qv_status qv_match_line(const qv_fingerprint *fingerprint, int line, const char *stored,
                        int version, qv_error *error) {
  // Version 1 has other channels, and gives lepton beams the scale ht/2, which is only recorded.
  if (version == 1 &&
      (line == EDGES_LINE || (line == SCALE_LINE && strstr(fingerprint->lines[line], "sqrt") &&
                              strcmp(fingerprint->lines[SCALE_LINE - 1], "pdf none") == 0)))
    return QV_OK;
  char texts[2][QV_FINGERPRINT_WIDTH];
  snprintf(texts[0], QV_FINGERPRINT_WIDTH, "%s", fingerprint->lines[line]);
  snprintf(texts[1], QV_FINGERPRINT_WIDTH, "%.*s", QV_FINGERPRINT_WIDTH - 1, stored);
  const qv_words ours = qv_split_words(texts[0], ",="), theirs = qv_split_words(texts[1], ",=");
  for (int k = 0, at = 0; at < QV_MOST_WORDS; k++, at++) {
    // Release 0.2.0 names the top's width even for some processes that have no top propagator.
    if (at < QV_MOST_WORDS - 2 && qv_is_word(theirs.word[at], "wt") &&
        !qv_is_word(ours.word[k], "wt"))
      at += 2;
    if (!is_same_word(ours.word[k], theirs.word[at]))
      return QV_FAIL(error, QV_BAD_INPUT, "it was made for '%.*s', but this run has '%s'",
                     QV_FINGERPRINT_WIDTH - 1, stored, fingerprint->lines[line]);
  }
  return QV_OK;
}
