// A strict reader of the files of `generate`, which shares nothing with the product's.
#ifndef QV_TESTS_SUPPORT_LHE_H
#define QV_TESTS_SUPPORT_LHE_H

#include <stdbool.h>
#include <stdio.h>

enum { MOST_PARTICLES = 32, MOST_WEIGHTS = 64 };

typedef struct {
  int id, status, mothers[2], tags[2];
  double p[4], mass, helicity; // the energy is first
} lhe_particle;

typedef struct {
  FILE *stream;
  int beams[2], strategy;
  double energies[2], sigma, error, greatest_weight; // of all processes
  int process_count;
  struct {
    int number;
    double sigma;
  } processes[8];

  int count, process; // of the last event
  double weight, scale, alpha_s;
  lhe_particle particles[MOST_PARTICLES];
  double cluster_scales[MOST_PARTICLES], weights[MOST_WEIGHTS]; // by row, and by variation
} lhe_file;

lhe_file open_lhe(const char *path);

// Asserts that the event and each resonance conserve momentum and colour, on shell. At the closing
// tag it closes the file, and returns false.
bool next_event(lhe_file *file);

double pt_of(const lhe_particle *particle);
double eta_of(const lhe_particle *particle);
double mass_of(const lhe_particle *a, const lhe_particle *b);
double distance_of(const lhe_particle *a, const lhe_particle *b);

#endif
