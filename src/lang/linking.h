// Works out, once for all requests, what is constant in a file of the library: its imports of
// built-in modules, its functions, and expressions of literals and of those.
//
// No request has a part in this, and no constant has a cell or anything else that can change.
#ifndef ARRAYD_LANG_LINKING_H
#define ARRAYD_LANG_LINKING_H

#include "lang/scope.h"

// Sets the `constant` of the unit's nodes and variables. The context holds the values.
bool linking_find_constants(Context *context, const OpTable *table, const Unit *unit);

#endif
