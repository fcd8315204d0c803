// NumPy's orders in memory: which one a new array gets, and what `order=` means.
#ifndef ARRAYD_RUNTIME_ORDER_H
#define ARRAYD_RUNTIME_ORDER_H

#include "runtime/op.h"

// An order lists an array's axes from the longest step in memory to the shortest.
typedef struct {
    int axes[SHAPE_MAX_AXES];
} Order;

// That of a copy with order='C', 'F', 'A' or 'K'. A value without a cell counts as row-major.
Order order_of_copy(Value array, int axes, char letter);

// That of a new array of `shape`, which the call gives.
Order order_of_result(const Call *call, const Shape *shape);

// Gives a new array its cell.
Value order_create_cell(Env *env, Value array, const Order *order, int flags);

// An `order=` in either case, as one of the space-separated capitals in `choices`.
bool order_read_letter(Env *env, Value value, const char *choices, char *letter);

// Reads the `order=` of a function that makes or converts an array. Call it after the arguments
// that may make the result a view, since it is none unless the first argument has that order.
bool order_read(Call *call, Value value, char otherwise);

// The `order=` of a function whose result follows all its operands, as a ufunc's does.
bool order_read_for_operands(Call *call, Value value);

// Call it likewise for a `dtype=`: a change of byte order makes a copy.
void order_read_bytes(Call *call, Value dtype);

#endif
