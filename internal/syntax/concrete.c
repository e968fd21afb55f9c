#include "concrete.h"

static void describe(const TreeCursor *cursor, ConcreteNode *out) {
  TreeNode node = ts_tree_cursor_current_node(cursor);
  out->start = ts_node_start_byte(node);
  out->end = ts_node_end_byte(node);
  out->symbol = ts_node_symbol(node);
  out->named = ts_node_is_named(node);
  out->missing = ts_node_is_missing(node);
  bool has_later, has_later_named, field_may_recur;
  unsigned supertypes = CONCRETE_SUPERTYPES;
  ts_tree_cursor_current_status(cursor, &out->role, &has_later, &has_later_named, &field_may_recur, out->supertypes, &supertypes);
}

static int32_t copy(TreeCursor *cursor, ConcreteNode *out, int32_t room) {
  int32_t parent = -1;
  for (int32_t n = 0; n < room; n++) {
    describe(cursor, &out[n]);
    out[n].parent = parent;
    out[n].after = n + 1;
    if (ts_tree_cursor_goto_first_child(cursor)) {
      parent = n;
      continue;
    }
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
      if (parent < 0) return n + 1;
      ts_tree_cursor_goto_parent(cursor);
      out[parent].after = n + 1;
      parent = out[parent].parent;
    }
  }
  return -1;
}

int32_t faultline_copy_concrete(TreeNode root, ConcreteNode *out, int32_t room) {
  TreeCursor cursor = ts_tree_cursor_new(root);
  int32_t count = copy(&cursor, out, room);
  ts_tree_cursor_delete(&cursor);
  return count;
}
