#include "runtime/table.h"

#include "runtime/embedded.h"

#include <stdlib.h>

enum { MOST_OWN_NAMES = 2048, OWN_SLOTS = 2 * MOST_OWN_NAMES };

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
    {"import.cupyx cupyx", "cupyx."},
    {"cupyx.signal", "cupyx.signal."},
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

// Each kind has a list that a name's number refers to.
typedef enum { NAME_NONE, NAME_MODULE, NAME_ROW, NAME_CONSTANT, NAME_DTYPE } NameKind;

typedef struct {
    NameKind kind;
    uint32_t number;
} Referent;

typedef struct {
    Span text;
    Referent referent;
} OwnName;

// Its own names and rows are those written in C. The library's have their index from the build.
typedef struct OpIndex {
    uint16_t slots[OWN_SLOTS]; // an open hash table of the names' numbers from 1
    OwnName names[MOST_OWN_NAMES];
    struct {
        const Op *op;
        const char *family;
    } rows[MOST_OWN_NAMES];
    uint32_t name_count, row_count;

    pthread_mutex_t mutex; // for making entries
    OpEntry *entries;      // with room for all, in the order of their first use
    size_t entry_count;
    const OpEntry *_Atomic by_number[];
} OpIndex;

static OpEntry read_entry(const OpIndex *index, size_t number) {
    if (number < index->row_count) {
        const Op *op = index->rows[number].op;
        return (OpEntry){*op, index->rows[number].family, signature_read(op)};
    }
    const LibraryRow *row = &library_rows[number - index->row_count];
    return (OpEntry){{library_span(row->names).data, library_span(row->parameters).data,
                      (Rule)row->rule, library_span(row->help).data, NULL, (unsigned)row->file,
                      row->flags},
                     library_span(library_files[row->file].family).data};
}

static const OpEntry *make_entry(OpIndex *index, size_t number) {
    pthread_mutex_lock(&index->mutex);
    if (!index->by_number[number]) {
        OpEntry *entry = &index->entries[index->entry_count++];
        *entry = read_entry(index, number);
        Op *op = &entry->op;
        op->name_length = (unsigned)strcspn(op->names, " ");
        const char *dot = memrchr(op->names, '.', op->name_length);
        op->prefix_length = dot ? (unsigned)(dot + 1 - op->names) : 0;
        index->by_number[number] = entry;
    }
    pthread_mutex_unlock(&index->mutex);
    return index->by_number[number];
}

static const Op *get_row(OpIndex *index, size_t number) {
    const OpEntry *entry = index->by_number[number];
    return &(entry ? entry : make_entry(index, number))->op;
}

const Op *op_at(const OpTable *table, size_t number) {
    return number < table->index->row_count + library_row_count ? get_row(table->index, number)
                                                                : NULL;
}

static bool is_named(Span full, Span prefix, Span name) {
    return full.length == prefix.length + name.length &&
           span_equal(span_after(full, prefix.length), name) &&
           span_equal((Span){full.data, prefix.length}, prefix);
}

// `random` and `fft` are both modules and functions. The modules were added first.
static Referent find(const OpIndex *index, Span prefix, Span name, bool takes_modules) {
    const uint32_t hash = name_hash(prefix, name);
    for (size_t place = hash, number; (number = index->slots[place % OWN_SLOTS]); place++) {
        const OwnName *own = &index->names[number - 1];
        if (is_named(own->text, prefix, name) &&
            (takes_modules || own->referent.kind != NAME_MODULE))
            return own->referent;
    }
    for (size_t place = hash, number; (number = library_slots[place & (library_slot_count - 1)]);
         place++)
        if (is_named(library_span(library_names[number - 1].name), prefix, name))
            return (Referent){NAME_ROW, index->row_count + library_names[number - 1].row};
    return (Referent){NAME_NONE};
}

static bool add_name(OpIndex *index, Span name, Referent referent, Error *error) {
    if (index->name_count == MOST_OWN_NAMES)
        return FAIL(error, ERROR_INTERNAL, "the function table is full");
    size_t place = name_hash(span_of(""), name);
    while (index->slots[place % OWN_SLOTS])
        place++;
    index->names[index->name_count++] = (OwnName){name, referent};
    index->slots[place % OWN_SLOTS] = (uint16_t)index->name_count;
    return true;
}

static bool add_names(OpIndex *index, const char *all_names, Referent referent, Error *error) {
    for (Span names = span_of(all_names); names.length > 0;) {
        const Span name = span_split(&names, ' ');
        const bool is_taken =
            referent.kind != NAME_MODULE && find(index, span_of(""), name, false).kind != NAME_NONE;
        // Short codes such as f4 and i are dtypes only in quotes.
        if (referent.kind == NAME_DTYPE && (is_taken || name.length <= 3))
            continue;
        if (is_taken)
            return FAIL(error, ERROR_INTERNAL, "two functions are named %.*s", SPAN_PRINT(name));
        if (!add_name(index, name, referent, error))
            return false;
    }
    return true;
}

