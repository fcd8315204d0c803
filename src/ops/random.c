// Random arrays. docs/random.md describes the streams, which are part of the API.
#include "graph/run.h"
#include "kernels/philox.h"
#include "ops/convert.h"
#include "ops/formula.h"

#include <sys/random.h>

// The families of streams that derive from a seed.
enum { FAMILY_TUPLE = 1, FAMILY_UNSEEDED = 2 };

// Set in `code` where the extents are gathered.
enum { GATHERED = 2 };

static bool read_word(Env *env, Value value, uint64_t *word) {
    Integer integer;
    if (!value_to_integer(env, value, &integer))
        return false;
    *word = (uint64_t)integer;
    return (integer >= 0 && integer <= UINT64_MAX) ||
           FAIL(env->error, ERROR_VALUE, "a seed must be from 0 to 2**64 - 1, not %s",
                integer_text(integer).text);
}

static bool read_seed(Env *env, Value seed, uint64_t *key) {
    if (seed.kind == VALUE_ARRAY && seed.node->shape->axes == 1) {
        Integers parts;
        Value items[SHAPE_MAX_AXES];
        if (!value_to_integers(env, seed, &parts))
            return false;
        for (int i = 0; i < parts.count; i++)
            items[i] = value_integer(parts.values[i]);
        return read_seed(env, value_collection(VALUE_TUPLE, items, (size_t)parts.count), key);
    }
    if (!value_is_sequence(seed))
        return read_word(env, seed, key);
    if (seed.count == 0)
        return FAIL(env->error, ERROR_VALUE, "a seed must not be empty");
    for (size_t i = 0; i < seed.count; i++) {
        uint64_t word;
        if (!read_word(env, seed.items[i], &word))
            return false;
        *key = i == 0 ? word : philox_derive(*key, word, FAMILY_TUPLE);
    }
    return true;
}

// The seed that draws without one of their own come from.
static bool current_seed(Env *env, uint64_t *seed) {
    Streams *streams = &env->streams;
    if (!streams->reseeded && !streams->has_seed) {
        if (getrandom(&streams->seed, sizeof streams->seed, 0) != sizeof streams->seed)
            return FAIL(env->error, ERROR_INTERNAL, "the system gave no random seed");
        streams->seed >>= 11; // exact in every JSON reader
        streams->has_seed = true;
    }
    streams->reports_seed |= !streams->reseeded;
    *seed = streams->reseeded ? streams->current : streams->seed;
    return true;
}

// As CuPy draws them: an odd count of normals is cut from an even one, and a uniform 1 becomes 0.
static Node *draw_xorwow(Env *env, Distribution distribution, DType dtype, const Shape *shape,
                         uint64_t seed, bool shared) {
    Graph *graph = env->graph;
    if (env->dry_run || shape->size == 0)
        return graph_random(graph, distribution, dtype, seed, shape);
    const int64_t count = shape->size + (distribution == DISTRIBUTION_NORMAL && shape->size % 2);
    Xorwow *own = NULL, **generator = shared ? &env->streams.xorwow : &own;
    if (!*generator)
        *generator = xorwow_create(graph->runner->cuda, env->context,
                                   graph_device(graph, (size_t)count * dtype_size(dtype)), seed);
    const Layout layout = layout_contiguous(shape);
    Node *drawn = graph_view(graph, graph_xorwow(graph, *generator, distribution, dtype, count),
                             shape, &layout);
    if (!drawn || distribution == DISTRIBUTION_NORMAL)
        return drawn;
    return WHERE(EQUAL(drawn, NUMBER(drawn, 1)), NUMBER(drawn, 0), drawn);
}

static Value build_draw(Call *call) {
    enum { SIZE, DTYPE, SEED, GENERATOR };
    Env *env = call->env;
    Graph *graph = call->graph;
    const Distribution distribution = call->op->code % GATHERED;
    const Value size =
        call->op->code & GATHERED ? value_ungather(call->args[SIZE]) : call->args[SIZE];
    const bool seeded = value_is_given(call->args[SEED]);
    Shape shape = shape_scalar;
    DType dtype = DTYPE_FLOAT64;
    Span generator = span_of("philox");
    uint64_t key = 0;
    if ((value_is_given(size) && !value_to_shape(env, size, &shape)) ||
        !argument_dtype(env, call->args[DTYPE], &dtype) ||
        !argument_choice(env, call->args[GENERATOR], "generator", "philox xorwow", &generator) ||
        !(seeded ? read_seed(env, call->args[SEED], &key) : current_seed(env, &key)))
        return NO_VALUE;
    if (dtype_kind(dtype) != KIND_FLOAT)
        return FAIL_VALUE(env->error, ERROR_TYPE,
                          "dtype must be float16, float32 or float64, not %s", dtype_name(dtype));

    const DType drawn = dtype == DTYPE_FLOAT16 ? DTYPE_FLOAT32 : dtype;
    Node *values;
    if (span_is(generator, "xorwow"))
        values = draw_xorwow(env, distribution, drawn, &shape, key, !seeded);
    else
        values = graph_random(
            graph, distribution, drawn,
            seeded ? key : philox_derive(key, env->streams.draws++, FAMILY_UNSEEDED), &shape);
    // Rounding to float16 could reach 1, so a uniform is cut to 11 bits.
    if (values && dtype == DTYPE_FLOAT16 && distribution == DISTRIBUTION_UNIFORM)
        values = MULTIPLY(UNARY(floor, MULTIPLY(values, NUMBER(values, 2048))),
                          NUMBER(values, 1.0 / 2048));
    return value_array(CAST(values, dtype));
}

static Value build_seed(Call *call) {
    Streams *streams = &call->env->streams;
    if (!read_seed(call->env, call->args[0], &streams->current))
        return NO_VALUE;
    streams->reseeded = true;
    streams->draws = 0;
    streams->xorwow = NULL;
    return (Value){VALUE_NONE};
}

#define BY_EXTENTS "*shape, dtype=float, seed=None, generator='philox'"
#define BY_SIZE "size=None, dtype=float, *, seed=None, generator='philox'"

const Op ops_random[] = {
    {"randn random.randn", BY_EXTENTS, RULE_OTHER, "Standard normal values.", build_draw,
     DISTRIBUTION_NORMAL | GATHERED},
    {"rand random.rand", BY_EXTENTS, RULE_OTHER, "Uniform values in [0, 1).", build_draw,
     DISTRIBUTION_UNIFORM | GATHERED},
    {"random.standard_normal standard_normal", BY_SIZE, RULE_OTHER,
     "As randn, with the shape as one argument.", build_draw, DISTRIBUTION_NORMAL},
    {"random.random random.random_sample random random_sample", BY_SIZE, RULE_OTHER,
     "As rand, with the shape as one argument.", build_draw, DISTRIBUTION_UNIFORM},
    {"random.seed", "seed", RULE_OTHER, "Takes the place of the request's seed from here on.",
     build_seed},
    {NULL},
};
