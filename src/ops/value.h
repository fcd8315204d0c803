// The values that programs compute with: Python's own, and lazy arrays. What they point to lives in
// the request's arena. What a program can change is in a cell, which cell.h describes; to a
// builder, every value is immutable.
#ifndef ARRAYD_OPS_VALUE_H
#define ARRAYD_OPS_VALUE_H

#include "graph/graph.h"

typedef enum {
    VALUE_ABSENT, // an argument that was not given, or the result of a failure
    VALUE_NONE,
    VALUE_BOOL,
    VALUE_INTEGER,
    VALUE_FLOAT,
    VALUE_COMPLEX,
    VALUE_STRING,
    VALUE_DTYPE,
    VALUE_TUPLE,
    VALUE_LIST,
    VALUE_DICT,  // items alternate: a string, then its value
    VALUE_SLICE, // three items
    VALUE_ELLIPSIS,
    VALUE_ARRAY,
    VALUE_FUNCTION,
    VALUE_DEFINITION, // a program's own function; `self` is the tuple of its defaults
    VALUE_GENERATOR,  // of random numbers, from `key`; `self` is the count of its draws
    VALUE_MODULE,     // `string` is the prefix of its functions' names: "" or "random."
} ValueKind;

typedef struct Value {
    ValueKind kind;
    bool is_shape; // a tuple that is returned as one array
    // In a dry run: data decides this number, or this array's shape, and what is here stands in.
    bool guessed;
    bool is_plain;      // a collection that is known to hold only numbers, strings and the like
    bool is_read_only;  // of an array
    struct Cell *cell;  // of an array, list or dict; NULL for one of NumPy's scalars
    const char *fields; // of a named tuple: its items' names, separated by spaces; else NULL
    union {
        Integer integer; // also a bool
        c128 number;     // a float's `im` is 0
        Span string;
        DType dtype;
        struct {
            Node *node;
            const Region *view; // of the cell; NULL for all of it
        };
        struct {
            const struct Value *items;
            size_t count;
        };
        struct {
            union {
                const struct Op *op;
                const struct Syntax *definition;
                uint64_t key;
            };
            const struct Value *self; // of a method, or NULL
        };
    };
} Value;

#define NO_VALUE ((Value){VALUE_ABSENT})

// Sets the error and is NO_VALUE.
#define FAIL_VALUE(error, ...) (error_set((error), __VA_ARGS__), NO_VALUE)

static inline Value value_bool(bool truth) {
    return (Value){VALUE_BOOL, .integer = truth};
}
static inline Value value_integer(Integer integer) {
    return (Value){VALUE_INTEGER, .integer = integer};
}
static inline Value value_float(double number) {
    return (Value){VALUE_FLOAT, .number = {number, 0}};
}
static inline Value value_complex(c128 number) {
    return (Value){VALUE_COMPLEX, .number = number};
}
static inline Value value_string(Span string) {
    return (Value){VALUE_STRING, .string = string};
}
static inline Value value_dtype(DType dtype) {
    return (Value){VALUE_DTYPE, .dtype = dtype};
}

// NO_VALUE for NULL.
static inline Value value_array(Node *node) {
    return node ? (Value){VALUE_ARRAY, .node = node} : NO_VALUE;
}

// A tuple, list, dict or slice that borrows `items`. NO_VALUE if they are NULL or one is absent.
Value value_collection(ValueKind kind, const Value *items, size_t count);
Value value_pair(Context *context, Value first, Value second);
Value value_shape(Context *context, const Shape *shape);

// The Python number that equals one element.
Value value_of_element(DType dtype, const void *element);

static inline bool value_is_given(Value value) {
    return value.kind != VALUE_ABSENT && value.kind != VALUE_NONE;
}
static inline bool value_is_whole(Value value) {
    return value.kind == VALUE_BOOL || value.kind == VALUE_INTEGER;
}
static inline bool value_is_number(Value value) {
    return value.kind >= VALUE_BOOL && value.kind <= VALUE_COMPLEX;
}
static inline bool value_is_sequence(Value value) {
    return value.kind == VALUE_TUPLE || value.kind == VALUE_LIST;
}

static inline bool value_is_collection(Value value) {
    return value.kind >= VALUE_TUPLE && value.kind <= VALUE_SLICE;
}

// Whether it refers to nothing that a program makes.
static inline bool value_is_atom(Value value) {
    return value.kind <= VALUE_DTYPE || value.kind == VALUE_ELLIPSIS;
}

// Of a number.
static inline c128 value_as_complex(Value value) {
    return value_is_whole(value) ? (c128){(double)value.integer, 0} : value.number;
}

// The dtype that NumPy gives a Python number of this kind.
DType value_default_dtype(Value value);

// Python's name for its type, for messages.
const char *value_type_name(Value value);

#endif
