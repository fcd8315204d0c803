// The source of one call's random numbers. docs/random.md describes the streams, which are part of
// the API.
#ifndef ARRAYD_PRIMITIVES_RANDOM_STREAM_H
#define ARRAYD_PRIMITIVES_RANDOM_STREAM_H

#include "runtime/convert.h"

// The last parameters of a row that draws, in the order that stream_open takes their values.
#define STREAM_PARAMETERS "seed=None, offset=0, generator='philox'"

typedef struct {
    Env *env;
    uint64_t key;
    int64_t offset;
    uint64_t draws; // so far
    bool is_philox;
    bool is_shared; // cuRAND's generator goes on from the request's earlier draws
    GeneratorKind kind;
    Generator *own;
    // Where the key comes from a count of calls: as draw_key_of_call takes them.
    bool is_counted;
    uint64_t seed, calls_before;
} Stream;

// Any of the three values may be absent.
bool stream_open(Env *env, const Value options[3], Stream *stream);

// Leaves it as it is when the argument is absent or None.
bool stream_read_offset(Env *env, Value value, int64_t *offset);

// The shape of a draw: `size`, to which the parameters must broadcast, or else their own. A
// parameter may be NULL.
bool stream_choose_shape(Env *env, Value size, Node *const *parameters, size_t count, Shape *shape);

// float32 or float64 values, or uniform uint64 words. Each draw is independent of those before it.
Node *stream_draw(Stream *stream, Distribution distribution, DType dtype, const Shape *shape);

// Integers from 0 to `top`, both included, as uint64 like that.
Node *stream_draw_up_to(Stream *stream, Node *top, const Shape *shape);

// Each call that has it as its seed takes the next of its streams.
Value stream_create_generator(Env *env, Value seed);

// Takes the place of the request's seed from here on.
bool stream_reseed(Env *env, Value seed);

#endif
