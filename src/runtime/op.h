// One row for each function. Argument binding, GET /v1/ops, the reference page and the tests'
// matrix all come from these rows; each family's file holds its own.
#ifndef ARRAYD_RUNTIME_OP_H
#define ARRAYD_RUNTIME_OP_H

#include "backend/generator.h"
#include "runtime/value.h"

// How a result's dtype follows from the arguments. The first ones are for elementwise functions.
#define RULES(X)                                                                                   \
    X(PROMOTED, "promoted")       /* the operands' common dtype */                                 \
    X(NUMERIC, "numeric")         /* the same, but bool is refused */                              \
    X(COUNTED, "counted")         /* the same, but bool becomes int8 */                            \
    X(INEXACT, "inexact")         /* the smallest floating dtype that holds them */                \
    X(QUOTIENT, "quotient")       /* promoted, but integers become float64 */                      \
    X(DOUBLE, "double")           /* promoted, and at least float64 */                             \
    X(PREDICATE, "predicate")     /* bool, of promoted operands */                                 \
    X(LOGICAL, "logical")         /* bool, of operands taken as bool */                            \
    X(ELEMENTWISE, "elementwise") /* a rule of the function's own */                               \
    X(SAME, "same")               /* the first argument's */                                       \
    X(SUM, "sum")                 /* the same, but small integers become 64-bit */                 \
    X(MEAN, "mean")               /* the same, but integers become float64 */                      \
    X(OTHER, "other")

#define RULE_ENUMERATOR(name, text) RULE_##name,
typedef enum { RULES(RULE_ENUMERATOR) } Rule;

enum {
    OP_REAL = 1,         // refuses complex operands
    OP_WHOLE = 2,        // refuses floating and complex operands
    OP_ATTRIBUTE = 4,    // read as x.name, without a call
    OP_HIDDEN = 8,       // it serves the library or an operator, and is not listed
    OP_SUBSCRIPTED = 16, // called as name[key]
    OP_CLASS = 32,       // the library defines it as a class
    OP_ITERATES = 64,    // with OP_PYTHON: it takes all the items of an iterator that it is given
    // Like an elementwise function, it builds nodes that are right for any other extents above 0.
    OP_ANY_EXTENTS = 128,
    OP_MAX_PARAMETERS = 10,
};

// What a result has in common with the first argument in NumPy. With none of these it is a new
// row-major array, or a scalar if it has no axes.
enum {
    OP_VIEW = 1 << 8,          // it is a view wherever strides can express it
    OP_READ_ONLY = 1 << 9,     // and cannot be written
    OP_CONTIGUOUS = 1 << 10,   // it is a view only if it is contiguous
    OP_MUST_SHARE = 1 << 11,   // a copy is an error
    OP_SAME_OBJECT = 1 << 12,  // a view that changes nothing is the argument itself
    OP_CREATES = 1 << 13,      // it is an array even without axes
    OP_KEEPS_ORDER = 1 << 14,  // in memory it follows its operands, as elementwise results do
    OP_COLUMN_MAJOR = 1 << 15, // in memory, whatever their order
    OP_BIG_ENDIAN = 1 << 16,   // its dtype was spelled so
    OP_PYTHON = 1 << 17,       // Python's own: it passes values on without looking into them
    // Its integers are places in its first argument, and it notes their margins in a recorded loop.
    OP_TAKES_INDICES = 1 << 18,
};

// The source of a request's random streams.
typedef struct {
    bool has_seed;
    bool reports_seed; // a draw used the request's seed
    bool reseeded;     // by random.seed, so that `current` is not the request's
    uint64_t seed, current;
    uint64_t fresh_seeds;
    Integer draws;
    Generator *generators[GENERATOR_KINDS];
} Streams;

// What a program knows of its error, beside the Error.
typedef struct {
    Value raised;      // the exception, if there is one yet
    bool is_described; // the error's message is whole; else the exception's text is still to be
                       // added
    Value argument;    // for the exception, if the message is not
    Span module;       // the stored module in which it arose, if any
    int module_line;
} Failure;

// A statement such as `x[m] = 2 * y[m]` needs no count of the mask, if all that it takes with the
// mask goes back to the same places. So it is first tried with a guess, which waits for nothing.
typedef enum { MASK_GUESS_NEVER, MASK_GUESS_ALLOWED, MASK_GUESS_MADE } MaskGuess;

