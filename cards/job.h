// A job as plain data: what keys and cards have said about the physics and the backend. The public
// functions that fill it are in generator/job.c.
#ifndef QV_CARDS_JOB_H
#define QV_CARDS_JOB_H

#include "backends/backend.h"
#include "cards/card.h"
#include "cards/run_card.h"
#include "quiver/generator.h"

#include <limits.h>

enum { QV_DEFAULT_ENERGY = 1500, QV_LONGEST_VALUE = QV_SPELLING_SIZE - 1, QV_MOST_PROCESSES = 128 };

enum {
  QV_PROCESS_CARD,
  QV_RUN_CARD,
  QV_MADSPIN_CARD,
  QV_CUSTOMISATION,
  QV_PARAMETER_CARD,
  QV_CARD_KINDS
};
enum { QV_MOST_SETTINGS = 256, QV_MOST_DECAYS = 32 };

typedef struct {
  char text[QV_LONGEST_VALUE + 1];
  char place[256]; // in a card, or empty
} qv_job_line;

// It points into itself, so a copy must not outlive it.
struct qv_job {
  char process[QV_LONGEST_VALUE + 1], pdf[QV_LONGEST_VALUE + 1]; // as typed; no PDF if empty
  int added_count;
  char added[QV_MOST_PROCESSES - 1][QV_LONGEST_VALUE + 1]; // further processes of a sample
  double energy;
  qv_cuts cuts;
  double alpha_s;   // 0 for the card's, or the PDF's
  double scale;     // in GeV, or 0 for that choice
  int scale_choice; // 0 unless a scale is given
  bool process_given, energy_given, model_given, layout_given;

  int model;                // its place in qv_model_names
  char card_path[PATH_MAX]; // empty without a card
  qv_card card;
  bool card_is_header; // of an event file, and not asked for: the model fills its gaps

  // For a generator. An empty text is none.
  char folder[PATH_MAX], card_paths[QV_CARD_KINDS][PATH_MAX];
  char cuts_text[QV_LONGEST_VALUE + 1];
  int setting_count;
  char run_settings[QV_MOST_SETTINGS][QV_LONGEST_VALUE + 1]; // KEY=VALUE
  char pdf_weights[PATH_MAX];                                // sets between commas
  int weight_labels;                                         // QV_CMS_LABELS or QV_ATLAS_LABELS

  // What qv_settle_job adds.
  int line_count, decay_count;
  qv_job_line lines[QV_MOST_PROCESSES], decays[QV_MOST_DECAYS];
  qv_run_card run;
  bool pdf_is_cards; // and so unused if the beams are no partons
  qv_parameter_set changed;
  double changes[QV_PARAMETER_COUNT];
  qv_error warnings; // of what is asked for in vain

  qv_settings settings;
  char isa[QV_LONGEST_VALUE + 1];
  const qv_backend *backend; // the one that the settings name, built or not
};

enum { QV_CMS_LABELS, QV_ATLAS_LABELS };

// By the choice plus one.
extern const char *const qv_scale_names[6];

void qv_init_job(qv_job *job);

// A failure leaves the job as it was, and its message starts with the key.
qv_status qv_apply_key(qv_job *job, const char *key, const char *value, qv_error *error);

// Takes a parameter's block, number and value, or its name and value. Gives QV_STOPPED if there is
// no such parameter.
qv_status qv_change_parameter(qv_job *job, const char *const *words, qv_error *error);

// The same for the text NAME=VALUE.
qv_status qv_apply_parameter_setting(qv_job *job, const char *text, qv_error *error);

// The parameters with which to make a process. The card may yet prove to lack what that needs.
qv_parameters qv_job_preview(const qv_job *job);

// The parameters of any process. `running` says that alpha_s comes from a PDF, and not the card.
qv_status qv_job_parameters(const qv_job *job, const qv_process *process, bool running,
                            qv_parameters *parameters, qv_error *error);

// Tells which values of the card a process uses, other than the `told` ones, and warns once of
// what the card states in vain.
typedef struct {
  void (*notice)(void *context, const char *message);
  void *context;
  qv_parameter_set told;
} qv_card_listener;

void qv_tell_card(const qv_job *job, const qv_process *process, bool running,
                  qv_card_listener *listener);

#endif
