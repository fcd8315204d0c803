// What a store says of an array, and what is said of a change to one.
#ifndef ARRAYD_STORE_STORED_H
#define ARRAYD_STORE_STORED_H

#include "array/buffer.h"
#include "array/layout.h"
#include "format/names.h"

enum { STORE_MAX_NAME = 128, STORE_ID_BYTES = 40 };

typedef struct Store Store;

// A store begins with its tenant.
static inline Store *store_of(const Context *context) {
    return (Store *)context->caller.tenant;
}

typedef enum { LOCATION_DEVICE, LOCATION_HOST, LOCATION_DISK } Location;

typedef struct {
    char id[STORE_ID_BYTES];       // has a hyphen, as no name does; empty if nothing was found
    char name[STORE_MAX_NAME + 1]; // empty for a handle alone
    uint64_t version;
    Array array;           // has a buffer only where it was pinned
    Names columns;         // of its last axis, if it came from a table with a header
    struct Device *device; // where it lies, or will again
    Location location;
    bool is_persisted;
    bool has_lapsed; // its lease has run out, and `lease_left` is what remains of its grace
    int64_t lease, grace, lease_left; // in nanoseconds; 0 without a lease
} Stored;

// That a name or id has this version, or with 0, no array. With `check`, that decides instead: it
// gets the array's id, which is empty for no array, and sets the error if it refuses. It is called
// under the store's lock, perhaps more than once.
typedef struct Condition {
    Span name;
    uint64_t version;
    bool (*check)(const struct Condition *condition, Span id, Error *error);
    const void *argument;
} Condition;

// How a change is made. {0} is without conditions and with the default lease, and leaves a name on
// the disk if it is there.
typedef struct {
    int64_t lease; // in nanoseconds
    int64_t grace; // how long the array is kept after that, unless its room is needed
    bool has_persist, persist;
    const Condition *conditions;
    size_t condition_count;
    size_t replaced; // so many new arrays stand for ones just removed, and no limit refuses them
} Terms;

typedef struct {
    char id[STORE_ID_BYTES]; // empty for a ref that is missing
} Found;

// New values for some elements of a stored value: those that `layout` gives for `shape`, each moved
// by its distance. Where an element comes twice, its last value counts.
typedef struct {
    size_t part; // 0 for an array
    Shape shape;
    Layout layout;
    const int64_t *distances; // in elements, and on the host; NULL with strides of 0 for none
    int64_t distance_strides[SHAPE_MAX_AXES];
    Buffer *values; // of the part's dtype, one for each element of `shape` in row-major order
} Overwrite;

#endif