static bool fill(OpIndex *index, const OpFamily *families, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < COUNT_OF(modules); i++)
        ok = add_names(index, modules[i].names, (Referent){NAME_MODULE, i}, error);
    for (const OpFamily *family = families; family->name; family++)
        for (const Op *op = family->rows; ok && op->names; op++) {
            index->rows[index->row_count].op = op;
            index->rows[index->row_count].family = family->name;
            ok = add_names(index, op->names, (Referent){NAME_ROW, index->row_count++}, error);
        }
    for (uint32_t i = 0; ok && i < COUNT_OF(constants); i++)
        ok = add_names(index, constants[i].names, (Referent){NAME_CONSTANT, i}, error);
    for (DType dtype = 0; ok && dtype < DTYPE_COUNT; dtype++)
        ok = add_names(index, dtype_name(dtype), (Referent){NAME_DTYPE, dtype}, error) &&
             add_names(index, dtype_aliases(dtype), (Referent){NAME_DTYPE, dtype}, error);
    return ok;
}

bool op_table_open(OpTable *table, const OpFamily *families, Error *error) {
    const size_t most_rows = MOST_OWN_NAMES + library_row_count;
    OpIndex *index = calloc(1, sizeof *index + most_rows * sizeof *index->by_number);
    *table = (OpTable){index};
    if (!index || !(index->entries = malloc(most_rows * sizeof *index->entries)))
        return FAIL_HOST_MEMORY(error);
    index->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (!fill(index, families, error))
        return false;
#define OPERATOR_FUNCTION(name, symbol, function, method) function,
    static const char *const functions[] = {OPERATORS(OPERATOR_FUNCTION)};
    for (Operator op = 0; op < OPERATOR_COUNT; op++)
        if (functions[op])
            table->of_operators[op] = op_find(table, span_of(""), span_of(functions[op]));
    return true;
}

void op_table_close(OpTable *table) {
    if (table->index)
        free(table->index->entries);
    free(table->index);
}

const char *op_rule_name(Rule rule) {
#define RULE_NAME(name, text) text,
    static const char *const names[] = {RULES(RULE_NAME)};
    return names[rule];
}

const Op *op_find(const OpTable *table, Span prefix, Span name) {
    const Referent found = find(table->index, prefix, name, false);
    return found.kind == NAME_ROW ? get_row(table->index, found.number) : NULL;
}

static Value find_value(const OpTable *table, Span prefix, Span name, bool takes_modules) {
    const Referent found = find(table->index, prefix, name, takes_modules);
    switch (found.kind) {
    case NAME_MODULE:
        return (Value){VALUE_MODULE, .string = span_of(modules[found.number].prefix)};
    case NAME_ROW:
        return (Value){VALUE_FUNCTION, .op = get_row(table->index, found.number)};
    case NAME_CONSTANT:
        return constants[found.number].value;
    case NAME_DTYPE:
        return (Value){VALUE_DTYPE, .is_plain = true, .dtype = (DType)found.number};
    default:
        return NO_VALUE;
    }
}

Value op_find_value(const OpTable *table, Span prefix, Span name) {
    return find_value(table, prefix, name, true);
}

Value op_find_bare(const OpTable *table, Span name, Naming naming) {
    const Value own = find_value(table, span_of("builtins."), name, false),
                numpys = op_find_value(table, span_of(""), name);
    Value value = own.kind != VALUE_ABSENT ? own : numpys;
    if (value.kind == VALUE_ABSENT)
        return op_find_value(table, span_of("scope."), name);
    if (numpys.kind == VALUE_FUNCTION && (own.kind == VALUE_ABSENT || own.op != numpys.op))
        value.naming = (uint8_t)naming;
    return value;
}

static void offer(Suggestion *suggestion, Span prefix, Span name) {
    if (name.length > prefix.length && memcmp(name.data, prefix.data, prefix.length) == 0)
        suggestion_offer(suggestion, span_after(name, prefix.length));
}

void op_suggest(const OpTable *table, Span prefix, Suggestion *suggestion) {
    const OpIndex *index = table->index;
    for (const OwnName *name = index->names; name < index->names + index->name_count; name++)
        if (name->referent.kind == NAME_ROW
                ? !(index->rows[name->referent.number].op->flags & OP_HIDDEN)
                : name->referent.kind != NAME_MODULE &&
                      (prefix.length > 0 || !memchr(name->text.data, '.', name->text.length)))
            offer(suggestion, prefix, name->text);
    for (size_t i = 0; i < library_name_count; i++)
        if (!(library_rows[library_names[i].row].flags & OP_HIDDEN))
            offer(suggestion, prefix, library_span(library_names[i].name));
}
