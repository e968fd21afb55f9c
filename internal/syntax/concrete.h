#include "sitter.h"

enum { CONCRETE_SUPERTYPES = 4 };

// Laid out as syntax.ConcreteNode.
typedef struct {
  uint32_t start, end;
  int32_t after, parent;
  uint16_t symbol, role;
  uint16_t supertypes[CONCRETE_SUPERTYPES];
  bool named, missing;
} ConcreteNode;

// Copies the tree to out, which is zeroed, in pre-order. Returns the number of
// nodes, or -1 if there is no room for them.
int32_t faultline_copy_concrete(TreeNode root, ConcreteNode *out, int32_t room);
