// Cuts as text, with the names of MadGraph's run card.
#ifndef QV_CARDS_CUTS_TEXT_H
#define QV_CARDS_CUTS_TEXT_H

#include "sampling/cuts.h"

// Reads "ptj=20,etaj=5,drjj=0.4", or "none". Commas, semicolons or spaces stand between the cuts.
// "madgraph" stands for its defaults, which other cuts may change. As in MadGraph, a negative
// maximum is no cut.
qv_status qv_parse_cuts(const char *text, qv_cuts *cuts, qv_error *error);

// The steps of that: the first leaves the cuts that `text` does not name. The second takes what is
// negative for no cut, and refuses an empty window.
qv_status qv_change_cuts(const char *text, qv_cuts *cuts, qv_error *error);
qv_status qv_finish_cuts(qv_cuts *cuts, qv_error *error);

// The number of that name, or NULL.
double *qv_find_cut(qv_cuts *cuts, const char *name, bool *is_maximum);

bool qv_has_cuts(qv_cuts cuts);

// Clears MadGraph's defaults for photons and for decays if none of the processes has them. The text
// of the cuts, by which files know their job, then names only those that can matter.
void qv_drop_idle_defaults(qv_cuts *cuts, const qv_process *processes, int count);

// What bwcutoff is where a decay chain is generated without it.
#define QV_USUAL_WIDTHS 15

enum { QV_CUTS_TEXT = 2200 };

// The text that qv_parse_cuts reads.
void qv_format_cuts(qv_cuts cuts, char text[QV_CUTS_TEXT]);

#endif
