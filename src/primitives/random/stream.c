#include "primitives/random/stream.h"

#include "base/seed.h"
#include "graph/run/run.h"
#include "runtime/draw_key.h"
#include "runtime/formula.h"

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
    if (seed.kind == VALUE_GENERATOR) {
        Value *draws = (Value *)seed.self;
        *key = draw_key_of_call(seed.key, (uint64_t)draws->integer++);
        return true;
    }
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

static bool use_request_seed(Env *env, uint64_t *seed) {
    Streams *streams = &env->streams;
    if (!streams->has_seed && !(streams->has_seed = seed_pick(&streams->seed, env->error)))
        return false;
    streams->reports_seed = true;
    *seed = streams->seed;
    return true;
}

// The seed that draws without one of their own come from.
static bool current_seed(Env *env, uint64_t *seed) {
    *seed = env->streams.current;
    return env->streams.reseeded || use_request_seed(env, seed);
}

// Without a seed, where NumPy asks the system, it is new each time, whatever random.seed has set.
static bool choose_key(Env *env, Value seed, uint64_t *key) {
    if (value_is_given(seed))
        return read_seed(env, seed, key);
    if (!use_request_seed(env, key))
        return false;
    *key = philox_derive(*key, env->streams.fresh_seeds++, FAMILY_FRESH);
    return true;
}

bool stream_reseed(Env *env, Value seed) {
    Streams *streams = &env->streams;
    uint64_t key;
    if (!choose_key(env, seed, &key))
        return false;
    streams->reseeded = true;
    streams->current = key;
    streams->draws = 0;
    memset(streams->generators, 0, sizeof streams->generators);
    return true;
}

bool stream_read_offset(Env *env, Value value, int64_t *offset) {
    return argument_int64(env, value, offset) &&
           ((*offset >= 0 && *offset <= SHAPE_MAX_SIZE / 2) ||
            FAIL(env->error, ERROR_VALUE, "offset must be from 0 to 2**58 - 1, not %s",
                 integer_text(*offset).text));
}

bool stream_choose_shape(Env *env, Value size, Node *const *parameters, size_t count,
                         Shape *shape) {
    Shape given = shape_scalar;
    if (value_is_given(size) && !value_to_shape(env, size, &given))
        return false;
    *shape = given;
    for (size_t i = 0; i < count; i++)
        if (parameters[i] && !shape_broadcast(shape, parameters[i]->shape, shape, env->error))
            return false;
    return !value_is_given(size) || shape_equal(shape, &given) ||
           FAIL(env->error, ERROR_VALUE, "the size %s is smaller than the parameters' shape %s",
                shape_text(&given).text, shape_text(shape).text);
}

bool stream_open(Env *env, const Value options[3], Stream *stream) {
    enum { SEED, OFFSET, GENERATOR };
    const bool seeded = value_is_given(options[SEED]);
    Span name = span_of("philox");
    *stream = (Stream){env, .is_shared = !seeded};
    if (!argument_choice(env, options[GENERATOR], "generator", "philox xorwow mrg32k3a", &name) ||
        !stream_read_offset(env, options[OFFSET], &stream->offset) ||
        !(seeded ? read_seed(env, options[SEED], &stream->key) : current_seed(env, &stream->key)))
        return false;
    stream->is_philox = span_is(name, "philox");
    stream->kind = span_is(name, "xorwow") ? GENERATOR_XORWOW : GENERATOR_MRG32K3A;
    if (options[SEED].kind == VALUE_GENERATOR) {
        stream->is_counted = true;
        stream->seed = options[SEED].key;
        stream->calls_before = (uint64_t)options[SEED].self->integer - 1;
    } else if (stream->is_philox && !seeded) {
        stream->is_counted = true;
        stream->seed = stream->key;
        stream->calls_before = (uint64_t)env->streams.draws++;
        stream->key = draw_key_of_call(stream->seed, stream->calls_before);
    }
    return stream->is_philox || stream->offset == 0 ||
           FAIL(env->error, ERROR_VALUE, "offset needs generator='philox'");
}

Value stream_create_generator(Env *env, Value seed) {
    uint64_t key;
    Value *draws = context_allocate(env->context, 1, sizeof *draws);
    if (!draws || !choose_key(env, seed, &key))
        return NO_VALUE;
    *draws = value_integer(0);
    return (Value){VALUE_GENERATOR, .key = key, .self = draws};
}

static Node *elements_from(Graph *graph, Node *drawn, int64_t first, const Shape *shape) {
    Layout layout = layout_contiguous(shape);
    layout.offset = first;
    return graph_view(graph, drawn, shape, &layout);
}

// As CuPy draws them: an odd count of normals is cut from an even one, and a uniform 1 becomes 0.
static Node *draw_in_turn(Stream *stream, Distribution distribution, DType dtype,
                          const Shape *shape) {
    Env *env = stream->env;
    Graph *graph = env->graph;
    const int64_t count = shape->size + (distribution == DISTRIBUTION_NORMAL && shape->size % 2);
    Generator **generator =
        stream->is_shared ? &env->streams.generators[stream->kind] : &stream->own;
    const GeneratorLibrary *library = graph->runner->generators;
    if (!*generator)
        *generator = library->create(library, env->context,
                                     graph_device(graph, (size_t)count * dtype_size(dtype)),
                                     stream->kind, stream->key);
    Node *drawn = elements_from(
        graph, graph_generate(graph, *generator, distribution, dtype, count), 0, shape);
    if (!drawn || distribution == DISTRIBUTION_NORMAL)
        return drawn;
    return WHERE(EQUAL(drawn, NUMBER(drawn, 1)), NUMBER(drawn, 0), drawn);
}

Node *stream_draw(Stream *stream, Distribution distribution, DType dtype, const Shape *shape) {
    Env *env = stream->env;
    if (!stream->is_philox && dtype == DTYPE_UINT64) {
        error_set(env->error, ERROR_VALUE, "integers need generator='philox'");
        return NULL;
    }
    if (!stream->is_philox && !env->dry_run && shape->size > 0)
        return draw_in_turn(stream, distribution, dtype, shape);
    const uint64_t key = draw_key_within(stream->key, stream->draws);
    const int parameter =
        env->graph->recording && stream->is_counted
            ? env->interpreter->add_draw(env, stream->seed, stream->calls_before, stream->draws)
            : NO_PARAMETER;
    stream->draws++;
    if (stream->offset == 0)
        return graph_random(env->graph, distribution, dtype, key, parameter, shape);
    Shape longer;
    if (!shape_make(&longer, 1, &(int64_t){stream->offset + shape->size}, env->error))
        return NULL;
    return elements_from(env->graph,
                         graph_random(env->graph, distribution, dtype, key, parameter, &longer),
                         stream->offset, shape);
}

Node *stream_draw_up_to(Stream *stream, Node *top, const Shape *shape) {
    Graph *graph = stream->env->graph;
    return BINARY(draw_integer, stream_draw(stream, DISTRIBUTION_UNIFORM, DTYPE_UINT64, shape),
                  top);
}
