// The nested regions of one thread, and their files.
#ifndef QV_TIMING_PROFILE_H
#define QV_TIMING_PROFILE_H

#include <stdint.h>
#include <stdio.h>

enum { QV_MOST_REGIONS = 40, QV_NO_REGION = -1 };

// Plain data, so that it can be sent between ranks. Region 0 is the root, and a parent comes before
// its children. Names are unique, and have no quotes, semicolons or "=>".
typedef struct {
  int rank, thread, count;
  struct {
    char name[32];
    int parent;
    uint64_t calls;
    double seconds; // with its children's
  } regions[QV_MOST_REGIONS];
} qv_profile;

// Returns the new region. One that was never called is left out, and so are its children.
int qv_add_region(qv_profile *profile, int parent, const char *name, uint64_t calls,
                  double seconds);

// The time of a region without its children's.
double qv_own_seconds(const qv_profile *profile, int region);

// The seconds of the region with this name, or 0.
double qv_region_seconds(const qv_profile *profile, const char *name);

// The text of TAU's file profile.RANK.0.THREAD.
void qv_write_tau(const qv_profile *profile, FILE *out);

// Lines of "rank;thread;region;... microseconds", from which flame graphs are drawn.
void qv_write_folded(const qv_profile *profile, FILE *out);

#endif
