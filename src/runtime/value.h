// The values that programs compute with: Python's own, and lazy arrays. What they point to lives in
// the request's arena. What a program can change is in a cell, which cell.h describes; to a
// builder, every value is immutable.
#ifndef ARRAYD_RUNTIME_VALUE_H
#define ARRAYD_RUNTIME_VALUE_H

#include "graph/build/graph.h"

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
    VALUE_DICT,  // items alternate: a key, then its value; see python/mapping.h
    VALUE_SET,   // the same, and each value is None
    VALUE_SLICE, // three items
    VALUE_RANGE, // three integers: start, stop and step
    VALUE_ELLIPSIS,
    VALUE_NOT_IMPLEMENTED,
    VALUE_MODULE, // a built-in one; `string` is the prefix of its functions' names: "" or "random."
    VALUE_ARRAY,
    VALUE_FUNCTION,  // a row of the function table
    VALUE_GENERATOR, // of random numbers, from `key`; `self` is the count of its draws
    VALUE_DICT_VIEW, // `key` is a DictPart of the dict `self`

    // Each of these is a `record`.
    VALUE_DEFINITION, // a function written in the language
    VALUE_ITERATOR,
    VALUE_CLASS,
    VALUE_OBJECT,
    VALUE_SUPER,     // the slots are a class, and the object or class that it is a base of
    VALUE_NAMESPACE, // a module written in the language; the slots are its variables
    VALUE_BOX,       // its slot is a variable that functions share; only the interpreter sees one
} ValueKind;

// How a function was named. It decides between Python's and NumPy's function of one name, and
// whether a function of Python numbers gives a Python number.
typedef enum {
    NAMING_QUALIFIED, // np.sum, or imported by name
    NAMING_STARRED,   // bare, after `from numpy import *`
    NAMING_EITHER,    // bare, in a program that does not import NumPy
    NAMING_PYTHON,    // bare, in a program that does
} Naming;

typedef struct Value {
    ValueKind kind;
    bool is_shape; // a tuple that is returned as one array
    // In a dry run: data decides this number, or this array's shape, and this is a placeholder.
    bool guessed;
    // A collection that is known to hold only atoms, a string that is known to be ASCII, or a dtype
    // that stands for its class of scalars, as np.float32 does.
    bool is_plain;
    struct Cell *cell; // of an array, list or dict; NULL for one of NumPy's scalars
    union {
        const char *fields; // of a named tuple: its items' names, separated by spaces; else NULL
        uint64_t trace;     // of a number that varies in a recorded loop; see lang/loops/tracer.h
    };
    uint32_t hash;  // of a key in a dict or set
    uint8_t naming; // of a function: a Naming
    bool is_unread; // of a variable in a timed program, until it is read
    union {
        Integer integer; // also a bool
        c128 number;     // a float's `im` is 0
        Span string;
        DType dtype;
        struct {
            Node *node;
            struct View *view; // of the cell; NULL for the array that owns it
        };
        struct {
            const struct Value *items;
            size_t count;
        };
        struct {
            union {
                const struct Op *op;
                struct Record *record;
                uint64_t key;
            };
            const struct Value *self; // of a method, or NULL
        };
    };
} Value;

// Values that are changed in place and have an identity. The collector needs to know no more of
// one than its slots.
typedef struct Record {
    int64_t traced;   // for the collector
    int form;         // each kind of value says what this and `code` mean
    const void *code; // outlasts every sweep
    size_t count;
    Value slots[];
} Record;

#define NO_VALUE ((Value){VALUE_ABSENT})

// Sets the error and is NO_VALUE.
#define FAIL_VALUE(error, ...) (error_set((error), __VA_ARGS__), NO_VALUE)

static inline Value value_none(void) {
    return (Value){VALUE_NONE};
}
static inline Value value_none_if(bool done) {
    return done ? value_none() : NO_VALUE;
}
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

// A new record whose slots are absent.
Value value_record(Context *context, ValueKind kind, size_t count);

// `function` as a method of `self`.
Value value_bind(Context *context, Value function, Value self);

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
static inline bool value_is_traced(Value value) {
    return value.trace && value_is_number(value);
}
static inline bool value_is_sequence(Value value) {
    return value.kind == VALUE_TUPLE || value.kind == VALUE_LIST;
}

static inline bool value_is_collection(Value value) {
    return value.kind >= VALUE_TUPLE && value.kind <= VALUE_RANGE;
}
static inline bool value_is_mapping(Value value) {
    return value.kind == VALUE_DICT || value.kind == VALUE_SET;
}
static inline bool value_is_record(Value value) {
    return value.kind >= VALUE_DEFINITION;
}

// One of NumPy's scalars, such as x[0] or x.sum().
static inline bool value_is_scalar(Value value) {
    return value.kind == VALUE_ARRAY && !value.cell && value.node->shape->axes == 0;
}

// Whether it refers to nothing that a program makes.
static inline bool value_is_atom(Value value) {
    return value.kind <= VALUE_COMPLEX || value.kind == VALUE_DTYPE ||
           (value.kind >= VALUE_ELLIPSIS && value.kind <= VALUE_MODULE);
}

// Of a number.
static inline c128 value_as_complex(Value value) {
    return value_is_whole(value) ? (c128){(double)value.integer, 0} : value.number;
}

// The dtype that NumPy gives a Python number of this kind.
DType value_default_dtype(Value value);

// The slots of a VALUE_CLASS, and of a VALUE_OBJECT. A class's `form` is the ErrorKind of an
// exception, or ERROR_NONE, and its `code` is NULL unless it is the library's. Its name ends in a
// NUL, and its lineage is the tuple of itself and its bases in the order of search.
enum { CLASS_NAME, CLASS_MEMBERS, CLASS_LINEAGE, CLASS_SLOTS };
enum { OBJECT_CLASS, OBJECT_ATTRIBUTES, OBJECT_SLOTS };

// The first slots of a VALUE_DEFINITION. Its defaults and the boxes that it shares follow them.
enum {
    DEFINITION_NAME,
    DEFINITION_HELP,
    DEFINITION_ATTRIBUTES,
    DEFINITION_GLOBALS,
    DEFINITION_SLOTS
};

// The `form` of one of the library's that all requests share. Nothing may be written to it, not
// even the collector's mark.
enum { DEFINITION_SHARED = 1 };

static inline bool value_is_shared(Value value) {
    return value.kind == VALUE_DEFINITION && value.record->form == DEFINITION_SHARED;
}

// Python's name for its type, for messages.
const char *value_type_name(Value value);

#endif
