#include "cards/run_card.h"

#include "cards/cuts_text.h"
#include "core/text/numbers.h"
#include "core/text/text_file.h"
#include "core/text/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

const char *const qv_event_norms[3] = {"average", "sum", "unity"};

// From these on, a maximum of an energy or of an angular quantity cuts nothing.
static const double IDLE_ENERGY = 1e5, IDLE_DISTANCE = 100;

typedef enum { REAL, WHOLE, TRUTH } key_kind;

#define KEY(name, kind, least, most)                                                               \
  { #name, offsetof(qv_run_card, name), kind, least, most }
static const struct {
  const char *name;
  size_t offset;
  key_kind kind;
  double least, most;
} honoured[] = {KEY(nevents, WHOLE, 0, 1e10),
                KEY(iseed, WHOLE, 0, 1e15),
                KEY(lpp1, WHOLE, -1, 1),
                KEY(lpp2, WHOLE, -1, 1),
                KEY(ebeam1, REAL, 1e-3, 1e7),
                KEY(ebeam2, REAL, 1e-3, 1e7),
                KEY(lhaid, WHOLE, 0, 1e9),
                KEY(fixed_ren_scale, TRUTH, 0, 1),
                KEY(fixed_fac_scale1, TRUTH, 0, 1),
                KEY(fixed_fac_scale2, TRUTH, 0, 1),
                KEY(scale, REAL, 1e-3, 1e7),
                KEY(dsqrt_q2fact1, REAL, 1e-3, 1e7),
                KEY(dsqrt_q2fact2, REAL, 1e-3, 1e7),
                KEY(dynamical_scale_choice, WHOLE, -1, 4),
                KEY(scalefact, REAL, 1e-3, 1e3),
                KEY(ickkw, WHOLE, 0, 1),
                KEY(xqcut, REAL, -1e7, 1e7),
                KEY(auto_ptj_mjj, TRUTH, 0, 1),
                KEY(pdfwgt, TRUTH, 0, 1),
                KEY(asrwgtflavor, WHOLE, 0, 5),
                KEY(use_syst, TRUTH, 0, 1)};

// Each list has its names between spaces.
static const char IGNORED[] =
    " run_tag gridpack sde_strategy reweight_pdf highestmult nhel clusinfo ptonium etaonium "
    "dparameter pdgs_for_merging_cut r0gamma xn epsgamma isoem cutuse mxx_only_part_antipart "
    "python_seed job_strategy hard_survey survey_splitting survey_nchannel_per_job "
    "refine_evt_by_job "
    "second_refine_treshold mc_grouped_subproc tmin_for_channel limhel hel_recycling hel_filtering "
    "hel_splitamp hel_zeroamp global_flag aloha_flag matrix_flag vector_size nb_warp "
    "vecsize_memmax "
    "gridrun gseed issgridfile keep_log frame_id me_frame cudacpp_backend floating_type "
    "systematics_program sys_scalefact sys_alpsfact sys_matchscale sys_pdf sys_scalecorrelation ";
// Cuts that Quiver lacks.
static const char MINIMA[] =
    " ptheavy ej eb ea el xptj xptb xpta xptl ptj1min ptj2min ptj3min ptj4min ptl1min ptl2min "
    "ptl3min "
    "ptl4min ht2min ht3min ht4min ptgmin xetamin deltaeta ktdurham ptlund dsqrt_shat xmtcentral ";
static const char MAXIMA[] = " ejmax ebmax eamax elmax ptj1max ptj2max ptj3max ptj4max ptl1max "
                             "ptl2max ptl3max ptl4max ht2max "
                             "ht3max ht4max dsqrt_shatmax ";
static const char EMPTY_LISTS[] = " pt_min_pdg pt_max_pdg e_min_pdg e_max_pdg eta_min_pdg "
                                  "eta_max_pdg mxx_min_pdg bias_parameters "
                                  "bias_module custom_fcts ";

// Keys that are accepted only with their usual value.
static const struct {
  const char *name;
  double usual;
} fixed[] = {
    {"ktscheme", 1},   {"chcluster", 0},       {"alpsfact", 1},    {"polbeam1", 0},
    {"polbeam2", 0},   {"time_of_flight", -1}, {"lhe_version", 3}, {"d", 1},
    {"nb_proton1", 1}, {"nb_proton2", 1},      {"nb_neutron1", 0}, {"nb_neutron2", 0},
    {"mass_ion1", -1}, {"mass_ion2", -1},      {"ievo_eva", 0},    {"small_width_treatment", 1e-6}};

qv_run_card qv_without_run_card(void) {
  return (qv_run_card){.nevents = QV_UNSTATED,
                       .lpp1 = QV_UNSTATED,
                       .lpp2 = QV_UNSTATED,
                       .lhaid = 230000,
                       .scale = 91.188,
                       .dsqrt_q2fact1 = 91.188,
                       .dsqrt_q2fact2 = 91.188,
                       .dynamical_scale_choice = QV_UNSTATED,
                       .scalefact = 1,
                       .auto_ptj_mjj = 1,
                       .pdfwgt = 1,
                       .asrwgtflavor = 5};
}

static bool is_among(const char *list, const char *word) {
  const size_t length = strlen(word);
  for (; list[1]; list = strchr(list + 1, ' '))
    if (strncasecmp(list + 1, word, length) == 0 && list[1 + length] == ' ')
      return length;
  return false;
}

static qv_status read_number(const char *value, key_kind kind, double *number, qv_error *error) {
  const bool is_true = is_among(" t true .true. 1 on ", value);
  if (kind == TRUTH) {
    *number = is_true;
    return is_true || is_among(" f false .false. 0 off ", value)
               ? QV_OK
               : QV_FAIL(error, QV_BAD_INPUT, "'%.40s' is neither true nor false", value);
  }
  if (qv_parse_real(value, number) && isfinite(*number) &&
      (kind == REAL || *number == floor(*number)))
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "'%.40s' is not a %snumber", value,
                 kind == WHOLE ? "whole " : "");
}

