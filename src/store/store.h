// The handle table: stored arrays by id and by name.
//
// Invariants:
// - A stored array is immutable and complete. Its id is never used again, even after a restart.
// - A name's version rises with each array bound to it, and never repeats.
// - A pin is a reference to the buffer, so an array may be replaced or deleted while in use.
// - store_pin sees one moment, and store_commit changes all of its names at one moment or none.
#ifndef ARRAYD_STORE_STORE_H
#define ARRAYD_STORE_STORE_H

#include "array/buffer.h"
#include "base/suggestion.h"
#include "format/names.h"

enum { STORE_MAX_NAME = 128 };

typedef struct Store Store;

typedef struct {
    char id[40];                   // has a hyphen, as no name does
    char name[STORE_MAX_NAME + 1]; // empty for a handle alone
    uint64_t version;
    Array array;
    Names columns; // of its last axis, if it came from a table with a header
} Stored;

Store *store_open(Error *error);
void store_close(Store *store);

// Looks up names or ids; the context holds the buffers. One that is missing has a NULL buffer.
bool store_pin(Store *store, Context *context, const Span *refs, size_t count, Stored *found);

// Stores each `array` and its `columns`, retaining their buffers, under its `name`, and fills in
// `id` and `version`. No two of the names are the same.
bool store_commit(Store *store, Context *context, Stored *const *arrays, size_t count);

// False if there is none. `deleted` has no buffer and no columns.
bool store_delete(Store *store, Span ref, Stored *deleted);

// Up to `most` arrays in the order of their storing, from after the id `after` unless that is
// empty. The context holds their buffers.
bool store_list(Store *store, Context *context, Span after, size_t most, Stored **arrays,
                size_t *count, bool *has_more);

size_t store_count(Store *store);
void store_suggest(Store *store, Suggestion *suggestion);

#endif
