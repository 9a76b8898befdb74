// Which process a Les Houches event is, going by its particles and the resonances that it lists.
#ifndef QV_EVENTS_EVENT_PROCESS_H
#define QV_EVENTS_EVENT_PROCESS_H

#include "events/event_file.h"

// Spells the event as a decay chain, whatever the order of its particles: "u u~ > z, z > d d~".
qv_status qv_name_event(const qv_file_event *event, char name[QV_SPELLING_SIZE], qv_error *error);

// An event that is too large for one production is that chain. Any other has all diagrams of the
// lowest order that can make its resonances.
qv_status qv_process_of_event(const qv_file_event *event, const qv_parameters *parameters,
                              qv_process *process, qv_error *error);

// Puts the momenta in the order of the process, or returns false if the event is not that process.
// Where it matters which of two identical particles a decay made, the resonances must say so.
bool qv_order_event(const qv_process *process, qv_file_event *event);

#endif
