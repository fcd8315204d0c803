// The functions that are written in C.
#ifndef ARRAYD_PRIMITIVES_FAMILIES_H
#define ARRAYD_PRIMITIVES_FAMILIES_H

#include "runtime/table.h"

// For op_table_open.
extern const OpFamily op_families[];

#endif
