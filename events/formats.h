// What the readers of the formats share.
#ifndef QV_EVENTS_FORMATS_H
#define QV_EVENTS_FORMATS_H

#include "events/event_file.h"

// Moves on to the next line that has words, or to the end.
qv_status qv_next_words(qv_event_file *file, qv_error *error);

// Of the current line. Columns count from 0.
qv_status qv_read_column(const qv_event_file *file, int column, double *value, qv_error *error);
qv_status qv_read_momenta(const qv_event_file *file, int column, int first, int count,
                          qv_file_event *event, qv_error *error);
qv_status qv_read_reference(const qv_event_file *file, int column, qv_file_event *event,
                            qv_error *error);

// Whether the line is a particle's number, its four-momentum and perhaps its mass.
bool qv_is_particle_row(const qv_words *words);

// Keeps the value of a line such as "mdl_MT = 173" in the file's card.
void qv_note_parameter(qv_event_file *file);

// Reads on to the first event, and keeps the card on the way.
qv_status qv_read_lhe_header(qv_event_file *file, qv_error *error);

// Each starts at the current line. Those of an event on one line, or on a known number of lines,
// stop at its last. A printout's reader stops at the next event.
qv_status qv_read_columns(qv_event_file *file, qv_file_event *event, qv_error *error);
qv_status qv_read_ps_input(qv_event_file *file, qv_file_event *event, qv_error *error);
qv_status qv_read_printout(qv_event_file *file, qv_file_event *event, qv_error *error);
qv_status qv_read_lhe_event(qv_event_file *file, qv_file_event *event, qv_error *error);

#endif
