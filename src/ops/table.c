#include "ops/table.h"

#include <stdlib.h>

const OpFamily op_families[] = {
    {"Creation", ops_creation},
    {"Ranges", ops_ranges},
    {"Grids of indices", ops_grids},
    {"Random numbers", ops_random},
    {"Distributions", ops_distributions},
    {"Integers, choices and permutations", ops_choices},
    {"Random vectors", ops_random_vectors},
    {"Arithmetic and bits", ops_arithmetic},
    {"Mathematics", ops_maths},
    {"Special functions", ops_special},
    {"Exponents and bits of numbers", ops_representation},
    {"Comparison and logic", ops_comparison},
    {"Selection and conversion", ops_selection},
    {"Choosing among arrays", ops_cases},
    {"Reductions", ops_reduction},
    {"Reductions that skip NaN", ops_missing},
    {"Running totals", ops_running},
    {"Methods of elementwise functions", ops_ufunc_methods},
    {"Differences, averages and closeness", ops_differences},
    {"Sampled curves and checks", ops_samples},
    {"Sorting and searching", ops_sorting},
    {"Sets", ops_sets},
    {"Set algebra and sorting by keys", ops_set_algebra},
    {"Quantiles", ops_quantiles},
    {"Bins", ops_binning},
    {"Interpolation", ops_interpolation},
    {"Bins of several coordinates", ops_histograms},
    {"Shapes", ops_shaping},
    {"Axes", ops_axes},
    {"Joining and splitting", ops_joining},
    {"Inserting and deleting", ops_editing},
    {"Repeating and triangles", ops_tiling},
    {"Padding", ops_padding},
    {"Indexing", ops_indexing},
    {"Slices as values", ops_slices},
    {"Writing into arrays", ops_writing},
    {"Products", ops_products},
    {"Outer and cross products, and traces", ops_outer_products},
    {"Linear systems", ops_solvers},
    {"Decompositions", ops_decompositions},
    {"Norms and distances", ops_norms},
    {"Covariance", ops_covariance},
    {"Polynomials", ops_polynomials},
    {"Fitting polynomials", ops_fitting},
    {"Fourier transforms", ops_fourier},
    {"Signals", ops_signals},
    {"Image filters", ops_filters},
    {"Properties", ops_inspection},
    {"Kinds of dtypes and values", ops_kinds},
    {"For scripts written for CuPy", ops_host},
    {"Python's own", ops_builtins},
    {"Sequences", ops_sequences},
    {"Lists and dicts", ops_containers},
    {"Python's math", ops_math},
    {"For clients that write programs", ops_outline},
    {NULL, NULL},
};

static const struct {
    const char *name;
    double value;
} constants[] = {
    {"pi", F64_PI},
    {"e", 2.71828182845904523536},
    {"inf", F64_INFINITY},
    {"nan", F64_NAN},
    {"euler_gamma", 0.577215664901532860607},
};

static Span key_of(const uintptr_t *address) {
    return (Span){(const char *)address, sizeof *address};
}

static bool add_row(OpTable *table, const Op *op, Error *error) {
    for (Span names = span_of(op->names); names.length > 0;) {
        const Span name = span_split(&names, ' ');
        if (table_find(&table->by_name, name))
            return FAIL(error, ERROR_INTERNAL, "two functions are named %.*s", SPAN_PRINT(name));
        if (!table_add(&table->by_name, name, (void *)op))
            return FAIL_HOST_MEMORY(error);
    }
    Signature *signature = malloc(sizeof *signature);
    if (!signature ||
        !table_add(&table->signatures, key_of(&(uintptr_t){(uintptr_t)op}), signature)) {
        free(signature);
        return FAIL_HOST_MEMORY(error);
    }
    *signature = signature_read(op);
    return true;
}

