// Uniform and normal arrays, and sequences that fill the unit cube evenly.
#include "graph/run/run.h"
#include "primitives/random/stream.h"
#include "runtime/arrays.h"
#include "runtime/formula.h"
#include "runtime/view.h"

// Set in `code` where the extents are gathered.
enum { GATHERED = 2 };

static bool check_out(Env *env, Value out, DType dtype) {
    const View view = view_of(out);
    if (out.node->dtype != dtype)
        return FAIL(env->error, ERROR_TYPE, "out must be %s, not %s", dtype_name(dtype),
                    dtype_name(out.node->dtype));
    return view_is_contiguous(&view, false) || view_is_contiguous(&view, true) ||
           FAIL(env->error, ERROR_VALUE, "out must be contiguous");
}

static Value build_draw(Call *call) {
    enum { SIZE, DTYPE, STREAM, OUT = STREAM + 3 };
    Env *env = call->env;
    Graph *graph = call->graph;
    const Distribution distribution = call->op->code % GATHERED;
    const Value size =
        call->op->code & GATHERED ? value_ungather(call->args[SIZE]) : call->args[SIZE];
    const Value out = call->args[OUT];
    Shape shape = value_is_given(out) ? *out.node->shape : shape_scalar;
    DType dtype;
    Stream stream;
    if ((value_is_given(size) && !value_to_shape(env, size, &shape)) ||
        !argument_float_dtype(env, call->args[DTYPE], &dtype) ||
        (value_is_given(out) && !check_out(env, out, dtype)) ||
        !stream_open(env, call->args + STREAM, &stream))
        return NO_VALUE;
    Node *values =
        stream_draw(&stream, distribution, dtype == DTYPE_FLOAT16 ? DTYPE_FLOAT32 : dtype, &shape);
    // Rounding to float16 could reach 1, so a uniform is cut to 11 bits.
    if (values && dtype == DTYPE_FLOAT16 && distribution == DISTRIBUTION_UNIFORM)
        values = MULTIPLY(UNARY(floor, MULTIPLY(values, NUMBER(values, 2048))),
                          NUMBER(values, 1.0 / 2048));
    return value_array(CAST(values, dtype));
}

static Value build_seed(Call *call) {
    return stream_reseed(call->env, call->args[0]) ? (Value){VALUE_NONE} : NO_VALUE;
}

static Value build_generator(Call *call) {
    const Value seed = call->args[0];
    return seed.kind == VALUE_GENERATOR ? seed : stream_create_generator(call->env, seed);
}

static Value build_spawn(Call *call) {
    Env *env = call->env;
    int64_t count = 0;
    if (call->args[0].kind != VALUE_GENERATOR)
        return FAIL_VALUE(env->error, ERROR_TYPE, "a Generator is needed, not a %s",
                          value_type_name(call->args[0]));
    if (!argument_count(env, call->args[1], "n_children", &count))
        return NO_VALUE;
    Value *items = context_allocate(env->context, (size_t)count, sizeof *items);
    for (int64_t i = 0; items && i < count; i++)
        items[i] = stream_create_generator(env, call->args[0]);
    return value_collection(VALUE_LIST, items, (size_t)count);
}

static Node *word(Graph *graph, Integer value) {
    return graph_integer(graph, DTYPE_UINT64, value);
}

// The first `bits` direction numbers of each dimension.
static Node *load_directions(Env *env, int64_t dimensions, int64_t bits) {
    Array array = {DTYPE_UINT64};
    const GeneratorLibrary *library = env->graph->runner->generators;
    const uint64_t *all = library->sobol_directions(library, env->error);
    if (!all || !shape_make(&array.shape, 2, (int64_t[]){bits, dimensions}, env->error) ||
        !(array.buffer = buffer_create_on_host(env->context, array_bytes(&array))))
        return NULL;
    uint64_t *numbers = array.buffer->data;
    for (int64_t i = 0; i < array.shape.size; i++)
        numbers[i] = all[i % dimensions * SOBOL_BITS + i / dimensions];
    return graph_data(env->graph, &array);
}

