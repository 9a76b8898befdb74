#include "tests/support/lhe.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE = 4096 };

static void expect_line(FILE *stream, const char *text) {
  char line[LINE];
  if (!fgets(line, LINE, stream) || strcmp(line, text) != 0)
    cr_assert_fail("expected %s", text);
}

static void read_numbers(FILE *stream, int count, double *numbers) {
  char line[LINE], *at = fgets(line, LINE, stream);
  if (!at)
    abort();
  for (int k = 0; k < count; k++) {
    char *start = at;
    numbers[k] = strtod(start, &at);
    if (at == start || !isfinite(numbers[k]))
      cr_assert_fail("%s", line);
  }
  if (*at != '\n')
    cr_assert_fail("%s", line);
}

lhe_file open_lhe(const char *path) {
  FILE *stream = fopen(path, "r");
  cr_assert(stream != NULL);
  expect_line(stream, "<LesHouchesEvents version=\"3.0\">\n");
  for (char line[LINE] = ""; strcmp(line, "<init>\n") != 0;)
    cr_assert(fgets(line, LINE, stream) != NULL);
  double x[10], y[4];
  read_numbers(stream, 10, x);
  lhe_file file = {.stream = stream,
                   .beams = {(int)x[0], (int)x[1]},
                   .strategy = (int)x[8],
                   .energies = {x[2], x[3]},
                   .process_count = (int)fmin(x[9], 8)};
  for (int k = 0; k < file.process_count; k++) {
    read_numbers(stream, 4, y);
    file.sigma += file.processes[k].sigma = y[0];
    file.error = hypot(file.error, y[1]);
    file.greatest_weight = fmax(file.greatest_weight, y[2]);
    file.processes[k].number = (int)y[3];
  }
  expect_line(stream, "</init>\n");
  return file;
}

static bool has_its_helicity(const lhe_particle *q) {
  if (q->helicity == 9 && q->mothers[0] > 2) // as MadSpin's decays may have it
    return true;
  if (q->status == 2 || q->id == 25)
    return q->helicity == (q->status == 2 ? 9 : 0);
  return fabs(q->helicity) == 1 || (q->helicity == 0 && (q->id == 23 || abs(q->id) == 24));
}

// Of the daughters of a resonance, or for 1 of the beams. They stand behind their mother.
static bool conserves(const lhe_file *file, int mother) {
  double total[4] = {0};
  int flow[32] = {0}, uses[32] = {0};
  const double scale = file->particles[0].p[0] + file->particles[1].p[0];
  bool sound = true;
  for (int row = 1; row <= file->count; row++) {
    const lhe_particle *q = file->particles + row - 1;
    const int sign = q->mothers[0] == mother ? 1 : -(mother == 1 ? q->status < 0 : row == mother);
    sound &= q->mothers[0] < row && q->mothers[1] == (q->mothers[0] == 1 ? 2 : q->mothers[0]);
    for (int mu = 0; mu < 4; mu++)
      total[mu] += sign * q->p[mu];
    for (int side = 0; sign && side < 2; side++) {
      flow[q->tags[side] ? (q->tags[side] - 500) & 31 : 0] += sign * (1 - 2 * side);
      uses[q->tags[side] ? (q->tags[side] - 500) & 31 : 0]++;
    }
  }
  for (int k = 1; k < 32; k++)
    sound &= flow[k] == 0 && (uses[k] == 0 || uses[k] == 2) && fabs(total[k % 4]) < 1e-11 * scale;
  return sound;
}

static bool is_sound(const lhe_file *file) {
  const double scale = file->particles[0].p[0] + file->particles[1].p[0];
  bool sound = conserves(file, 1);
  for (const lhe_particle *q = file->particles; q < file->particles + file->count; q++) {
    const double *p = q->p;
    sound &= fabs(p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3] - q->mass * q->mass) <
             1e-12 * scale * scale;
    for (int side = 0; side < 2; side++) {
      const int tag = q->tags[side] ? q->tags[side] - 500 : 0;
      sound &= tag >= 0 && tag < 32 &&
               !!tag == (q->id == 21 || (abs(q->id) <= 6 && (q->id < 0) == side));
    }
    sound &= (q->tags[0] != q->tags[1] || !q->tags[0]) && has_its_helicity(q) &&
             (q->status != 2 || conserves(file, (int)(q - file->particles) + 1));
  }
  return sound;
}

// Up to the end of the event.
static void read_extras(lhe_file *file) {
  char line[LINE] = "", *at = NULL;
  while (fgets(line, LINE, file->stream) && strcmp(line, "</event>\n") != 0) {
    const bool is_weight = strncmp(line, "<wgt id=", strlen("<wgt id=")) == 0;
    if (!is_weight && !strstr(line, "rwgt>") && !strstr(line, "<scales pt_clust_"))
      cr_assert_fail("%s", line);
    if (is_weight) {
      const long k = strtol(line + strlen("<wgt id=\""), &at, 10) - 1001;
      file->weights[k % MOST_WEIGHTS] = strtod(at + 2, NULL);
    }
    for (at = line; (at = strstr(at, "pt_clust_"));) {
      const long row = strtol(at + strlen("pt_clust_"), &at, 10) - 1;
      file->cluster_scales[row % MOST_PARTICLES] = strtod(at + 2, NULL);
    }
  }
}

// Criterion's assertions that pass take time too, so there are few for an event.
bool next_event(lhe_file *file) {
  char line[LINE] = "";
  if (!fgets(line, LINE, file->stream) || strcmp(line, "<event>\n") != 0) {
    cr_assert(strcmp(line, "</LesHouchesEvents>\n") == 0 && fgetc(file->stream) == EOF);
    fclose(file->stream);
    return false;
  }
  double x[13];
  read_numbers(file->stream, 6, x);
  file->count = (int)fmin(x[0], MOST_PARTICLES);
  file->process = (int)x[1];
  file->weight = x[2];
  file->scale = x[3];
  file->alpha_s = x[5];
  for (int k = 0; k < file->count; k++) {
    read_numbers(file->stream, 13, x);
    file->particles[k] = (lhe_particle){(int)x[0],
                                        (int)x[1],
                                        {(int)x[2], (int)x[3]},
                                        {(int)x[4], (int)x[5]},
                                        {x[9], x[6], x[7], x[8]},
                                        x[10],
                                        x[12]};
  }
  read_extras(file);
  if (!is_sound(file))
    cr_assert_fail("a faulty event ends at byte %ld", ftell(file->stream));
  return true;
}

double pt_of(const lhe_particle *particle) {
  return hypot(particle->p[1], particle->p[2]);
}

double eta_of(const lhe_particle *particle) {
  return asinh(particle->p[3] / pt_of(particle));
}

double mass_of(const lhe_particle *a, const lhe_particle *b) {
  double square = 0;
  for (int mu = 0; mu < 4; mu++)
    square += (mu ? -1 : 1) * pow(a->p[mu] + b->p[mu], 2);
  return sqrt(square);
}

double distance_of(const lhe_particle *a, const lhe_particle *b) {
  return hypot(eta_of(a) - eta_of(b),
               remainder(atan2(a->p[2], a->p[1]) - atan2(b->p[2], b->p[1]), 2 * M_PI));
}
