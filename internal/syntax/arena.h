#pragma once

#include "sitter.h"

// An arena holds all that tree-sitter allocates for one text, so that a tree
// is dropped without being walked. Its memory is used again for the next.
typedef struct Arena Arena;

enum { ARENA_MAX_SIZE = 320 << 20 };

// Must be called before anything is parsed.
void faultline_install_allocator(void);

Arena *faultline_arena_new(void);
void faultline_arena_delete(Arena *arena);
bool faultline_arena_is_full(const Arena *arena);

// Returns the root of a tree that lasts until the next parse. Its id is null if the time or the room ran out.
TreeNode faultline_arena_parse(Arena *arena, const Language *language, const char *text, uint32_t length, uint64_t micros);

// Until this is called with NULL, all that tree-sitter allocates and frees on this thread is in the arena.
void faultline_arena_use(Arena *);
size_t faultline_arena_size(const Arena *);
