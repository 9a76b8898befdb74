// Reads the events of --momenta and --validate, in whichever format they are. docs/formats.md
// describes them.
#ifndef QV_EVENTS_EVENT_FILE_H
#define QV_EVENTS_EVENT_FILE_H

#include "cards/card.h"
#include "core/text/text_file.h"

typedef enum {
  QV_UNKNOWN_FORMAT,
  QV_COLUMNS,  // Quiver's: an event on each line
  QV_PS_INPUT, // a particle on each line
  QV_PRINTOUT, // of check_sa
  QV_TEST_DUMP,
  QV_LHE
} qv_event_format;

typedef struct {
  qv_text_file *text;
  qv_process process;
  const qv_parameters *parameters; // for the process of a comment; NULL if it does not count
  qv_error refusal;                // why such a process was not taken, if so
  bool wants_reference;
  qv_event_format format;
  qv_words words; // of the current line; none at the end
  bool has_commas;

  int columns;           // of the first event; 0 before it
  uint64_t first_line;   // of the first event
  bool has_title;        // whether any text was skipped above it
  bool unclosed;         // whether an LHE file's closing tag is still to come
  qv_card card;          // the parameters that the file states for the last event
  qv_card noted;         // those of a printout so far, which is read ahead
  qv_card_reader header; // of an LHE file
} qv_event_file;

typedef struct {
  uint64_t line; // where it starts; 0 at the end of the file
  int leg_count;
  int ids[QV_MAX_LEGS]; // in an LHE file only, whose order is its own but for the incoming two
  int resonance_count;  // likewise
  struct {
    int id;
    qv_legs legs;            // those that it ends in: at least two
  } resonances[QV_MAX_LEGS]; // each before those that it decays to
  int foreign_id;            // of a resonance that the model lacks, or 0
  double momenta[4 * QV_MAX_LEGS];
  bool has_alpha_s;
  double alpha_s, reference;
  unsigned char digits[4 * QV_MAX_LEGS], reference_digits; // significant ones, as written
} qv_file_event;

// "-" is standard input. `path` must outlive the file. With `parameters`, a comment "# process: P"
// above the first event replaces `process`. An LHE file's header is read at once. Close the file
// even on failure.
qv_status qv_open_events(const char *path, const qv_process *process,
                         const qv_parameters *parameters, bool wants_reference, qv_event_file *file,
                         qv_error *error);
void qv_close_events(qv_event_file *file);

// Reads the next event. A failure names the file and the line.
qv_status qv_read_event(qv_event_file *file, qv_file_event *event, qv_error *error);

#endif
