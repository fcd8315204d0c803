// Where a stored array lies: on its device, spilled to the host, or on the disk alone.
//
// It counts against its namespace's quota wherever it lies, so bringing it back needs none. On a
// device its buffer carries the charge, and elsewhere its entry does.
#include "backend/transfer.h"
#include "base/clock.h"
#include "store/entry.h"

#include <utlist.h>

static Entry **list_of(Store *store, const Device *device) {
    int index = 0;
    while (index < store->depot->device_count - 1 && store->depot->devices[index] != device)
        index++;
    return &store->on_device[index];
}

void residence_arrive(Store *store, Entry *entry, Buffer *buffer) {
    entry->used = clock_now();
    if (!buffer) {
        atomic_fetch_add(&store->tenant.bytes, entry_bytes(entry));
        return;
    }
    entry->buffer = buffer_retain(buffer);
    buffer->bindings++;
    Entry **list = list_of(store, entry->device);
    if (buffer->bytes > 0)
        DL_APPEND(*list, entry);
}

static void leave_list(Store *store, Entry *entry) {
    Entry **list = list_of(store, entry->device);
    if (entry->prev)
        DL_DELETE(*list, entry);
    entry->prev = NULL;
}

void residence_depart(Store *store, Entry *entry) {
    leave_list(store, entry);
    if (entry->buffer)
        entry->buffer->bindings--;
    else
        atomic_fetch_sub(&store->tenant.bytes, entry_bytes(entry));
    if (entry->spilled)
        atomic_fetch_sub(&store->depot->spilled_bytes, entry->spilled->bytes);
}

void residence_touch(Store *store, Entry *entry) {
    entry->used = clock_now();
    if (!entry->prev || !entry->next)
        return;
    Entry **list = list_of(store, entry->device);
    leave_list(store, entry);
    DL_APPEND(*list, entry);
}

bool residence_is_pinned(const Entry *entry) {
    const Buffer *buffer = entry->buffer;
    return buffer && atomic_load(&buffer->references) > (size_t)buffer->bindings;
}

static Buffer *load(Store *store, Context *context, const Entry *entry, Stored *stored) {
    if (entry->spilled)
        return transfer_copy(context, entry->spilled, entry->device);
    Buffer *buffer = stored->array.buffer =
        device_create_buffer(entry->device, NULL, context, array_bytes(&stored->array));
    return buffer && folder_read_array(&store->folder, context, stored, entry->checksum) ? buffer
                                                                                         : NULL;
}

bool residence_restore(Store *store, Context *context, Entry *entry) {
    Stored stored;
    entry_describe(entry, &stored);
    pthread_mutex_unlock(&store->mutex);
    Context part;
    context_init_within(&part, context);
    part.memory.is_paid = true;
    Buffer *buffer = load(store, &part, entry, &stored);
    if (buffer)
        buffer_retain(buffer);
    context_finish(&part);
    pthread_mutex_lock(&store->mutex);
    if (!buffer)
        return error_adopt(&context->error, &part.error);
    Buffer *spilled = entry->spilled;
    buffer->payer = &store->tenant;
    entry->spilled = NULL;
    residence_arrive(store, entry, buffer);
    buffer_release(buffer);
    atomic_fetch_add(&store->depot->restores, 1);
    if (spilled) {
        atomic_fetch_sub(&store->depot->spilled_bytes, spilled->bytes);
        pthread_mutex_unlock(&store->mutex);
        buffer_release(spilled);
        pthread_mutex_lock(&store->mutex);
    }
    return true;
}

static size_t host_room(const Depot *depot, const Device *device) {
    const size_t limit = depot->options.spill_limit;
    if (!device->backend->stage_take && !depot->options.spills_cpu)
        return 0;
    return limit - MIN(limit, atomic_load(&depot->spilled_bytes));
}

// The first from `entry` on that may leave. A persisted array needs no room on the host.
static Entry *find_idle(const Store *store, Entry *entry, size_t room) {
    while (entry && (residence_is_pinned(entry) || entry->is_hidden ||
                     (!entry->is_persisted && entry->buffer->bytes > room) ||
                     claim_is_held(store, entry_key(entry))))
        entry = entry->next;
    return entry;
}