// What all the calls of one program share.
typedef struct Env {
    Graph *graph;
    Context *context;
    Error *error; // the context's
    const struct OpTable *table;
    Streams streams;
    bool dry_run;
    bool updated; // set when a part of an array is written
    bool guessed; // set when a dry run uses a placeholder for data

    MaskGuess mask_guess;
    int64_t guessed_mask; // its node's id
    uint32_t big_endian;  // a bit for each dtype that the program has spelled so, as in '>f8'

    const struct Interpreter *interpreter;
    struct Machine *machine; // the interpreter's state
    // How many C functions are running that hold values which the collector cannot see. Where they
    // call back into the interpreter, it collects nothing.
    int builders;
    uintptr_t stack_limit; // the lowest address that recursion may reach
    Failure failure;
    // Unused room behind the string that was joined last, until a sweep.
    struct {
        char *end;
        size_t room;
    } string_tail;
    size_t output_capacity; // of context->output
} Env;

typedef struct {
    const Value *values; // the positional ones first
    const Span *names;   // of those that follow the positional ones
    size_t positional, count;
    Naming naming;
} Arguments;

// What the runtime needs from the interpreter above it. Each may run a program's statements, and so
// the collector, unless env->builders is set.
typedef struct Interpreter {
    Value (*call)(Env *env, Value callee, const Arguments *arguments);
    // The function or class that the library defines for a row.
    Value (*load)(Env *env, const struct Op *op);
    // The next item of a generator expression; NO_VALUE at its end.
    Value (*resume)(Env *env, Record *generator);
    // A module's variable, or NULL.
    Value *(*find_global)(Env *env, Record *module, Span name);
    // Computes all that the program has asked for so far, and waits for it.
    bool (*synchronize)(Env *env);
    // Makes a traced number a parameter of the loop that is being recorded, and gives its number
    // there; or NO_PARAMETER.
    int (*add_parameter)(Env *env, Value number, DType dtype);
    // The same for the key of a draw; see draw_key.h.
    int (*add_draw)(Env *env, uint64_t seed, uint64_t calls_before, uint64_t draws_before);
} Interpreter;

typedef struct {
    Env *env;
    Graph *graph;
    const struct Op *op;
    Value args[OP_MAX_PARAMETERS]; // in the order of op->parameters; absent where not given
    int flags; // the row's; the builder may change those that describe its result
    // The order in memory of a result that is no view, as `order=` spells it; 0 leaves it to the
    // flags.
    char order;
    AxisSet added_axes; // of a result with OP_KEEPS_ORDER: those that its operands lack
    // args[0] as the program has it. It differs only while sharing.c builds on a placeholder.
    const Value *first;
    const Span *casting; // the rule, where a row with `out` is given one
} Call;

typedef struct Op {
    const char *names;      // separated by spaces; "ndarray.NAME" makes it a method
    const char *parameters; // as in Python; op_call writes the result to an `out`
    Rule rule;
    const char *help;
    Value (*build)(Call *call); // NO_VALUE, with the error set, on failure; NULL in the library
    unsigned code; // for a builder that serves several rows; in the library, its file's number
    int flags;
    Node *(*formula)(Graph *graph, Node *a, Node *b); // for elementwise rows that are no ScalarOp
    // Of its first name, and of that up to its last dot. The table fills them in.
    unsigned name_length, prefix_length;
} Op;

static inline Span op_name(const Op *op) {
    return (Span){op->names, op->name_length};
}

// The last part of its name, as a program's text has it after the dot.
static inline Span op_short_name(const Op *op) {
    return span_after(op_name(op), op->prefix_length);
}

// Call at each level of a recursion whose depth a program decides.
static inline bool env_check_stack(Env *env) {
    return (uintptr_t)__builtin_frame_address(0) > env->stack_limit ||
           FAIL(env->error, ERROR_RECURSION, "the program's calls or values are nested too deeply");
}

// After an error has been handled.
static inline void env_clear_error(Env *env) {
    *env->error = (Error){0};
    env->failure = (Failure){0};
}

// x.flat is its row, bound to x, so that it sees later writes and passes its own on.
static inline bool value_is_flat(Value value) {
    return value.kind == VALUE_FUNCTION && value.self && value.op->flags & OP_SUBSCRIPTED;
}

static inline bool op_is_elementwise(const Op *op) {
    return op->rule <= RULE_ELEMENTWISE;
}

// Whether it has the methods of NumPy's ufuncs, which are the rows under "ufunc.".
static inline bool op_is_ufunc(const Op *op) {
    return op_is_elementwise(op) && strstr(op->parameters, "subok=");
}

static inline Span call_casting(const Call *call) {
    return call->casting ? *call->casting : span_of("same_kind");
}

#endif
