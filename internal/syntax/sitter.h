// The binding hides tree-sitter's headers, so the few declarations that we
// need are repeated here. TestFlatTreeMatchesCursor fails if they drift.

#pragma once

#include <stdbool.h>
#include <stddef.h>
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

typedef struct {
  uint16_t first, count;
} FieldRange;

typedef struct {
  uint16_t field;
  uint8_t place;
  bool inherited;
} FieldEntry;

// Version 14 of what a grammar compiles to.
typedef struct {
  uint32_t version, symbol_count, alias_count, token_count, external_token_count;
  uint32_t state_count, row_count, production_count, field_count;
  uint16_t alias_width;
  const uint16_t *rows, *lists;  // the actions of the first row_count states, and of the others
  const uint32_t *list_starts;
  const void *actions, *symbol_names, *field_names;
  const FieldRange *field_ranges;  // by production
  const FieldEntry *fields;
  const void *symbol_traits;
  const uint16_t *public_symbols, *alias_map, *aliases;
  const void *lex_modes, *lex, *lex_keyword;
  uint16_t keyword_token;
  const void *scanner[7], *primary_states;
} Language;

void ts_set_allocator(void *(*malloc)(size_t), void *(*calloc)(size_t, size_t), void *(*realloc)(void *, size_t), void (*free)(void *));
void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const Language *language);
void ts_parser_set_timeout_micros(void *parser, uint64_t micros);
void ts_parser_set_cancellation_flag(void *parser, const size_t *flag);
void *ts_parser_parse_string(void *parser, const void *old_tree, const char *text, uint32_t length);
TreeNode ts_tree_root_node(const void *tree);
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
