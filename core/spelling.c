// Reads MadGraph's spelling:
//
//   chain = step {"," step | "," "(" chain ")"}
//   step  = names ">" [names ">"] names {"/" names | "$$" names | order | "@" number}
#include "core/spelling.h"

#include "core/text/numbers.h"
#include "core/text/text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef struct {
  const char *at;
  bool five_flavours;
  qv_spelling *spelling;
} reader;

static bool ends_word(const char *text) {
  return strchr(SPACE ",()/$@:", *text) || qv_arrow_length(text);
}

// Of the longest name at the start of `text`, or 0.
static size_t name_length(const char *text) {
  char name[4];
  size_t length = strnlen(text, sizeof name - 1);
  for (; length; length--) {
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    if (qv_species_named(name, false))
      break;
  }
  return length;
}

// Names may run together, as in "e+e-" or "tt~". A word that is not made of names stays whole.
static size_t word_length(const char *text) {
  const char *end = text;
  while (name_length(end))
    end += name_length(end);
  if (end > text && ends_word(end))
    return name_length(text);
  while (!ends_word(end))
    end++;
  return (size_t)(end - text);
}

// Moves past any space, and past `mark` if that comes next.
static bool take(reader *r, const char *mark) {
  r->at += strspn(r->at, SPACE);
  const bool found = qv_starts_with(r->at, mark);
  r->at += found ? strlen(mark) : 0;
  return found;
}

// A particle, its PDG code or a label.
static qv_status read_word(reader *r, qv_species *name, qv_error *error) {
  char word[24];
  int id = 0;
  snprintf(word, sizeof word, "%.*s", (int)word_length(r->at), r->at);
  r->at += word_length(r->at);
  *name = qv_parse_integer(word, &id) && qv_particle_of(id)
              ? qv_species_of(qv_particle_of(id))
              : qv_species_named(word, r->five_flavours);
  if (*name)
    return QV_OK;
  if (qv_is_word(word, "all"))
    return QV_FAIL(error, QV_BAD_INPUT, "the label 'all' is not supported: name the particles");
  return QV_FAIL(error, QV_BAD_INPUT,
                 "unknown particle '%s'. The particles are g a z w+ w- h, d u s c b t and ve vm vt "
                 "(with ~ for the antiparticle), e- e+ mu- mu+ ta- ta+",
                 word);
}

// "e-:mu-:ta-" stands for any of these.
static qv_status read_name(reader *r, qv_species *name, qv_error *error) {
  QV_TRY(read_word(r, name, error));
  for (qv_species more = 0; *r->at == ':'; *name |= more) {
    r->at++;
    QV_TRY(read_word(r, &more, error));
  }
  return QV_OK;
}

// "3j" is "j j j".
static qv_status add_names(reader *r, qv_step *step, qv_error *error) {
  int copies = 1;
  if (*r->at >= '1' && *r->at <= '9' && name_length(r->at + 1))
    copies = *r->at++ - '0';
  qv_species name = 0;
  if (qv_starts_with(r->at, "p~"))
    step->antiprotons |= ((1U << copies) - 1) << step->count;
  QV_TRY(read_name(r, &name, error));
  if (step->count + copies > QV_MAX_PART_LEGS)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "it has more than %d particles in %s, which is the limit with the incoming",
                   QV_MAX_PART_LEGS, step->owner < 0 ? "its production" : "one decay");
  while (copies--)
    step->names[step->count++] = name;
  return QV_OK;
}

typedef enum { QED, QCD, WEIGHTED, ORDER_KINDS } order_kind;

typedef struct {
  int least[ORDER_KINDS], most[ORDER_KINDS];
} order_bounds;

enum { UNBOUNDED = 1000, MOST_DIGITS = 9 };

static order_kind kind_of_order(const char *text) {
  static const char *const names[] = {[QED] = "qed", [QCD] = "qcd", [WEIGHTED] = "weighted"};
  order_kind kind = 0;
  while (kind < ORDER_KINDS &&
         !(qv_starts_with(text, names[kind]) && strspn(text, LETTERS) == strlen(names[kind])))
    kind++;
  return kind;
}

static bool starts_order(const char *text) {
  const char *end = text + strspn(text, LETTERS), *sign = end + strspn(end, SPACE);
  return kind_of_order(text) < ORDER_KINDS || (end > text && *sign && strchr("=<^", *sign));
}

