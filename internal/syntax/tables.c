#include "tables.h"

#include <stdlib.h>
#include <string.h>

const Language *faultline_unpack_tables(const Language *packed) {
  size_t width = packed->symbol_count;
  Language *language = calloc(1, sizeof *language + packed->state_count * width * sizeof(uint16_t));
  if (!language) return packed;
  uint16_t *rows = (uint16_t *)(language + 1);
  memcpy(rows, packed->rows, packed->row_count * width * sizeof *rows);
  for (uint32_t state = packed->row_count; state < packed->state_count; state++) {
    // A count of groups, and for each an action, a count of symbols, and those.
    const uint16_t *list = packed->lists + packed->list_starts[state - packed->row_count];
    for (unsigned groups = *list++; groups > 0; groups--) {
      uint16_t action = *list++;
      for (unsigned symbols = *list++; symbols > 0; symbols--) rows[state * width + *list++] = action;
    }
  }
  *language = *packed;
  language->rows = rows;
  language->row_count = packed->state_count;
  return language;
}
