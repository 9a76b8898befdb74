// Writes gzip: packing_zlib.c, or no_packing.c in a build without zlib. A file is one gzip member
// of parcels that are packed apart, so that threads and ranks can share the work.
#ifndef QV_EVENTS_PACKING_H
#define QV_EVENTS_PACKING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Some text as it stands in a file, packed or not.
typedef struct {
  uint64_t bytes, text_bytes, checksum;
  char data[]; // with zeros up to a multiple of 8 bytes
} qv_parcel;

static inline size_t qv_parcel_size(size_t bytes) {
  return sizeof(qv_parcel) + (bytes + 7) / 8 * 8;
}

typedef struct qv_packer qv_packer;

// On failure, each gives NULL or false, and errno has the cause.
typedef struct {
  // Gives a stream that packs its text into `file`, which stays the caller's. The packer lasts
  // until that stream is closed.
  FILE *(*open)(FILE *file, qv_packer **packer);
  qv_parcel *(*pack)(const char *text, size_t bytes); // the caller frees it
  bool (*add)(qv_packer *packer, const qv_parcel *parcel);
} qv_packing;

extern const qv_packing *const qv_gzip; // NULL without zlib

#endif
