#include "arena.h"

#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// A block is of one of these classes: small ones by steps, then by powers of two.
enum { STEP = 16, SMALL_CLASSES = 32, CLASSES = 64, CHUNK_SIZE = 1 << 20 };

typedef union Block {
  uint64_t class;     // while it is in use
  union Block *next;  // while it is free
} Block;

typedef struct Chunk {
  struct Chunk *next;
  size_t size;
  char bytes[];
} Chunk;

struct Arena {
  Chunk *used, *spare;
  char *at, *end;
  // Without reuse, the recovery from errors in a long text would take memory without bound.
  Block *free[CLASSES];
  size_t size;
  size_t full;  // tree-sitter gives up once this is set
};

// A call from Go stays on its thread, and sets this only while it lasts.
static _Thread_local Arena *current;

static void *surely(void *memory) {
  if (!memory) abort();
  return memory;
}

static size_t size_of(unsigned class) {
  return class < SMALL_CLASSES ? (class + 1) * STEP : (size_t)SMALL_CLASSES * STEP << (class - SMALL_CLASSES + 1);
}

static unsigned class_of(size_t size) {
  if (size <= SMALL_CLASSES * STEP) return (size - 1) / STEP;
  unsigned class = SMALL_CLASSES;
  while (size_of(class) < size) class++;
  return class;
}

static void add_chunk(Arena *arena, size_t size) {
  Chunk *chunk = arena->spare;
  if (chunk && size <= CHUNK_SIZE) {
    arena->spare = chunk->next;
  } else {
    if (size < CHUNK_SIZE) size = CHUNK_SIZE;
    chunk = surely(malloc(sizeof *chunk + size));
    chunk->size = size;
  }
  arena->size += chunk->size;
  arena->full = arena->size > ARENA_MAX_SIZE;
  chunk->next = arena->used;
  arena->used = chunk;
  arena->at = chunk->bytes;
  arena->end = chunk->bytes + chunk->size;
}

static void *allocate(size_t size) {
  Arena *arena = current;
  if (!arena) return surely(malloc(size ? size : 1));
  unsigned class = class_of(sizeof(Block) + size);
  Block *block = arena->free[class];
  if (block) {
    arena->free[class] = block->next;
  } else {
    if ((size_t)(arena->end - arena->at) < size_of(class)) add_chunk(arena, size_of(class));
    block = (Block *)arena->at;
    arena->at += size_of(class);
  }
  block->class = class;
  return block + 1;
}

static void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

static void release(void *memory) {
  Arena *arena = current;
  if (!arena || !memory) {
    free(memory);
    return;
  }
  Block *block = (Block *)memory - 1;
  Block **list = &arena->free[block->class];
  block->next = *list;
  *list = block;
}

static void *reallocate(void *memory, size_t size) {
  if (!current) return surely(realloc(memory, size ? size : 1));
  if (!memory) return allocate(size);
  size_t room = size_of(((Block *)memory - 1)->class) - sizeof(Block);
  if (size <= room) return memory;
  void *moved = memcpy(allocate(size), memory, room);
  release(memory);
  return moved;
}

static void empty(Arena *arena) {
  Chunk *spare = arena->spare;
  for (Chunk *chunk = arena->used, *next; chunk; chunk = next) {
    next = chunk->next;
    if (chunk->size > CHUNK_SIZE) {
      free(chunk);
    } else {
      chunk->next = spare;
      spare = chunk;
    }
  }
  *arena = (Arena){.spare = spare};
}

void faultline_install_allocator(void) {
#ifdef __GLIBC__
  // So that a chunk goes back to the system. Left alone, glibc would keep for each thread as much as its largest parse took.
  mallopt(M_MMAP_THRESHOLD, CHUNK_SIZE);
#endif
  ts_set_allocator(allocate, allocate_zeroed, reallocate, release);
}

Arena *faultline_arena_new(void) { return surely(calloc(1, sizeof(Arena))); }

void faultline_arena_delete(Arena *arena) {
  empty(arena);
  for (Chunk *chunk = arena->spare, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  free(arena);
}

bool faultline_arena_is_full(const Arena *arena) { return arena->full; }

TreeNode faultline_arena_parse(Arena *arena, const Language *language, const char *text, uint32_t length, uint64_t micros) {
  empty(arena);
  current = arena;
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, micros);
  ts_parser_set_cancellation_flag(parser, &arena->full);
  const void *tree = ts_parser_parse_string(parser, NULL, text, length);
  ts_parser_delete(parser);  // a scanner has memory of its own
  current = NULL;
  return tree ? ts_tree_root_node(tree) : (TreeNode){0};
}

void faultline_arena_use(Arena *arena) { current = arena; }

size_t faultline_arena_size(const Arena *arena) { return arena->size; }