static qv_status set_cut(double *cut, bool is_maximum, const char *key, const char *value,
                         qv_error *error) {
  QV_TRY(read_number(value, qv_is_word(key, "cut_decays") ? TRUTH : REAL, cut, error));
  if (qv_is_word(key, "maxjetflavor") && *cut != 4 && *cut != 5)
    return QV_FAIL(error, QV_BAD_INPUT, "only 4 and 5 are supported");
  if (qv_is_word(key, "bwcutoff"))
    return *cut > 0 ? QV_OK : QV_FAIL(error, QV_BAD_INPUT, "it must be positive");
  if (is_maximum && *cut == 0)
    return QV_FAIL(error, QV_BAD_INPUT, "a maximum of 0 leaves no event, and -1 is no cut");
  const bool is_angular = qv_starts_with(key, "eta") || qv_starts_with(key, "dr");
  if (is_maximum && *cut >= (is_angular ? IDLE_DISTANCE : IDLE_ENERGY))
    *cut = -1;
  return QV_OK;
}

// MadGraph's own variations are among those that Quiver writes.
static qv_status check_arguments(const char *value, qv_error *error) {
  for (; *(value += strspn(value, " \t[],'\"-")); value += strcspn(value, " \t'\"]")) {
    char word[64];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(value, " \t'\"]"), value);
    if (!is_among(" mur=0.5,1,2 muf=0.5,1,2 alps=0.5,1,2 pdf=errorset dyn=-1,1,2,3,4 ", word))
      return QV_FAIL(error, QV_BAD_INPUT,
                     "'%s' is not supported: the variations are MadGraph's usual ones", word);
  }
  return QV_OK;
}

static qv_status check_idle(const char *key, const char *value, qv_error *error) {
  double number = 0;
  if (qv_is_word(key, "systematics_arguments"))
    return check_arguments(value, error);
  if (is_among(EMPTY_LISTS, key))
    return !value[strspn(value, "{}[] \t")] || qv_is_word(value, "none")
               ? QV_OK
               : QV_FAIL(error, QV_BAD_INPUT, "this is not supported, so it must be empty");
  for (int k = 0; k < QV_COUNT(fixed); k++) {
    if (!qv_is_word(key, fixed[k].name))
      continue;
    QV_TRY(read_number(value, qv_is_word(key, "chcluster") ? TRUTH : REAL, &number, error));
    return number == fixed[k].usual
               ? QV_OK
               : QV_FAIL(error, QV_BAD_INPUT, "only %g is supported", fixed[k].usual);
  }
  if (!is_among(MINIMA, key) && !is_among(MAXIMA, key))
    return QV_FAIL(error, QV_BAD_INPUT, "there is no such key");
  QV_TRY(read_number(value, REAL, &number, error));
  return (is_among(MINIMA, key) ? number <= 0 : number < 0 || number >= IDLE_ENERGY)
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT, "this cut is not supported, so it must be off");
}

static qv_status set_pdf_label(qv_run_card *card, const char *key, const char *value,
                               qv_error *error) {
  static const char *const labels[] = {"nn23lo1", "lhapdf", "none"};
  int label = 0;
  QV_TRY(qv_read_choice(value, labels, QV_COUNT(labels), &label, error));
  if (qv_is_word(key, "pdlabel2") && strcmp(card->pdlabel, labels[label]) != 0)
    return QV_FAIL(error, QV_BAD_INPUT, "both beams must have the same densities");
  snprintf(card->pdlabel, sizeof card->pdlabel, "%s", labels[label]);
  return QV_OK;
}