bool op_table_open(OpTable *table, Error *error) {
    *table = (OpTable){0};
    for (const OpFamily *family = op_families; family->name; family++)
        for (const Op *op = family->rows; op->names; op++)
            if (!add_row(table, op, error))
                return false;
#define OPERATOR_FUNCTION(name, symbol, function) function,
    static const char *const functions[] = {OPERATORS(OPERATOR_FUNCTION)};
    for (Operator op = 0; op < OPERATOR_COUNT; op++)
        if (functions[op])
            table->of_operators[op] = table_get(&table->by_name, span_of(functions[op]));
    return true;
}

void op_table_close(OpTable *table) {
    table_clear(&table->signatures, free);
    table_clear(&table->by_name, NULL);
}

const Signature *op_signature(const OpTable *table, const Op *op) {
    return table_get(&table->signatures, key_of(&(uintptr_t){(uintptr_t)op}));
}

const char *op_rule_name(Rule rule) {
#define RULE_NAME(name, text) text,
    static const char *const names[] = {RULES(RULE_NAME)};
    return names[rule];
}

const Op *op_find(const OpTable *table, Span prefix, Span name) {
    char full[64];
    if (prefix.length + name.length > sizeof full)
        return NULL;
    memcpy(full, prefix.data, prefix.length);
    memcpy(full + prefix.length, name.data, name.length);
    return table_get(&table->by_name, (Span){full, prefix.length + name.length});
}

// The module `name` within the module `parent` has the functions whose names begin with `prefix`.
// SciPy's linalg is left out, since its defaults are not NumPy's.
static const struct {
    const char *parent, *names, *prefix;
} modules[] = {
    {"", "np cp numpy cupy", ""},
    {"", "random", "random."},
    {"", "linalg", "linalg."},
    {"", "lib", "lib."},
    {"lib.", "stride_tricks", "lib.stride_tricks."},
    {"", "math", "math."},
    {"", "cupyx", "cupyx."},
    {"", "scipy", "scipy."},
    {"cupyx.", "scipy", "scipy."},
    {"spatial.", "distance", "spatial.distance."},
#define ALSO_IN_SCIPY(name)                                                                        \
    {"", name, name "."}, {                                                                        \
        "scipy.", name, name "."                                                                   \
    }
    ALSO_IN_SCIPY("fft"),
    ALSO_IN_SCIPY("signal"),
    ALSO_IN_SCIPY("spatial"),
    ALSO_IN_SCIPY("special"),
    ALSO_IN_SCIPY("ndimage"),
};

Value op_find_value(const OpTable *table, Span prefix, Span name) {
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (span_is(prefix, modules[i].parent) && span_among(name, modules[i].names))
            return (Value){VALUE_MODULE, .string = span_of(modules[i].prefix)};
    const Op *op = op_find(table, prefix, name);
    if (op)
        return (Value){VALUE_FUNCTION, .op = op};
    const bool in_math = span_is(prefix, "math.");
    if (in_math && span_is(name, "tau"))
        return value_float(2 * F64_PI);
    for (size_t i = 0; (prefix.length == 0 || in_math) && i < COUNT_OF(constants); i++)
        if (span_is(name, constants[i].name))
            return value_float(constants[i].value);
    if (prefix.length > 0)
        return NO_VALUE;
    if (span_is(name, "Ellipsis"))
        return (Value){VALUE_ELLIPSIS};
    if (span_is(name, "newaxis"))
        return (Value){VALUE_NONE};
    // Short codes such as f4 and i are dtypes only in quotes.
    const DType dtype = name.length > 3 ? dtype_find(name) : DTYPE_NONE;
    return dtype == DTYPE_NONE ? NO_VALUE : value_dtype(dtype);
}

void op_suggest(const OpTable *table, Span prefix, Suggestion *suggestion) {
    for (const TableEntry *entry = table->by_name.head; entry; entry = table_next(entry)) {
        const Span name = table_key(entry);
        if (name.length > prefix.length && memcmp(name.data, prefix.data, prefix.length) == 0)
            suggestion_offer(suggestion, span_after(name, prefix.length));
    }
    for (DType dtype = 0; prefix.length == 0 && dtype < DTYPE_COUNT; dtype++)
        suggestion_offer(suggestion, span_of(dtype_name(dtype)));
}
