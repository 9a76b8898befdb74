#include "core/planner/arena.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 18, FIRST_MEMO_BITS = 12 };

struct qv_arena_block {
  struct qv_arena_block *next;
  max_align_t data[];
};

void *qv_allocate(qv_arena *arena, size_t count, size_t size) {
  const size_t alignment = _Alignof(max_align_t);
  const size_t bytes = (count * size / alignment + 1) * alignment;
  if (bytes > arena->free_bytes) {
    const size_t block_bytes = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
    struct qv_arena_block *block = calloc(1, sizeof *block + block_bytes);
    if (!block)
      longjmp(arena->out_of_memory, 1);
    block->next = arena->blocks;
    arena->blocks = block;
    arena->free = (char *)block->data;
    arena->free_bytes = block_bytes;
  }
  void *memory = arena->free;
  arena->free += bytes;
  arena->free_bytes -= bytes;
  return memory;
}

void qv_arena_release(qv_arena *arena) {
  while (arena->blocks) {
    struct qv_arena_block *next = arena->blocks->next;
    free(arena->blocks);
    arena->blocks = next;
  }
}

void *qv_keep(const void *data, size_t count, size_t size) {
  void *copy = malloc(count * size + 1);
  return copy && count ? memcpy(copy, data, count * size) : copy;
}

void qv_reserve(qv_arena *arena, qv_list *list, size_t count, size_t size) {
  if (list->data && list->count + count <= list->capacity)
    return;
  list->capacity = 2 * list->count + count + 8;
  void *grown = qv_allocate(arena, list->capacity, size);
  if (list->data)
    memcpy(grown, list->data, list->count * size);
  list->data = grown;
}

void *qv_extend(qv_arena *arena, qv_list *list, size_t count, size_t size) {
  qv_reserve(arena, list, count, size);
  list->count += count;
  return (char *)list->data + (list->count - count) * size;
}

void qv_append(qv_arena *arena, qv_list *list, const void *element, size_t size) {
  memcpy(qv_extend(arena, list, 1, size), element, size);
}

static qv_memo **bucket_of(const qv_arena *arena, qv_key key) {
  uint64_t hash = 0;
  for (int k = 0; k < 3; k++)
    hash = (hash ^ hash >> 29 ^ key.word[k]) * 0x9E3779B97F4A7C15U;
  return &arena->memo[hash >> (64 - arena->memo_bits)];
}

static void grow_memo(qv_arena *arena) {
  qv_memo **old = arena->memo;
  const size_t old_size = old ? (size_t)1 << arena->memo_bits : 0;
  arena->memo_bits = old ? arena->memo_bits + 2 : FIRST_MEMO_BITS;
  arena->memo = qv_allocate(arena, (size_t)1 << arena->memo_bits, sizeof(qv_memo *));
  for (size_t k = 0; k < old_size; k++) {
    for (qv_memo *entry = old[k], *next = NULL; entry; entry = next) {
      qv_memo **bucket = bucket_of(arena, entry->key);
      next = entry->next;
      entry->next = *bucket;
      *bucket = entry;
    }
  }
}

qv_memo *qv_recall(qv_arena *arena, qv_key key) {
  if (!arena->memo || arena->memo_count >> arena->memo_bits)
    grow_memo(arena);
  qv_memo **link = bucket_of(arena, key);
  while (*link && memcmp(&(*link)->key, &key, sizeof key) != 0)
    link = &(*link)->next;
  if (!*link) {
    *link = qv_allocate(arena, 1, sizeof(qv_memo));
    (*link)->key = key;
    arena->memo_count++;
  }
  return *link;
}

const void *qv_remember(qv_memo *memo, const void *value) {
  memo->known = true;
  memo->value = value;
  return value;
}
