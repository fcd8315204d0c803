// A list of numbers that grows in a context's arena. It starts as {0}.
#ifndef ARRAYD_BASE_WORDS_H
#define ARRAYD_BASE_WORDS_H

#include "base/context.h"

typedef struct {
    int64_t *items;
    size_t count, capacity;
} Words;

// Adds `count` of them, which the caller fills; or is NULL with the context's error set.
int64_t *words_extend(Context *context, Words *words, size_t count);

static inline void words_push(Context *context, Words *words, int64_t word) {
    int64_t *end = words->count < words->capacity ? &words->items[words->count++]
                                                  : words_extend(context, words, 1);
    if (end)
        *end = word;
}

// Adds the bytes, and zeros up to a whole word.
void words_push_bytes(Context *context, Words *words, const void *bytes, size_t size);

bool words_equal(const Words *a, const Words *b);

#endif