// Reads "QED=2", "QCD <= 3", "QED==2" or "QED>0".
static qv_status read_order(reader *r, qv_step *step, order_bounds *bounds, qv_error *error) {
  const char *start = r->at;
  const order_kind kind = kind_of_order(start);
  r->at += strspn(start, LETTERS);
  if (take(r, "^") || qv_starts_with(start, "as") || qv_starts_with(start, "aew"))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "squared orders such as QED^2 or aS are not supported: state those of the "
                   "diagrams, such as QED=2");
  const bool exact = take(r, "=="), above = !exact && take(r, ">");
  const bool has_sign = exact || above || take(r, "<=") || take(r, "=");
  r->at += strspn(r->at, SPACE);
  const size_t length = strcspn(r->at, SPACE ",()/$@");
  char number[16];
  snprintf(number, sizeof number, "%.*s", (int)length, r->at);
  r->at += length;
  int order = 0;
  if (kind == ORDER_KINDS || !has_sign || length >= sizeof number ||
      !qv_parse_integer(number, &order) || order < 0)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "'%.*s' is not a coupling order such as QED=0, QCD<=2, QED==2 or QED>0",
                   (int)(r->at - start < 40 ? r->at - start : 40), start);
  if (r->spelling->number >= 0 && step->owner >= 0)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "an order after '@', for a whole decay chain, is not supported: state those of "
                   "the production and of each decay");
  order = order < UNBOUNDED ? order : UNBOUNDED;
  if ((exact || above) && bounds->least[kind] < order + above)
    bounds->least[kind] = order + above;
  if (!above && bounds->most[kind] > order)
    bounds->most[kind] = order;
  step->rules.states_orders = true;
  step->rules.states_qed |= kind != QCD;
  return QV_OK;
}

static void narrow(qv_part *rules, int least, int most) {
  rules->least_order = least > rules->least_order ? least : rules->least_order;
  rules->most_order = most < rules->most_order ? most : rules->most_order;
}

// QED + QCD is the same for all diagrams, and WEIGHTED is 2 QED + QCD. So each bounds QED.
static void apply_orders(qv_step *step, const order_bounds *b) {
  const int vertices = step->rules.vertices = step->rules.most_order = step->count - 2;
  narrow(&step->rules, b->least[QED], b->most[QED]);
  narrow(&step->rules, vertices - b->most[QCD], vertices - b->least[QCD]);
  narrow(&step->rules, b->least[WEIGHTED] - vertices, b->most[WEIGHTED] - vertices);
}

qv_step qv_plain_step(int count) {
  return (qv_step){
      .owner = -1, .count = count, .rules = {.vertices = count - 2, .most_order = count - 2}};
}

// At a second arrow, the names since the first turn out to be s-channels.
static qv_status require_names(qv_step *step, int incoming, qv_error *error) {
  if (step->count == incoming || step->rules.required)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "it has too many '>': a second follows s-channels, as in u u~ > z > e+ e-, and "
                   "a decay follows a comma");
  for (; step->count > incoming; step->count--) {
    if (qv_is_label(step->names[step->count - 1]))
      return QV_FAIL(error, QV_BAD_INPUT, "a required s-channel must be a particle, not a label");
    step->rules.required |= step->names[step->count - 1];
  }
  return QV_OK;
}

static qv_status read_filter(reader *r, qv_species *filter, qv_error *error) {
  int count = 0;
  for (; take(r, "") && !ends_word(r->at) && !starts_order(r->at); count++) {
    qv_species name = 0;
    QV_TRY(read_name(r, &name, error));
    *filter |= name;
  }
  if (!count || qv_arrow_length(r->at))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "'/' and '$$' stand after the final particles, and before those to leave out");
  return QV_OK;
}

static qv_status read_number(reader *r, qv_error *error) {
  r->at += strspn(r->at, SPACE);
  const size_t digits = strspn(r->at, DIGITS);
  if (!digits || digits > MOST_DIGITS)
    return QV_FAIL(error, QV_BAD_INPUT, "'@' needs a process number of up to %d digits",
                   MOST_DIGITS);
  r->spelling->number = (int)strtol(r->at, NULL, 10);
  r->at += digits;
  return QV_OK;
}

static qv_status check_shape(const qv_step *step, int incoming, qv_error *error) {
  if (step->owner >= 0 && (incoming != 1 || step->count < 3))
    return QV_FAIL(error, QV_BAD_INPUT, "a decay needs one particle, '>' and two or more");
  if (step->owner >= 0 &&
      (qv_is_label(step->names[0]) || qv_first_particle(step->names[0])->family == QV_GLUON))
    return QV_FAIL(error, QV_BAD_INPUT, "the decay of a gluon or a label is not supported");
  if (step->owner < 0 && incoming == 1)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "a decay by itself (1 > n) is not supported: it needs two particles before '>'");
  if (step->owner < 0 && (incoming != QV_INCOMING || step->count == incoming))
    return QV_FAIL(error, QV_BAD_INPUT, "it needs two particles, '>' and one or more particles");
  return QV_OK;
}

