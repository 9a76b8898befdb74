// MadGraph's run card. Each key is honoured, ignored because it has no meaning here, or refused.
// docs/cards.md lists them.
#ifndef QV_CARDS_RUN_CARD_H
#define QV_CARDS_RUN_CARD_H

#include "sampling/cuts.h"
#include "sampling/scales/scales.h"

typedef enum { QV_AVERAGE_WEIGHTS, QV_SUMMED_WEIGHTS, QV_UNIT_WEIGHTS } qv_event_norm;
extern const char *const qv_event_norms[3];

enum { QV_UNSTATED = -9 }; // a number that depends on the rest of the job

// By the names of the keys. A truth is 0 or 1.
typedef struct {
  double nevents, iseed, lpp1, lpp2, ebeam1, ebeam2;
  double lhaid; // QV_UNSTATED for CMS's default
  double fixed_ren_scale, fixed_fac_scale1, fixed_fac_scale2, scale, dsqrt_q2fact1, dsqrt_q2fact2;
  double dynamical_scale_choice, scalefact;
  double ickkw, xqcut, auto_ptj_mjj, pdfwgt, asrwgtflavor, use_syst;
  char pdlabel[16]; // empty without a card
  int event_norm;
  qv_cuts cuts;   // as they were typed, so some may be negative
  qv_error beams; // where a key of the beams was last set
} qv_run_card;

// What holds without a card: no cuts, and weights whose mean is the cross section.
qv_run_card qv_without_run_card(void);

// Starts from MadGraph's defaults.
qv_status qv_read_run_card(const char *path, qv_run_card *card, qv_error *error);

// `place` says where the key stands, and starts the message of a failure.
qv_status qv_set_run_key(qv_run_card *card, const char *place, const char *key, const char *value,
                         qv_error *error);

// The same for the text KEY=VALUE.
qv_status qv_apply_setting(qv_run_card *card, const char *text, qv_error *error);

#endif
