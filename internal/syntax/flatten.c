#include "flatten.h"

static int32_t copy(TreeCursor *cursor, bool damaged, const Numbering *numbering, FlatNode *out, uint32_t room) {
  uint32_t open[FLAT_MAX_DEPTH];
  uint32_t depth = 0, count = 0;
  for (;;) {
    TreeNode node = ts_tree_cursor_current_node(cursor);
    uint16_t symbol = ts_node_symbol(node);
    bool known = symbol < sizeof numbering->kinds;
    uint8_t kind = known ? numbering->kinds[symbol] : FLAT_KIND_ERROR;
    if (kind != FLAT_KIND_DROPPED) {
      if (count == room) return -1;
      bool named = !known || numbering->named[symbol];
      out[count] = (FlatNode){
          .start = ts_node_start_byte(node),
          .end = ts_node_end_byte(node),
          .after = count + 1,
          .kind = kind,
          // A third of the time would go to asking punctuation for its field.
          .field = named ? numbering->fields[ts_tree_cursor_current_field_id(cursor) & 255] : 0,
          .named = named,
          .damaged = !known || (damaged && ts_node_has_error(node)),
      };
      count++;
      if (ts_tree_cursor_goto_first_child(cursor)) {
        if (depth == FLAT_MAX_DEPTH) return -1;
        open[depth++] = count - 1;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
      if (depth == 0) return count;
      ts_tree_cursor_goto_parent(cursor);
      out[open[--depth]].after = count;
    }
  }
}

int32_t faultline_flatten(TreeNode root, const Numbering *numbering, FlatNode *out, uint32_t room) {
  TreeCursor cursor = ts_tree_cursor_new(root);
  int32_t count = copy(&cursor, ts_node_has_error(root), numbering, out, room);
  ts_tree_cursor_delete(&cursor);
  return count;
}
