// The binding hides tree-sitter's headers, so the few declarations that we
// need are repeated here. TestFlatTreeMatchesCursor fails if they drift.

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t context[4];
  const void *id;
  const void *tree;
} TreeNode;

typedef struct {
  uint32_t row, column;
} TreePoint;

typedef struct {
  uint32_t start_byte, old_end_byte, new_end_byte;
  TreePoint start_point, old_end_point, new_end_point;
} TreeEdit;

// Laid out as syntax.node.
typedef struct {
  uint32_t start, end, after;
  uint8_t kind, field;
  bool named, damaged;
} FlatNode;

// Maps a grammar's symbols and fields to the numbers that its language chose.
typedef struct {
  uint8_t kinds[1024];
  bool named[1024];
  uint8_t fields[256];
} Numbering;

enum { FLAT_MAX_DEPTH = 2000, FLAT_KIND_ERROR = 1, FLAT_KIND_DROPPED = 2 };

uint32_t ts_node_descendant_count(TreeNode node);
void ts_tree_edit(void *tree, const TreeEdit *edit);

// Copies the tree to out in pre-order. Returns the number of nodes, or -1 if
// it is nested too deeply.
int32_t faultline_flatten(TreeNode root, const Numbering *numbering, FlatNode *out, uint32_t room);
