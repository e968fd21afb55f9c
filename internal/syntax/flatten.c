// Tree-sitter's cursor takes five times as long as this walk of its subtrees.

#include "flatten.h"

#include <stdlib.h>

#include "subtree.h"

// Either form of a subtree.
typedef struct {
  uint32_t padding, size, child_count;
  uint16_t symbol;
  bool visible, extra, damaged;
} Summary;

static inline Summary summarise(Subtree s) {
  if (s.token.flags & TOKEN) {
    uint8_t flags = s.token.flags;
    return (Summary){s.token.padding, s.token.size, 0, s.token.symbol, flags & TOKEN_VISIBLE, flags & TOKEN_EXTRA, flags & TOKEN_MISSING};
  }
  const Branch *b = s.branch;
  return (Summary){b->padding.bytes, b->size.bytes, b->child_count, b->symbol,
                   b->flags & BRANCH_VISIBLE, b->flags & BRANCH_EXTRA, b->error_cost > 0 || b->flags & BRANCH_MISSING};
}

// A branch whose children are being copied.
typedef struct {
  const Subtree *next, *end;
  uint32_t offset;  // where the padding of the next begins
  uint32_t place;   // of the next, among those that the rule names
  int32_t copy;     // negative if the branch is hidden
  uint16_t production;
  uint16_t field;  // of a hidden branch, which its children take
} Frame;

static inline uint16_t field_at(const Language *language, const Frame *parent) {
  if (language->field_count == 0) return 0;
  FieldRange range = language->field_ranges[parent->production];
  for (const FieldEntry *e = language->fields + range.first, *end = e + range.count; e < end; e++) {
    if (!e->inherited && e->place == parent->place) return e->field;
  }
  return parent->field;
}

int32_t faultline_flatten(TreeNode root, const Numbering *numbering, FlatNode *out, uint32_t room) {
  const ParsedTree *tree = root.tree;
  const Language *language = tree->language;
  Frame *stack = NULL, at = {.next = &tree->root, .end = &tree->root + 1, .copy = -1};
  uint32_t height = 0, capacity = 0, depth = 0;
  int32_t count = 0;
  for (;;) {
    if (at.next == at.end) {
      if (height == 0) break;
      if (at.copy >= 0) out[at.copy].after = count, depth--;
      at = stack[--height];
      continue;
    }
    Subtree subtree = *at.next++;
    Summary s = summarise(subtree);
    uint32_t offset = at.offset;
    at.offset += s.padding + s.size;
    uint16_t field = 0;
    if (!s.extra) {
      uint16_t alias = at.production ? language->aliases[at.production * language->alias_width + at.place] : 0;
      if (alias) s.symbol = alias, s.visible = true;
      field = field_at(language, &at);
      at.place++;
    }

    int32_t copy = -1;
    if (s.visible || height == 0) {
      bool known = s.symbol < sizeof numbering->kinds;
      uint16_t symbol = known ? language->public_symbols[s.symbol] : 0;
      uint8_t kind = known ? numbering->kinds[symbol] : FLAT_KIND_ERROR;
      if (kind == FLAT_KIND_DROPPED) continue;
      if ((uint32_t)count == room) goto refuse;
      bool named = !known || numbering->named[symbol];
      copy = count++;
      out[copy] = (FlatNode){
          .start = offset + s.padding,
          .end = at.offset,
          .after = count,
          .kind = kind,
          .field = named ? numbering->fields[field & 255] : 0,
          .named = named,
          .damaged = !known || s.damaged,
      };
    }
    if (s.child_count == 0 || subtree.branch->visible_children == 0) continue;

    if (copy >= 0 && depth++ == FLAT_MAX_DEPTH) goto refuse;
    if (height == capacity) {
      Frame *grown = realloc(stack, (capacity = 2 * capacity + 64) * sizeof *stack);
      if (!grown) goto refuse;
      stack = grown;
    }
    stack[height++] = at;
    const Subtree *end = (const Subtree *)subtree.branch;
    // A tree that is edited lies scattered. To ask for a token's bits as an address does no harm.
    for (const Subtree *child = end - s.child_count; child < end; child++) __builtin_prefetch(child->branch);
    at = (Frame){end - s.child_count, end, offset, 0, copy, subtree.branch->production, copy < 0 ? field : 0};
  }
  free(stack);
  return count;

refuse:
  free(stack);
  return -1;
}
