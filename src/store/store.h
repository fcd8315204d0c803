// One namespace's handle table: stored arrays by id and by name.
//
// Invariants:
// - A stored array is immutable and complete. Its id is never used again, even after a restart.
// - A name's version rises with each array bound to it, and never repeats, even after a restart.
// - A pin is a reference to the buffer, so an array may be replaced or deleted while in use. One
//   that nobody has pinned may leave its device, and the next pin brings it back.
// - store_pin sees one moment, and a change takes effect at one moment or not at all. Where it
//   concerns a persisted array, it is on the disk before that moment.
#ifndef ARRAYD_STORE_STORE_H
#define ARRAYD_STORE_STORE_H

#include "base/suggestion.h"
#include "store/stored.h"

// Looks up names or ids, and renews their leases. The context holds the buffers.
bool store_pin(Store *store, Context *context, const Span *refs, size_t count, Stored *found);

// Looks one up without using it.
bool store_describe(Store *store, Context *context, Span ref, Stored *found);

// Whether the terms could be met now.
bool store_check_terms(Store *store, const Terms *terms, Error *error);

// Stores each `array` and its `columns`, retaining their buffers, under its `name`, and fills in
// the rest. No two of the names are the same. One that has an id keeps it, and its version.
bool store_commit(Store *store, Context *context, Stored *const *arrays, size_t count,
                  const Terms *terms);

bool store_remove(Store *store, Context *context, const Span *refs, size_t count,
                  const Terms *terms, Found *found);

// If the terms have a lease, that and their grace replace those of the arrays that have a lease.
bool store_renew(Store *store, Context *context, const Span *refs, size_t count, const Terms *terms,
                 Found *found);

// The sole right to replace one array. Others go on reading it; writers wait.
typedef struct {
    Stored current;  // its buffers are borrowed, and on the device
    size_t capacity; // of the buffer's block, if this array alone may grow into that; else 0
    struct Entry *entry;
    struct TableEntry *claim;
} Revision;

// If the ref is missing, this succeeds with an empty id. Always end it with store_end_revision.
bool store_begin_revision(Store *store, Context *context, Span ref, Revision *revision);

// If nobody else reads the array, makes new readers wait, so that it may be written in place.
bool store_seclude(Store *store, Revision *revision);

// Replaces it by `next`, whose `array` is set, under the same name and terms. A persisted array is
// written whole unless `overwrite` has all the elements that differ or are new. `write` may be
// NULL; otherwise it is called when only the disk can still fail. If that does, a secluded array is
// left to its old file.
bool store_revise(Store *store, Context *context, Revision *revision, Stored *next,
                  const Overwrite *overwrite, bool (*write)(void *argument), void *argument);
void store_end_revision(Store *store, Revision *revision);

typedef struct {
    Stored *arrays;
    Found *tokens; // for each, where the list goes on after it
    size_t count;
    bool has_more;
} Page;

// Up to `most` arrays in the order of their storing, from after a token unless that is empty.
bool store_list(Store *store, Context *context, Span after, size_t most, Page *page);

size_t store_count(Store *store);
void store_suggest(Store *store, Suggestion *suggestion);

#endif
