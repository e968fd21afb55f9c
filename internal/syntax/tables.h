#pragma once

#include "sitter.h"

// Returns a copy of a language that has a full row of actions for every state.
// A grammar packs most of them as lists, and searching those is a tenth of a parse.
const Language *faultline_unpack_tables(const Language *packed);
