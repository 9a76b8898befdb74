// The planner's memory: many small objects that all die together.
#ifndef QV_CORE_PLANNER_ARENA_H
#define QV_CORE_PLANNER_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  struct qv_arena_block *blocks;
  char *free;
  size_t free_bytes;
  struct qv_memo **memo; // 2^memo_bits chains
  size_t memo_count;
  int memo_bits;
  jmp_buf out_of_memory; // the owner sets this; allocation jumps to it rather than return NULL
} qv_arena;

// Zeroed memory for `count` objects.
void *qv_allocate(qv_arena *arena, size_t count, size_t size);
void qv_arena_release(qv_arena *arena);

// A copy on the heap, which outlives the arena; NULL if there is no memory.
void *qv_keep(const void *data, size_t count, size_t size);

// A growing array. Zero is empty. Growth moves the elements.
typedef struct {
  void *data;
  size_t count, capacity;
} qv_list;

// Makes room for `count` more elements.
void qv_reserve(qv_arena *arena, qv_list *list, size_t count, size_t size);

// Adds `count` elements, and returns them to be filled.
void *qv_extend(qv_arena *arena, qv_list *list, size_t count, size_t size);

void qv_append(qv_arena *arena, qv_list *list, const void *element, size_t size);

typedef struct {
  uint64_t word[3];
} qv_key;

typedef struct qv_memo {
  qv_key key;
  struct qv_memo *next;
  bool known;
  const void *value;
} qv_memo;

// The entry for a key; `known` is false in a new one. Entries never move.
qv_memo *qv_recall(qv_arena *arena, qv_key key);

// Fills an entry, and returns the value.
const void *qv_remember(qv_memo *memo, const void *value);

#endif
