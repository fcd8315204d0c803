#include "runtime/table.h"

#include <stdlib.h>

// Each of the `names` is a module whose members' names begin with `prefix`. Those under "import."
// can be imported, and those under "scope." need no import.
static const struct {
    const char *names, *prefix;
} modules[] = {
    {"import.numpy import.cupy scope.numpy scope.cupy scope.np scope.cp", ""},
    {"random", "random."},
    {"linalg", "linalg."},
    {"polynomial", "polynomial."},
    {"polynomial.polynomial", "polynomial.polynomial."},
    {"polynomial.polyutils", "polynomial.polyutils."},
    {"lib", "lib."},
    {"lib.stride_tricks", "lib.stride_tricks."},
    {"exceptions", "exceptions."},
    {"cuda cuda.stream cuda.device", "cuda."},
    {"cuda.runtime", "cuda.runtime."},
    {"import.cupyx scope.cupyx", "cupyx."},
    {"import.scipy scipy cupyx.scipy", "scipy."},
    {"fft", "fft."},
    {"scipy.fft", "scipy.fft."},
    {"scipy.fftpack", "scipy.fftpack."},
    {"signal scipy.signal", "signal."},
    {"signal.windows", "signal.windows."},
    {"scipy.interpolate", "scipy.interpolate."},
    {"scipy.sparse", "scipy.sparse."},
    {"scipy.sparse.linalg", "scipy.sparse.linalg."},
    {"scipy.sparse.csgraph", "scipy.sparse.csgraph."},
    {"scipy.stats", "scipy.stats."},
    {"scipy.linalg", "scipy.linalg."},
    {"spatial scipy.spatial", "spatial."},
    {"spatial.distance", "spatial.distance."},
    {"special scipy.special", "special."},
    {"ndimage scipy.ndimage", "ndimage."},
    {"import.math scope.math", "math."},
    {"import.builtins scope.builtins", "builtins."},
    {"import.time", "time."},
    {"import.functools", "functools."},
    {"import.itertools", "itertools."},
    {"import.dataclasses", "dataclasses."},
    {"import.typing typing", "typing."},
    {"import.__future__", "__future__."},
};

static const struct {
    const char *names;
    Value value;
} constants[] = {
    {"pi math.pi", {VALUE_FLOAT, .number = {F64_PI}}},
    {"math.tau", {VALUE_FLOAT, .number = {2 * F64_PI}}},
    {"e math.e", {VALUE_FLOAT, .number = {2.71828182845904523536}}},
    {"inf math.inf", {VALUE_FLOAT, .number = {F64_INFINITY}}},
    {"nan math.nan", {VALUE_FLOAT, .number = {F64_NAN}}},
    {"euler_gamma", {VALUE_FLOAT, .number = {0.577215664901532860607}}},
    {"newaxis __future__.annotations __future__.division __future__.print_function", {VALUE_NONE}},
    {"typing.TYPE_CHECKING", {VALUE_BOOL}},
    {"builtins.Ellipsis", {VALUE_ELLIPSIS}},
    {"builtins.NotImplemented", {VALUE_NOT_IMPLEMENTED}},
};

static Span key_of(const uintptr_t *address) {
    return (Span){(const char *)address, sizeof *address};
}

static bool add_values(Table *table, Span names, Value value, Error *error) {
    while (names.length > 0) {
        const Span name = span_split(&names, ' ');
        if (table_find(table, name))
            return FAIL(error, ERROR_INTERNAL, "two functions are named %.*s", SPAN_PRINT(name));
        Value *kept = malloc(sizeof *kept);
        if (!kept || !table_add(table, name, kept)) {
            free(kept);
            return FAIL_HOST_MEMORY(error);
        }
        *kept = value;
    }
    return true;
}

static bool add_signature(OpTable *table, const Op *op, Error *error) {
    Signature *signature = malloc(sizeof *signature);
    if (!signature ||
        !table_add(&table->signatures, key_of(&(uintptr_t){(uintptr_t)op}), signature)) {
        free(signature);
        return FAIL_HOST_MEMORY(error);
    }
    *signature = signature_read(op);
    return true;
}

