// Leases, in a heap by when each is next due. A use only notes its time in the entry; the heap
// learns of it when the lease comes due.
#include "base/clock.h"
#include "base/log.h"
#include "store/entry.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BATCH = 256,       // leases looked at under one hold of the lock
    REMOVAL_MS = 1000, // that it may wait for a writer of the same name
};

#define RETRY_TIME (10 * SECOND) // after a removal failed

static void put(Store *store, size_t place, Lease lease) {
    store->leases[place] = lease;
    lease.entry->place = place;
}

// Puts a lease at `place` or wherever above or below it belongs.
static void settle(Store *store, size_t place, Lease lease) {
    const Lease *heap = store->leases;
    for (; place > 1 && heap[place / 2].due > lease.due; place /= 2)
        put(store, place, heap[place / 2]);
    for (size_t child; (child = 2 * place) <= store->lease_count; place = child) {
        child += child < store->lease_count && heap[child + 1].due < heap[child].due;
        if (heap[child].due >= lease.due)
            break;
        put(store, place, heap[child]);
    }
    put(store, place, lease);
}

bool leases_add(Store *store, Entry *entry) {
    if (!entry->lease)
        return true;
    if (store->lease_count + 1 >= store->lease_capacity) {
        const size_t capacity = MAX(16, 2 * store->lease_capacity);
        Lease *larger = realloc(store->leases, capacity * sizeof *larger);
        if (!larger)
            return false;
        store->leases = larger;
        store->lease_capacity = capacity;
    }
    put(store, ++store->lease_count, (Lease){INT64_MAX, entry});
    return true;
}

void leases_start(Store *store, Entry *entry) {
    if (entry->place)
        settle(store, entry->place, (Lease){entry->used + entry->lease, entry});
}

void leases_remove(Store *store, Entry *entry) {
    if (!entry->place)
        return;
    const Lease last = store->leases[store->lease_count--];
    if (last.entry != entry)
        settle(store, entry->place, last);
    entry->place = 0;
}

void store_renew(Store *store, const Span *refs, size_t count, int64_t lease, Found *found) {
    pthread_mutex_lock(&store->mutex);
    for (size_t i = 0; i < count; i++) {
        Entry *entry = entry_find(store, refs[i]);
        snprintf(found[i].id, STORE_ID_BYTES, "%s", entry ? table_key(entry->slot).data : "");
        if (!entry || !entry->lease)
            continue;
        entry->lease = lease && !entry->is_persisted ? lease : entry->lease;
        residence_touch(store, entry);
        leases_start(store, entry);
    }
    pthread_mutex_unlock(&store->mutex);
}

static bool is_due(const Store *store, int64_t now) {
    return store->lease_count > 0 && store->leases[1].due <= now;
}

// Hides the entry if its lease has run out. An array is in use for as long as a request has it.
static bool lapses(Store *store, Entry *entry, int64_t now) {
    if (!entry->is_hidden && (residence_is_pinned(entry) || claim_is_held(store, entry_key(entry))))
        residence_touch(store, entry);
    if (entry->used + entry->lease > now) {
        leases_start(store, entry);
        return false;
    }
    store->count -= !entry->is_hidden;
    atomic_fetch_add(&store->depot->expiries, !entry->is_hidden);
    entry->is_hidden = true;
    settle(store, entry->place, (Lease){now + RETRY_TIME, entry});
    return true;
}

// Whether more are due.
static bool expire_some(Store *store, int64_t now) {
    Found lapsed[BATCH];
    Span ids[BATCH];
    size_t count = 0;
    pthread_mutex_lock(&store->mutex);
    for (int seen = 0; seen < BATCH && is_due(store, now); seen++) {
        Entry *entry = store->leases[1].entry;
        if (!lapses(store, entry, now))
            continue;
        snprintf(lapsed[count].id, STORE_ID_BYTES, "%s", table_key(entry->slot).data);
        ids[count] = span_of(lapsed[count].id);
        count++;
    }
    const bool more = is_due(store, now);
    pthread_mutex_unlock(&store->mutex);
    Context context;
    context_init(&context);
    context_set_timeout(&context, REMOVAL_MS);
    if (count > 0 && !store_remove_hidden(store, &context, ids, count))
        log_write(LOG_WARNING, "cannot drop arrays whose leases have run out: %s",
                  context.error.message);
    context_finish(&context);
    return more;
}

void depot_expire(Depot *depot) {
    const int64_t now = clock_now();
    for (Store *store = NULL; (store = depot_next(depot, store));)
        while (expire_some(store, now)) {
        }
}
