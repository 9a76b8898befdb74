// Ctrl-C and SIGTERM end a run at its next round, so that its results so far can be reported.
#ifndef QV_APPS_CLI_SIGNALS_H
#define QV_APPS_CLI_SIGNALS_H

void qv_catch_stop_signals(void);

// The signal caught, or 0.
int qv_stop_signal(void);

#endif