// Short codes such as f4 and i are dtypes only in quotes.
static bool add_dtype(Table *table, DType dtype, const char *all_names, Error *error) {
    for (Span names = span_of(all_names); names.length > 0;) {
        const Span name = span_split(&names, ' ');
        if (name.length > 3 && !table_find(table, name) &&
            !add_values(table, name, (Value){VALUE_DTYPE, .is_plain = true, .dtype = dtype}, error))
            return false;
    }
    return true;
}

bool op_table_open(OpTable *table, const OpFamily *(*family)(size_t number), Error *error) {
    *table = (OpTable){0};
    bool ok = true;
    for (size_t i = 0; family(i); i++)
        for (const Op *op = family(i)->rows; ok && op->names; op++)
            ok = add_values(&table->by_name, span_of(op->names), (Value){VALUE_FUNCTION, .op = op},
                            error) &&
                 (!op->build || add_signature(table, op, error));
    for (size_t i = 0; ok && i < COUNT_OF(modules); i++)
        ok = add_values(&table->modules, span_of(modules[i].names),
                        (Value){VALUE_MODULE, .string = span_of(modules[i].prefix)}, error);
    for (size_t i = 0; ok && i < COUNT_OF(constants); i++)
        ok = add_values(&table->by_name, span_of(constants[i].names), constants[i].value, error);
    for (DType dtype = 0; ok && dtype < DTYPE_COUNT; dtype++)
        ok = add_dtype(&table->by_name, dtype, dtype_name(dtype), error) &&
             add_dtype(&table->by_name, dtype, dtype_aliases(dtype), error);
    table_spread(&table->by_name);
    table_spread(&table->signatures);
#define OPERATOR_FUNCTION(name, symbol, function, method) function,
    static const char *const functions[] = {OPERATORS(OPERATOR_FUNCTION)};
    for (Operator op = 0; op < OPERATOR_COUNT; op++)
        if (functions[op])
            table->of_operators[op] = op_find(table, span_of(""), span_of(functions[op]));
    return ok;
}

void op_table_close(OpTable *table) {
    table_clear(&table->signatures, free);
    table_clear(&table->by_name, free);
    table_clear(&table->modules, free);
}

const Signature *op_signature(const OpTable *table, const Op *op) {
    return table_get(&table->signatures, key_of(&(uintptr_t){(uintptr_t)op}));
}

const char *op_rule_name(Rule rule) {
#define RULE_NAME(name, text) text,
    static const char *const names[] = {RULES(RULE_NAME)};
    return names[rule];
}

static const Value *find(const Table *table, Span prefix, Span name) {
    char full[64];
    if (prefix.length + name.length > sizeof full)
        return NULL;
    memcpy(full, prefix.data, prefix.length);
    memcpy(full + prefix.length, name.data, name.length);
    return table_get(table, (Span){full, prefix.length + name.length});
}

const Op *op_find(const OpTable *table, Span prefix, Span name) {
    const Value *found = find(&table->by_name, prefix, name);
    return found && found->kind == VALUE_FUNCTION ? found->op : NULL;
}

Value op_find_value(const OpTable *table, Span prefix, Span name) {
    const Value *found = find(&table->modules, prefix, name);
    return found || (found = find(&table->by_name, prefix, name)) ? *found : NO_VALUE;
}

Value op_find_bare(const OpTable *table, Span name, Naming naming) {
    const Value *own = find(&table->by_name, span_of("builtins."), name);
    const Value numpys = op_find_value(table, span_of(""), name);
    Value value = own ? *own : numpys;
    if (value.kind == VALUE_ABSENT)
        return op_find_value(table, span_of("scope."), name);
    if (numpys.kind == VALUE_FUNCTION && (!own || own->op != numpys.op))
        value.naming = (uint8_t)naming;
    return value;
}

void op_suggest(const OpTable *table, Span prefix, Suggestion *suggestion) {
    for (const TableEntry *entry = table->by_name.head; entry; entry = table_next(entry)) {
        const Span name = table_key(entry);
        const Value *value = table_value(entry);
        const bool is_listed = value->kind == VALUE_FUNCTION
                                   ? !(value->op->flags & OP_HIDDEN)
                                   : prefix.length > 0 || !memchr(name.data, '.', name.length);
        if (is_listed && name.length > prefix.length &&
            memcmp(name.data, prefix.data, prefix.length) == 0)
            suggestion_offer(suggestion, span_after(name, prefix.length));
    }
}
