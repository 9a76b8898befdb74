// Wall-clock time.
#ifndef QV_TIMING_CLOCK_H
#define QV_TIMING_CLOCK_H

// Seconds since an arbitrary moment. It never runs backwards.
double qv_now(void);

#endif
