// Takes arguments as the C values that builders need. Each sets the error and returns false or NULL
// for a value that NumPy would refuse. Where a number is needed, an array without axes is computed.
#ifndef ARRAYD_RUNTIME_CONVERT_H
#define ARRAYD_RUNTIME_CONVERT_H

#include "runtime/op.h"

// The most elements in an array written as Python lists.
enum { LITERAL_MAX_ELEMENTS = 1 << 24 };

// As numpy.asarray; DTYPE_NONE infers the dtype.
Node *value_to_node(Env *env, Value value, DType dtype);

// The same, but a complex value is an error.
Node *value_to_real_node(Env *env, Value value, DType dtype);

// The elements in the host's memory. A dry run has no data, and gets ones.
const char *array_fetch(Env *env, Node *node);

// A Python number from a number or an array of one element.
Value value_to_number(Env *env, Value value);

// As Python's int() of a float.
Value value_truncate(Env *env, double real);

bool value_to_truth(Env *env, Value value, bool *truth);

// As operator.index: a float is refused.
bool value_to_integer(Env *env, Value value, Integer *integer);

// These leave the result as it is when the argument is absent or None.
bool argument_int64(Env *env, Value value, int64_t *integer);
bool argument_count(Env *env, Value value, const char *name, int64_t *count); // not negative
bool argument_real(Env *env, Value value, double *real);
bool argument_flag(Env *env, Value value, bool *flag);
bool argument_dtype(Env *env, Value value, DType *dtype);

// float16, float32 or, if the argument is absent or None, float64.
bool argument_float_dtype(Env *env, Value value, DType *dtype);

// One of the space-separated `choices`.
bool argument_choice(Env *env, Value value, const char *name, const char *choices, Span *choice);

// One of NumPy's rules for `casting=`, and whether it allows a cast.
bool argument_casting(Env *env, Value value, Span *rule);
bool check_casting(Env *env, DType from, DType to, Span rule);

// Says in the call's flags what `copy=` means for a result that is a view where it can be.
bool argument_copy(Call *call, Value value);

typedef struct {
    int count;
    int64_t values[SHAPE_MAX_AXES];
} Integers;

// An integer, or a sequence or array of them.
bool value_to_integers(Env *env, Value value, Integers *integers);
bool value_to_shape(Env *env, Value value, Shape *shape);

// The elements of a small array of integers that fit int64, broadcast to a small `shape`.
bool array_to_int64s(Env *env, Node *node, const Shape *shape, int64_t *values);

// The arguments that `*values` gathered, or the one of them if it holds the values itself.
Value value_ungather(Value gathered);

// Axes are checked against `axes` and counted from the front. A list refuses repeats.
bool axis_normalize(Env *env, int64_t given, int axes, int *axis);
bool argument_axis(Env *env, Value value, int64_t fallback, int axes, int *axis);
bool value_to_axis_list(Env *env, Value value, int axes, Integers *list, AxisSet *set);

// None is every axis.
bool argument_axes(Env *env, Value value, const Shape *shape, AxisSet *set);

// As value_to_node, for a caller that makes no other use of a number's value. A replay can then
// give the node other values.
Node *value_to_operand(Env *env, Value value, DType dtype);

// Converts a Python number as an assignment to an element does.
bool value_write_element(Env *env, Value number, DType dtype, void *element);

// NumPy lets an array without axes be reduced or squeezed along axis 0 or -1.
static inline bool value_is_nominal_axis(Value axis, const Shape *shape) {
    return shape->axes == 0 && axis.kind == VALUE_INTEGER &&
           (axis.integer == 0 || axis.integer == -1);
}

#endif
