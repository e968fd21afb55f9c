#include "sitter.h"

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

// Copies the tree to out in pre-order. Returns the number of nodes, or -1 if
// it is nested too deeply.
int32_t faultline_flatten(TreeNode root, const Numbering *numbering, FlatNode *out, uint32_t room);
