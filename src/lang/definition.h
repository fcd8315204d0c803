// The value that a `def` or a lambda gives.
#ifndef ARRAYD_LANG_DEFINITION_H
#define ARRAYD_LANG_DEFINITION_H

#include "lang/scope.h"

// The docstring that opens a block, or None.
Value definition_find_help(const Syntax *block);

// Its defaults, its boxes and its namespace are left absent.
Value definition_create(Context *context, const Syntax *node);

#endif
