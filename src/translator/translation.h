// Runs a kernel's text once for all the elements of its loop. Each variable holds a node, so
// running it builds the graph, and loops are unrolled.
//
// Where the elements part ways, as at an `if` on data, both ways run in turn. Where they meet
// again, each variable becomes a choice between its values. Only a raw array needs to know who is
// `active`.
//
// Errors are sticky. After one, nobody is active, so statements do nothing.
#ifndef ARRAYD_TRANSLATOR_TRANSLATION_H
#define ARRAYD_TRANSLATOR_TRANSLATION_H

#include "translator/grammar.h"
#include "translator/macros.h"
#include "translator/memory.h"

enum {
    TRANSLATION_MAX_SLOTS = 4096,   // numbers in the variables that exist at one time
    TRANSLATION_MAX_DEPTH = 1000,   // of terms and calls
    TRANSLATION_MAX_WORK = 4000000, // terms run, names compared and variables copied
    TRANSLATION_MAX_NODES = 250000,
};

// What a pointer can point into: a variable, a local array or a raw one.
typedef struct {
    DType dtype;
    size_t first, count; // of the slots, unless it is raw
    Memory *memory;
    bool is_read_only, has_ended;
} Store;

typedef enum {
    OPERAND_NOTHING, // void, or the result of a failure
    OPERAND_NUMBER,  // `node`
    OPERAND_PLACE,   // the element of `store` at the int64 offset `node`
    OPERAND_POINTER, // to such a place
    OPERAND_RAW,     // the argument in `store`
    OPERAND_INDEXER, // such as _ind; `node` is its size, and `store` NULL or its coordinates
    OPERAND_TYPE,    // `dtype`
} OperandKind;

typedef struct {
    OperandKind kind;
    DType dtype; // of the number, or of what it points to
    Node *node;
    Store *store;
    Store *holder; // of a pointer that is a variable: it has the offset
} Operand;

typedef struct Binding {
    Span name;
    Operand operand;
    Store own;
    struct Binding *outer;
} Binding;

// Some of the elements, with their variables.
typedef struct {
    Node *active; // NULL if there are none
    Node **slots;
    size_t count;
} Path;

// Where those who jump gather: the end of a loop, of an iteration or of a function.
typedef struct {
    Path path;
    Node *entered;
    size_t arrivals, away; // the latter as it was at the start
} Exit;

typedef struct {
    Exit *broken, *continued, *returned; // each may be NULL
    // Both are NULL in the kernel's own text.
    const DeviceFunction *function;
    Store *result;
} Targets;

typedef struct {
    Graph *graph;
    Context *context;
    Span name; // the kernel's
    Macros macros;
    Grammar grammar;
    Node *i, *zero, *active; // `i` is NULL in a reduction
    Binding *scope, *globals;
    Targets targets;
    size_t away;        // jumps that have not reached their exits
    bool writes_arrays; // whether this part of the kernel may
    const Lexeme *loop; // the outermost that is running, or NULL
    size_t work, next_check;
    int64_t first_node;
    int depth;
    size_t slot_count;
    Node **slots; // NULL in one that has no value yet
} Translation;

// paths.c

typedef struct {
    Node *condition;
    Path other;
    Node *entered;
    size_t away;
} Fork;

// Those for whom the condition holds go first, then the others, and then all go on together.
Fork fork_open(Translation *t, Node *condition);
void fork_switch(Translation *t, Fork *fork);
void fork_close(Translation *t, Fork *fork);

Path path_save(Translation *t);

// Adds those of the path for whom the condition holds to the active ones.
void path_admit(Translation *t, Path path, Node *condition);

Exit exit_open(Translation *t);
void exit_take(Translation *t, Exit *exit);
void exit_close(Translation *t, Exit *exit);

// Counts work, and is false after any failure.
bool translation_spend(Translation *t, const Lexeme *at, size_t work);

// variables.c

typedef struct {
    Binding *scope;
    size_t slot_count;
} Extent;

static inline Extent scope_open(const Translation *t) {
    return (Extent){t->scope, t->slot_count};
}
void scope_close(Translation *t, Extent extent);
Binding *scope_bind(Translation *t, Span name, Operand operand);
const Binding *scope_find(Translation *t, const Lexeme *name);

// Its operand is the place of the first of `count` numbers. NULL on failure.
Binding *scope_add_variable(Translation *t, const Lexeme *name, DType dtype, size_t count);

// What the type is or points to. DTYPE_NONE is void or auto.
DType type_resolve(Translation *t, const Term *type);

// Declares a TERM_VARIABLE that is no array.
void variable_define(Translation *t, const Term *variable, Operand value);
void variable_declare(Translation *t, const Term *variable);

// `at` is where a refusal points.
Node *operand_load(Translation *t, const Lexeme *at, Operand operand);
void operand_store(Translation *t, const Lexeme *at, Operand place, Node *value);

// False, with the error set, unless the kernel may change the place now.
bool operand_check_writable(Translation *t, const Lexeme *at, Operand place);

static inline Operand operand_of(Node *number) {
    return number ? (Operand){OPERAND_NUMBER, number->dtype, number} : (Operand){0};
}

// expressions.c

Operand expression_run(Translation *t, const Term *term);
Node *expression_number(Translation *t, const Term *term);
Node *expression_as(Translation *t, const Term *term, DType dtype);

// As dtype(arguments...).
Node *expression_construct(Translation *t, const Lexeme *at, DType dtype, const Term *arguments);

// Without any effect.
DType expression_type(Translation *t, const Term *term);

// invocations.c

Operand invocation_run(Translation *t, const Term *term);
Operand invocation_run_member(Translation *t, const Term *member);
bool invocation_is_users(Translation *t, const Lexeme *name);

// control.c

void statement_run(Translation *t, const Term *term);

#endif