// A point is the exclusive or of the direction numbers that the Gray code of its index picks.
static Node *sobol_words(Env *env, const Shape *shape, int64_t first) {
    Graph *graph = env->graph;
    const int bits = 64 - __builtin_clzl((uint64_t)(first + shape->extents[0]) | 1);
    Node *directions = load_directions(env, shape->extents[1], bits);
    Node *index = ADD(CAST(arrays_count_along(graph, 2, 0, shape->extents[0]), DTYPE_UINT64),
                      word(graph, first));
    Node *gray = BINARY(bitwise_xor, index, BINARY(right_shift, index, word(graph, 1)));
    Node *words = graph_broadcast(graph, word(graph, 0), shape);
    for (int bit = 0; bit < bits; bit++) {
        Node *picked = CAST(AND(gray, word(graph, (Integer)1 << bit)), DTYPE_BOOL);
        words =
            BINARY(bitwise_xor, words,
                   WHERE(picked, arrays_slice(graph, directions, 0, bit, 1, 1), word(graph, 0)));
    }
    return words;
}

static Value build_sobol(Call *call) {
    enum { COUNT, DIMENSIONS, DTYPE, SEED, OFFSET };
    Env *env = call->env;
    Graph *graph = call->graph;
    int64_t extents[] = {0, 1}, first = 0;
    Shape shape, row;
    DType dtype;
    if (!argument_int64(env, call->args[COUNT], &extents[0]) ||
        !argument_int64(env, call->args[DIMENSIONS], &extents[1]) ||
        !stream_read_offset(env, call->args[OFFSET], &first) ||
        !argument_float_dtype(env, call->args[DTYPE], &dtype))
        return NO_VALUE;
    if (extents[1] < 1 || extents[1] > SOBOL_DIMENSIONS)
        return FAIL_VALUE(env->error, ERROR_VALUE, "d must be from 1 to %d", SOBOL_DIMENSIONS);
    if (!shape_make(&shape, 2, extents, env->error) ||
        !shape_make(&row, 1, extents + 1, env->error))
        return NO_VALUE;
    Node *words = sobol_words(env, &shape, first);
    Stream stream;
    if (value_is_given(call->args[SEED]) && stream_open(env, (Value[3]){call->args[SEED]}, &stream))
        words = BINARY(bitwise_xor, words,
                       stream_draw(&stream, DISTRIBUTION_UNIFORM, DTYPE_UINT64, &row));
    // Only as many bits as the dtype holds, so that nothing rounds up to 1.
    const int kept = dtype == DTYPE_FLOAT64 ? 53 : dtype == DTYPE_FLOAT32 ? 24 : 11;
    Node *whole = CAST(BINARY(right_shift, words, word(graph, 64 - kept)), dtype);
    return value_array(MULTIPLY(whole, graph_number(graph, dtype, ldexp(1, -kept))));
}

#define BY_EXTENTS "*shape, dtype=float, " STREAM_PARAMETERS
#define BY_SIZE "size=None, dtype=float, *, " STREAM_PARAMETERS ", out=None"

const Op ops_random[] = {
    {"randn random.randn", BY_EXTENTS, RULE_OTHER, "Standard normal values.", build_draw,
     DISTRIBUTION_NORMAL | GATHERED},
    {"rand random.rand", BY_EXTENTS, RULE_OTHER, "Uniform values in [0, 1).", build_draw,
     DISTRIBUTION_UNIFORM | GATHERED},
    {"random.standard_normal standard_normal", BY_SIZE, RULE_OTHER,
     "As randn, with the shape as one argument.", build_draw, DISTRIBUTION_NORMAL},
    {"random.random random.random_sample random.ranf random.sample random random_sample", BY_SIZE,
     RULE_OTHER, "As rand, with the shape as one argument.", build_draw, DISTRIBUTION_UNIFORM},
    {"random.sobol sobol", "n, d=1, *, dtype=float, seed=None, offset=0", RULE_OTHER,
     "n points of Sobol's sequence in d dimensions; a seed shifts their digits at random.",
     build_sobol},
    {"random.seed", "seed=None", RULE_OTHER, "Takes the place of the request's seed from here on.",
     build_seed},
    {"random.default_rng random.RandomState", "seed=None", RULE_OTHER,
     "A generator, whose methods are the random functions.", build_generator},
    {"Generator.spawn", "self, n_children", RULE_OTHER, "A list of independent generators.",
     build_spawn},
    {NULL},
};
