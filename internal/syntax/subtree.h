// How the pinned tree-sitter lays a tree out in memory, as far as we read it.
// TestFlatTreeMatchesCursor fails if this drifts.

#pragma once

#include "sitter.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "subtrees are laid out differently on this machine"
#endif

typedef struct {
  uint32_t bytes;
  TreePoint extent;
} Length;

// The subtrees of its children lie just before a branch.
typedef struct {
  uint32_t references;
  Length padding, size;
  uint32_t lookahead, error_cost, child_count;
  uint16_t symbol, state, flags;
  struct {
    _Alignas(void *) uint32_t visible_children;
    uint32_t named_children, descendants, precedence;
    uint16_t repeat_depth, production;
  };
} Branch;

enum { BRANCH_VISIBLE = 1, BRANCH_EXTRA = 1 << 2, BRANCH_MISSING = 1 << 9 };

// A short token stands in place of the pointer, with the lowest bit set.
typedef union {
  const Branch *branch;
  struct {
    uint8_t flags, symbol;
    uint16_t state;
    uint8_t columns, rows, padding, size;
  } token;
} Subtree;

enum { TOKEN = 1, TOKEN_VISIBLE = 1 << 1, TOKEN_EXTRA = 1 << 3, TOKEN_MISSING = 1 << 5 };

typedef struct {
  Subtree root;
  const Language *language;
} ParsedTree;