// `incoming` is -1 before the arrow.
static qv_status read_item(reader *r, qv_step *step, int *incoming, order_bounds *bounds,
                           qv_error *error) {
  if (qv_arrow_length(r->at)) {
    r->at += qv_arrow_length(r->at);
    if (*incoming >= 0)
      return require_names(step, *incoming, error);
    *incoming = step->count;
    return QV_OK;
  }
  if (take(r, "/"))
    return read_filter(r, &step->rules.forbidden, error);
  if (take(r, "$"))
    return take(r, "$") ? read_filter(r, &step->rules.forbidden_s, error)
                        : QV_FAIL(error, QV_BAD_INPUT,
                                  "'$', the veto of on-shell s-channels, is not supported: '$$' "
                                  "removes their diagrams");
  if (take(r, "@"))
    return read_number(r, error);
  return starts_order(r->at) ? read_order(r, step, bounds, error) : add_names(r, step, error);
}

static qv_status read_step(reader *r, int owner, qv_error *error) {
  if (r->spelling->count == QV_MAX_PARTS)
    return QV_FAIL(error, QV_BAD_INPUT, "it has more than %d decays, which is the limit",
                   QV_MAX_PARTS - 1);
  qv_step *step = &r->spelling->steps[r->spelling->count];
  *step =
      (qv_step){.owner = owner, .source = r->spelling->count++, .five_flavours = r->five_flavours};
  order_bounds bounds = {.most = {UNBOUNDED, UNBOUNDED, UNBOUNDED}};
  int incoming = -1;
  while (take(r, "") && !strchr(",()", *r->at))
    QV_TRY(read_item(r, step, &incoming, &bounds, error));
  apply_orders(step, &bounds);
  return check_shape(step, incoming, error);
}

// The steps that are decays of this name.
static unsigned decays_of(const qv_spelling *spelling, int owner, qv_species name) {
  unsigned decays = 0;
  for (int k = owner + 1; k < spelling->count; k++)
    if (spelling->steps[k].owner == owner && spelling->steps[k].names[0] & name)
      decays |= 1U << k;
  return decays;
}

// If each kind of particle has as many decays as there are such particles, they take one each.
// Otherwise each may take any of its kind.
static qv_status match_decays(qv_spelling *spelling, int owner, qv_error *error) {
  qv_step *step = &spelling->steps[owner];
  unsigned left = decays_of(spelling, owner, ~(qv_species)0), unmatched = left;
  qv_step paired = *step;
  bool pairs_up = true;
  for (int k = qv_incoming_count(step); k < step->count; k++) {
    const unsigned decays = step->decays[k] = decays_of(spelling, owner, step->names[k]);
    if (decays && qv_is_label(step->names[k]))
      return QV_FAIL(error, QV_BAD_INPUT, "the decay of a label's particle is not supported");
    paired.decays[k] = decays & left & -(decays & left);
    pairs_up &= !decays || paired.decays[k];
    left &= ~paired.decays[k];
    unmatched &= ~decays;
  }
  if (unmatched)
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "there is no final %s for its decay. The decay of a decay product needs "
        "parentheses: (t > b w+, w+ > e+ ve)",
        qv_name_of(spelling->steps[__builtin_ctz(unmatched)].names[0], false, false).text);
  if (pairs_up && !left)
    *step = paired;
  return QV_OK;
}

static qv_status read_chain(reader *r, int owner, qv_error *error) {
  const int head = r->spelling->count;
  QV_TRY(read_step(r, owner, error));
  while (take(r, ",") && take(r, "") && *r->at) {
    const bool is_nested = take(r, "(");
    QV_TRY(is_nested ? read_chain(r, head, error) : read_step(r, head, error));
    if (is_nested && !take(r, ")"))
      return QV_FAIL(error, QV_BAD_INPUT, "a ')' is missing");
  }
  return match_decays(r->spelling, head, error);
}

qv_status qv_read_spelling(const char *text, const qv_parameters *parameters, qv_spelling *spelling,
                           qv_error *error) {
  static const char *const refused[][2] = {{"[", "loops, as in [QCD],"},
                                           {"{", "polarisations, as in w+{0},"},
                                           {"|", "alternative s-channels, as in > a | z >,"}};
  for (int k = 0; k < QV_COUNT(refused); k++)
    if (strstr(text, refused[k][0]))
      return QV_FAIL(error, QV_BAD_INPUT, "%s are not supported", refused[k][1]);
  spelling->count = 0;
  spelling->number = -1;
  reader r = {.at = text, .five_flavours = parameters->bottom_mass == 0, .spelling = spelling};
  take(&r, "generate"); // MadGraph's command
  QV_TRY(read_chain(&r, -1, error));
  if (take(&r, "@"))
    QV_TRY(read_number(&r, error));
  if (take(&r, "") && *r.at)
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "'%.20s' is out of place: parentheses stand after a comma, around one decay with "
        "those of its products, and orders and filters stand inside them",
        r.at);
  return QV_OK;
}