static qv_status set_key(qv_run_card *card, const char *key, const char *value, qv_error *error) {
  bool is_maximum = false;
  double *cut = qv_find_cut(&card->cuts, key, &is_maximum);
  if (cut)
    return set_cut(cut, is_maximum, key, value, error);
  if (qv_is_word(key, "event_norm"))
    return qv_read_choice(value, qv_event_norms, QV_COUNT(qv_event_norms), &card->event_norm,
                          error);
  if (is_among(" pdlabel pdlabel1 pdlabel2 ", key))
    return set_pdf_label(card, key, value, error);
  if (is_among(" fixed_fac_scale ebeam lpp ", key)) { // of both beams
    char name[32];
    snprintf(name, sizeof name, "%s1", key);
    QV_TRY(set_key(card, name, value, error));
    name[strlen(key)] = '2';
    return set_key(card, name, value, error);
  }
  if (qv_is_word(key, "lhaid") && qv_is_word(value, "$default_pdf_sets")) {
    card->lhaid = QV_UNSTATED;
    return QV_OK;
  }
  for (int k = 0; k < QV_COUNT(honoured); k++) {
    double *number = (double *)((char *)card + honoured[k].offset);
    if (!qv_is_word(key, honoured[k].name))
      continue;
    QV_TRY(read_number(value, honoured[k].kind, number, error));
    if (number == &card->dynamical_scale_choice && *number == 0)
      return QV_FAIL(error, QV_BAD_INPUT, "a scale of the user's own code is not supported");
    return *number >= honoured[k].least && *number <= honoured[k].most
               ? QV_OK
               : QV_FAIL(error, QV_BAD_INPUT, "only %g to %g is supported", honoured[k].least,
                         honoured[k].most);
  }
  return is_among(IGNORED, key) ? QV_OK : check_idle(key, value, error);
}

// A value may stand in quotes, or as a list of one.
qv_status qv_set_run_key(qv_run_card *card, const char *place, const char *key, const char *value,
                         qv_error *error) {
  char name[64], bare[400];
  qv_error cause;
  if (!qv_trim(key, name, sizeof name) || !qv_trim(value, bare, sizeof bare))
    return QV_FAIL(error, QV_BAD_INPUT, "%s: the key or its value is too long", place);
  char *start = bare;
  for (size_t length = strlen(bare);
       length > 1 && strchr("'\"[", *start) && start[length - 1] == (*start == '[' ? ']' : *start);
       length -= 2)
    start++ [length - 1] = '\0';
  if (qv_starts_with(name, "ebeam") || qv_starts_with(name, "lpp"))
    qv_describe(&card->beams, "%s", place);
  const qv_status status = set_key(card, name, start, &cause);
  return status == QV_OK ? QV_OK : QV_FAIL(error, status, "%s: %s: %s", place, name, cause.message);
}

qv_status qv_apply_setting(qv_run_card *card, const char *text, qv_error *error) {
  char key[64];
  const size_t length = strcspn(text, "=");
  snprintf(key, sizeof key, "%.*s", (int)length, text);
  return text[length]
             ? qv_set_run_key(card, "set", key, text + length + 1, error)
             : QV_FAIL(error, QV_BAD_INPUT, "set: '%.40s' is not of the form KEY=VALUE", text);
}

static qv_status read_keys(qv_text_file *file, qv_run_card *card, qv_error *error) {
  int keys = 0;
  for (;;) {
    QV_TRY(qv_name_line(file, qv_read_line(file, error), error));
    file->text[strcspn(file->text, "!")] = '\0';
    char *key = strrchr(file->text, '=');
    qv_error place;
    qv_describe(&place, "%s, line %" PRIu64, file->name, file->line);
    if (key) {
      *key++ = '\0';
      QV_TRY(qv_set_run_key(card, place.message, key, file->text, error));
      keys++;
    } else if (keys && file->text[strspn(file->text, " \t")]) { // before any key, it is a title
      return QV_FAIL(error, QV_BAD_INPUT, "%s: a line of a run card is VALUE = KEY", place.message);
    }
    if (file->at_end)
      return keys ? QV_OK
                  : QV_FAIL(error, QV_BAD_INPUT, "%s has no line VALUE = KEY, so it is no run card",
                            file->name);
  }
}

qv_status qv_read_run_card(const char *path, qv_run_card *card, qv_error *error) {
  *card = qv_without_run_card();
  card->nevents = 10000;
  card->ebeam1 = card->ebeam2 = 6500;
  card->dynamical_scale_choice = QV_CLUSTERED_SCALE;
  card->use_syst = 1;
  card->event_norm = QV_SUMMED_WEIGHTS;
  QV_COPY_TEXT(card->pdlabel, "nn23lo1");
  QV_TRY(qv_parse_cuts("madgraph,maxjetflavor=4", &card->cuts, error));
  qv_text_file *file = NULL;
  QV_TRY(qv_open_text(path, &file, error));
  const qv_status status = read_keys(file, card, error);
  qv_close_text(file);
  return status;
}