static size_t device_bytes(const Entry *entry) {
    return (entry->buffer->block ? entry->buffer->block : entry->buffer)->bytes;
}

// So that nothing is moved for a request that must fail all the same.
static bool can_free(Depot *depot, const Device *device, size_t bytes) {
    size_t room = host_room(depot, device), idle = 0;
    if (room == 0 && !depot->disk)
        return false;
    for (Store *store = NULL; idle < bytes && (store = depot_next(depot, store));) {
        pthread_mutex_lock(&store->mutex);
        for (Entry *entry = *list_of(store, device);
             idle < bytes && (entry = find_idle(store, entry, room)); entry = entry->next) {
            idle += device_bytes(entry);
            room -= entry->is_persisted ? 0 : entry->buffer->bytes;
        }
        pthread_mutex_unlock(&store->mutex);
    }
    return idle >= bytes;
}

static Store *find_longest_idle(Depot *depot, const Device *device) {
    Store *found = NULL;
    int64_t earliest = INT64_MAX;
    for (Store *store = NULL; (store = depot_next(depot, store));) {
        pthread_mutex_lock(&store->mutex);
        const Entry *entry = find_idle(store, *list_of(store, device), host_room(depot, device));
        if (entry && entry->used < earliest) {
            earliest = entry->used;
            found = store;
        }
        pthread_mutex_unlock(&store->mutex);
    }
    return found;
}

Buffer *residence_leave_device(Store *store, Entry *entry, Buffer *copy) {
    Buffer *buffer = entry->buffer;
    residence_depart(store, entry);
    entry->buffer = NULL;
    entry->is_extensible = false;
    atomic_fetch_add(&store->tenant.bytes, buffer->bytes);
    if (copy) {
        entry->spilled = buffer_retain(copy);
        atomic_fetch_add(&store->depot->spilled_bytes, copy->bytes);
    }
    return buffer;
}

// Adds to `freed` what it took off the device, which is nothing if a reader came meanwhile.
static bool spill_one(Store *store, const Context *whole, const Device *device, size_t *freed) {
    Context context;
    context_init_within(&context, whole);
    Buffer *left = NULL, *copy = NULL;
    pthread_mutex_lock(&store->mutex);
    Entry *entry = find_idle(store, *list_of(store, device), host_room(store->depot, device));
    TableEntry *claim = entry ? claim_take(store, entry_key(entry), &context.error) : NULL;
    if (claim && !entry->is_persisted) {
        pthread_mutex_unlock(&store->mutex);
        copy = transfer_copy(&context, entry->buffer, NULL);
        pthread_mutex_lock(&store->mutex);
    }
    if (claim && !context_failed(&context) && !residence_is_pinned(entry)) {
        *freed += device_bytes(entry);
        left = residence_leave_device(store, entry, copy);
        atomic_fetch_add(&store->depot->spills, 1);
    }
    if (claim)
        claim_release(store, claim);
    pthread_mutex_unlock(&store->mutex);
    buffer_release(left);
    context_finish(&context);
    return !context_failed(&context);
}

bool depot_reclaim(Context *context, Device *device, size_t bytes) {
    Depot *depot = store_of(context)->depot;
    if (bytes > device->memory_limit)
        return false;
    // Another request is making room, and there may be enough for both afterwards.
    if (pthread_mutex_trylock(&depot->spilling) != 0) {
        clock_sleep(MILLISECOND);
        return true;
    }
    // Where the limit has room, the device itself has none.
    const size_t room = device_room(device), wanted = bytes > room ? bytes - room : bytes;
    size_t freed = 0;
    if (can_free(depot, device, bytes > room ? wanted : 1))
        for (Store *store; freed < wanted && !context_interrupted(context) &&
                           (store = find_longest_idle(depot, device)) &&
                           spill_one(store, context, device, &freed);) {
        }
    pthread_mutex_unlock(&depot->spilling);
    context_check(context);
    return freed > 0 || device_room(device) > room;
}
