#include "timing/profile.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

int qv_add_region(qv_profile *profile, int parent, const char *name, uint64_t calls,
                  double seconds) {
  if (!calls || (parent == QV_NO_REGION && profile->count) || profile->count == QV_MOST_REGIONS)
    return QV_NO_REGION;
  const int region = profile->count++;
  snprintf(profile->regions[region].name, sizeof profile->regions[region].name, "%s", name);
  profile->regions[region].parent = parent;
  profile->regions[region].calls = calls;
  profile->regions[region].seconds = seconds;
  return region;
}

double qv_own_seconds(const qv_profile *profile, int region) {
  double seconds = profile->regions[region].seconds;
  for (int child = region + 1; child < profile->count; child++)
    if (profile->regions[child].parent == region)
      seconds -= profile->regions[child].seconds;
  return fmax(seconds, 0);
}

double qv_region_seconds(const qv_profile *profile, const char *name) {
  for (int region = 0; region < profile->count; region++)
    if (strcmp(profile->regions[region].name, name) == 0)
      return profile->regions[region].seconds;
  return 0;
}

static void write_path(const qv_profile *profile, int region, const char *separator, FILE *out) {
  const int parent = profile->regions[region].parent;
  if (parent != QV_NO_REGION) {
    write_path(profile, parent, separator, out);
    fputs(separator, out);
  }
  fputs(profile->regions[region].name, out);
}

// Times are whole microseconds, since Hatchet takes no others for the root.
static void write_tau_numbers(const qv_profile *profile, int region, const char *group, FILE *out) {
  uint64_t child_calls = 0;
  for (int child = region + 1; child < profile->count; child++)
    if (profile->regions[child].parent == region)
      child_calls += profile->regions[child].calls;
  fprintf(out, " %" PRIu64 " %" PRIu64 " %.0f %.0f 0 GROUP=\"%s\"\n",
          profile->regions[region].calls, child_calls, 1e6 * qv_own_seconds(profile, region),
          1e6 * profile->regions[region].seconds, group);
}

// Each region has a flat row and, below the root, a row for its call path.
void qv_write_tau(const qv_profile *profile, FILE *out) {
  fprintf(
      out,
      "%d templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls # "
      "<metadata><attribute><name>Metric Name</name><value>TIME</value></attribute></metadata>\n",
      2 * profile->count - 1);
  for (int region = 0; region < profile->count; region++) {
    fprintf(out, "\"%s\"", profile->regions[region].name);
    write_tau_numbers(profile, region, region ? "TAU_USER" : "TAU_DEFAULT", out);
  }
  for (int region = 1; region < profile->count; region++) {
    fputc('"', out);
    write_path(profile, region, " => ", out);
    fputc('"', out);
    write_tau_numbers(profile, region, "TAU_CALLPATH", out);
  }
  fputs("0 aggregates\n", out);
}

void qv_write_folded(const qv_profile *profile, FILE *out) {
  for (int region = 0; region < profile->count; region++) {
    fprintf(out, "rank_%d;thread_%d;", profile->rank, profile->thread);
    write_path(profile, region, ";", out);
    fprintf(out, " %.0f\n", 1e6 * qv_own_seconds(profile, region));
  }
}
