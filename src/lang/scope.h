// What is known of a text's names before it runs.
//
// Each function, class and comprehension has a scope, whose variables are slots of its frame. So
// has the program's top level. A variable that an inner scope uses is kept in a box, which the
// inner scope's frame has in a slot of its own. A module's top-level variables are slots of its
// namespace.
#ifndef ARRAYD_LANG_SCOPE_H
#define ARRAYD_LANG_SCOPE_H

#include "base/table.h"
#include "lang/syntax/parser.h"
#include "runtime/table.h"

typedef struct Variable {
    Span name;
    struct NameScope *scope;
    struct Variable *next;   // the one with the next slot
    struct Variable *origin; // itself, unless it stands for a variable of an outer scope
    // That variable, as the next outer scope has it. Of a class's own: what its name means until it
    // is assigned.
    struct Variable *outer;
    int slot;
    bool is_boxed, is_assigned, is_read;

    // Of a top-level variable.
    bool is_settled;          // it is surely assigned by this point of the text
    bool may_be_stored;       // it may be read before that, as a stored array
    Value built_in;           // what its name means otherwise, if it is never assigned
    const Value *given;       // its input or stored array, or NULL
    const Syntax *definition; // in the library: the statement that assigns it, at its first use
    const Value *constant;    // and what that gives, if all requests can share it
    // The variable of another of its files that this one imports, once a request has needed it.
    const struct Variable *_Atomic imported;
} Variable;

typedef enum {
    SCOPE_PROGRAM,
    SCOPE_MODULE,
    SCOPE_FUNCTION,
    SCOPE_CLASS,
    SCOPE_COMPREHENSION
} ScopeKind;

typedef struct NameScope {
    ScopeKind kind;
    struct Unit *unit;
    struct NameScope *parent;
    struct NameScope *next; // of the unit's scopes
    Syntax *node;           // NULL at the top level
    Variable *first, *last;
    // A function's parameters take the first slots, and a comprehension's iterators do.
    int slot_count, capture_count, default_count, positional_count;
    bool has_boxes; // for variables of its own, or that it captures
    bool gathers;   // it has *args or **kwargs
    Table names;    // of Variable; only the top level keeps them once the text is resolved
    Table captures; // by the address of their origin
} NameScope;

// A program or a module.
typedef struct Unit {
    SourceKind source;
    Span name;
    Syntax *tree;
    NameScope top;
    Naming naming;
    Pointers stars;   // of Value: the modules of its `from ... import *`
    Pointers imports; // of Syntax: those that are not built in
    bool collects;    // it has loops or writes
    bool is_timed;    // it may read a clock or wait for the device
    bool has_global;  // a `global` statement
} Unit;

// Parses nothing: it takes a tree, and gives its names their variables. The context holds the unit.
Unit *unit_resolve(Context *context, const OpTable *table, Syntax *tree, SourceKind source,
                   Span name);

// What a name that has no value means in the unit; NO_VALUE if nothing.
Value unit_find_built_in(const Unit *unit, const OpTable *table, Span name);

// What an import of that name gives in a text of that kind, if it is built in; else NO_VALUE.
Value source_find_built_in_module(SourceKind source, const OpTable *table, Span name);

static inline bool variable_is_captured(const Variable *variable) {
    return variable->origin != variable;
}

static inline bool variable_is_top(const Variable *variable) {
    return variable->origin->scope->parent == NULL;
}

#endif
