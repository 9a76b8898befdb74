// RFC 1952 has the head and the tail. A parcel is deflate blocks that end on a byte boundary.
#include "events/packing.h"

#include <stdlib.h>
#include <zlib.h>

enum { BUFFER = 1 << 18, FLUSH_BYTES = 16, RAW_DEFLATE = -15, MEMORY_LEVEL = 8 };

struct qv_packer {
  FILE *file;
  uint64_t text_bytes, checksum;
  char buffer[BUFFER];
};

// Events are mostly digits, in which a longer search for matches finds little.
static qv_parcel *pack(const char *text, size_t bytes) {
  z_stream z = {.next_in = (Bytef *)text, .avail_in = (uInt)bytes};
  if (deflateInit2(&z, Z_BEST_SPEED, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
    return NULL;
  z.avail_out = (uInt)deflateBound(&z, bytes) + FLUSH_BYTES;
  qv_parcel *parcel = calloc(1, qv_parcel_size(z.avail_out));
  if (parcel) {
    z.next_out = (Bytef *)parcel->data;
    deflate(&z, Z_SYNC_FLUSH);
    *parcel = (qv_parcel){z.total_out, bytes, crc32_z(0, (const Bytef *)text, bytes)};
  }
  deflateEnd(&z);
  return parcel;
}

static bool add(qv_packer *packer, const qv_parcel *parcel) {
  packer->checksum = crc32_combine(packer->checksum, parcel->checksum, (z_off_t)parcel->text_bytes);
  packer->text_bytes += parcel->text_bytes;
  return fwrite(parcel->data, 1, parcel->bytes, packer->file) == parcel->bytes;
}

static bool add_text(qv_packer *packer, const char *text, size_t bytes) {
  qv_parcel *parcel = pack(text, bytes);
  const bool added = parcel && add(packer, parcel);
  free(parcel);
  return added;
}

static int close_packed(void *cookie) {
  qv_packer *packer = cookie;
  unsigned char tail[10] = {3, 0}; // an empty last block
  for (int k = 0; k < 4; k++) {
    tail[2 + k] = (unsigned char)(packer->checksum >> 8 * k);
    tail[6 + k] = (unsigned char)(packer->text_bytes >> 8 * k);
  }
  const bool written = fwrite(tail, sizeof tail, 1, packer->file) == 1 && !fflush(packer->file);
  free(packer);
  return written ? 0 : EOF;
}

#ifdef __APPLE__
static int write_packed(void *packer, const char *text, int bytes) {
  return add_text(packer, text, (size_t)bytes) ? bytes : -1;
}
#define OPEN_STREAM(packer) funopen(packer, NULL, write_packed, NULL, close_packed)
#else
static ssize_t write_packed(void *packer, const char *text, size_t bytes) {
  return add_text(packer, text, bytes) ? (ssize_t)bytes : 0;
}
#define OPEN_STREAM(packer)                                                                        \
  fopencookie(packer, "w", (cookie_io_functions_t){.write = write_packed, .close = close_packed})
#endif

static FILE *open_packing(FILE *file, qv_packer **packer) {
  static const unsigned char head[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 4, 3};
  qv_packer *p = *packer = calloc(1, sizeof *p);
  FILE *stream = p && fwrite(head, sizeof head, 1, file) == 1 ? OPEN_STREAM(p) : NULL;
  if (!stream) {
    free(p);
    return NULL;
  }
  p->file = file;
  setvbuf(stream, p->buffer, _IOFBF, sizeof p->buffer);
  return stream;
}

const qv_packing *const qv_gzip = &(const qv_packing){open_packing, pack, add};
