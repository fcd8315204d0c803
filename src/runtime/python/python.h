// Python's own values. Their operations call each other, as those values hold each other: comparing
// lists compares objects, whose methods look into dicts. So one header declares them all.
//
// Each function sets the error and gives false, NULL or NO_VALUE on failure.
#ifndef ARRAYD_RUNTIME_PYTHON_PYTHON_H
#define ARRAYD_RUNTIME_PYTHON_PYTHON_H

#include "runtime/op.h"
#include "runtime/operators.h"
#include "runtime/python/string.h"

// The most that a request's output holds.
enum { OUTPUT_MAX_BYTES = 1 << 20 };

// A row of Python's own.
#define PYTHON_ROW(names, parameters, help, build, code, flags)                                    \
    { names, parameters, RULE_OTHER, help, build, code, OP_PYTHON | (flags) }

// callee(*values)
static inline Value python_call(Env *env, Value callee, const Value *values, size_t count) {
    return callee.kind == VALUE_ABSENT || error_failed(env->error)
               ? NO_VALUE
               : env->interpreter->call(env, callee, &(Arguments){values, NULL, count, count});
}

// mapping.c: dicts and sets. They keep their entries, a key and a value each, in the order of
// insertion. A removed entry leaves a hole, whose key is absent, but never at the end.

Value mapping_create(Env *env, ValueKind kind);
Value mapping_copy(Env *env, Value mapping);
size_t mapping_count(Value mapping);

// The key's entry, which holds until the mapping changes; NULL if there is none.
Value *mapping_find(Env *env, Value mapping, Value key);
bool mapping_set(Env *env, Value mapping, Value key, Value item);
void mapping_remove(Value mapping, Value *entry);

// The value under a string, or NO_VALUE.
Value mapping_get_name(Env *env, Value mapping, Span name);

// Raises the KeyError.
Value mapping_refuse_key(Env *env, Value key);

// The first entry from `position` on, which starts as 0 and is moved past it; NULL at the end.
const Value *mapping_next(Value mapping, size_t *position);

// Call before going through a set. One of integers alone then gives them in ascending order, as
// CPython mostly does.
void mapping_order(Value set);

// Up to date, and copied if it has holes.
Value mapping_without_holes(Env *env, Value mapping);

// equality.c

bool python_hash(Env *env, Value value, uint32_t *hash);

// As a container compares its items: identical or equal. False after an error too.
bool python_equal(Env *env, Value a, Value b);

// A comparison, `is` or `in`, of values that have no method for it. NO_VALUE without an error where
// there is none.
Value python_compare(Env *env, Operator op, Value a, Value b);

// iterator.c

typedef enum { DICT_KEYS, DICT_VALUES, DICT_ITEMS } DictPart;

// The `form` of an iterator's record.
typedef enum {
    ITERATOR_ITEMS,
    ITERATOR_REVERSED,
    ITERATOR_RANGE,
    ITERATOR_STRING,
    ITERATOR_MAPPING,
    ITERATOR_ENUMERATE,
    ITERATOR_ZIP,
    ITERATOR_OBJECT,    // its class has __next__
    ITERATOR_INDEXED,   // its class has only __getitem__
    ITERATOR_GENERATOR, // the interpreter's
} IteratorForm;

Integer range_count(Value range);

// iter(value), and Python's functions of these names.
Value iterator_create(Env *env, Value value);
Value iterator_reversed(Env *env, Value sequence);
Value iterator_enumerate(Env *env, Value iterable, Integer start);
Value iterator_zip(Env *env, Value iterables, bool is_strict);

// NO_VALUE at the end. It may run the collector, so the iterator must be where that sees it.
Value iterator_next(Env *env, Value iterator);

// Of an iterator over a range: its next item and its step. False for any other.
bool iterator_read_range(Value iterator, Integer *next, Integer *step);
void iterator_skip_range(Value iterator, Integer count);

// How many items are left as things stand; 0 if that is not known.
Integer iterator_remaining(Env *env, Value iterator);

// Call before keeping all of them: it refuses at once what is known to be too many.
bool iterator_check_room(Env *env, Value iterator);

// A new tuple or list of all the items; an absent value has none.
Value iterator_collect(Env *env, ValueKind kind, Value value);

// object.c: classes and their objects.

// `members` is a dict, and `bases` a tuple.
Value class_create(Env *env, Span name, Value bases, Value members, bool is_built_in);
bool class_derives(Value class, Value base);

// The member of the class or of its nearest base, as it is stored; else NO_VALUE.
Value class_find(Env *env, Value class, Span name);

// Without calling __init__.
Value object_create(Env *env, Value class);

// A method such as "__len__" of an object's class, or of a built-in type's rows, bound to the
// value; NO_VALUE without an error if there is none.
Value object_find_special(Env *env, Value value, const char *name);

// Of an object, a class or super(). NO_VALUE without an error if there is none.
Value object_attribute(Env *env, Value value, Span name);
bool object_set_attribute(Env *env, Value value, Span name, Value item);

// types.c

// type(value)
Value python_type(Env *env, Value value);
bool python_is_type(Value value);
bool python_is_callable(Env *env, Value value);

// What the names of the value's methods begin with in the table; NULL if it has none.
const char *python_method_prefix(Value value);

// display.c and formatting.c

// Adds str(value) or repr(value).
bool display_value(Writer *writer, Value value, bool as_repr);

// Adds format(value, specification).
bool format_value(Writer *writer, Value value, Span specification);

// overloads.c

// Whether Python's function or NumPy's of the same name serves a call by the bare name. NULL, with
// the error set, where they differ and nothing says which is meant.
const Op *overloads_choose(Env *env, const Op *pythons, const Arguments *arguments);

#endif
