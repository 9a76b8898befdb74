// Cuts as text, with the names of MadGraph's run card.
#ifndef QV_CARDS_CUTS_TEXT_H
#define QV_CARDS_CUTS_TEXT_H

#include "sampling/cuts.h"

// Reads "ptj=20,etaj=5,drjj=0.4", or "none". Commas, semicolons or spaces stand between the cuts.
// "madgraph" stands for its defaults, which other cuts may change. As in MadGraph, a negative etaj
// or etal is no cut.
qv_status qv_parse_cuts(const char *text, qv_cuts *cuts, qv_error *error);

bool qv_has_cuts(qv_cuts cuts);

enum { QV_CUTS_TEXT = 256 };

// The text that qv_parse_cuts reads.
void qv_format_cuts(qv_cuts cuts, char text[QV_CUTS_TEXT]);

#endif
