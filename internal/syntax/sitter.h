// The binding hides tree-sitter's headers, so the few declarations that we
// need are repeated here. TestFlatTreeMatchesCursor fails if they drift.

#pragma once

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

typedef struct {
  const void *tree;
  const void *id;
  uint32_t context[3];
} TreeCursor;

TreeCursor ts_tree_cursor_new(TreeNode node);
void ts_tree_cursor_delete(TreeCursor *cursor);
TreeNode ts_tree_cursor_current_node(const TreeCursor *cursor);
uint16_t ts_tree_cursor_current_field_id(const TreeCursor *cursor);
bool ts_tree_cursor_goto_first_child(TreeCursor *cursor);
bool ts_tree_cursor_goto_next_sibling(TreeCursor *cursor);
bool ts_tree_cursor_goto_parent(TreeCursor *cursor);
uint16_t ts_node_symbol(TreeNode node);
uint32_t ts_node_start_byte(TreeNode node);
uint32_t ts_node_end_byte(TreeNode node);
bool ts_node_has_error(TreeNode node);
bool ts_node_is_named(TreeNode node);
bool ts_node_is_missing(TreeNode node);
uint32_t ts_node_descendant_count(TreeNode node);
void ts_tree_edit(void *tree, const TreeEdit *edit);
uint16_t ts_language_symbol_for_name(const void *language, const char *name, uint32_t length, bool named);
// Only this tells which hidden nodes stand between a node and its parent.
void ts_tree_cursor_current_status(const TreeCursor *cursor, uint16_t *field, bool *has_later, bool *has_later_named,
                                   bool *field_may_recur, uint16_t *supertypes, unsigned *supertype_count);
