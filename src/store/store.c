#include "store/store.h"

#include "base/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

enum {
    // Deleted names are remembered for their versions. Beyond this many the oldest are forgotten,
    // and new names begin above all of their versions.
    MAX_RETIRED_NAMES = 1 << 16,
    MAX_SUGGESTED_NAMES = 1 << 14,
};

typedef struct Name Name;

typedef struct {
    Array array;
    Names columns;
    uint64_t serial, version;
    TableEntry *slot;
    Name *name;
} Entry;

struct Name {
    Entry *entry; // NULL once deleted
    uint64_t version;
    TableEntry *slot, *retired_slot;
};

struct Store {
    pthread_rwlock_t lock;
    Table by_id, by_name, retired;
    uint64_t instance, serial, forgotten_version;
};

Store *store_open(Error *error) {
    Store *store = calloc(1, sizeof *store);
    if (!store ||
        getrandom(&store->instance, sizeof store->instance, 0) != sizeof store->instance) {
        free(store);
        error_set(error, ERROR_INTERNAL, "the system gave no memory or no random bytes");
        return NULL;
    }
    store->lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    return store;
}

static void destroy_entry(void *value) {
    Entry *entry = value;
    if (entry) {
        buffer_release(entry->array.buffer);
        buffer_release(entry->columns.buffer);
    }
    free(entry);
}

void store_close(Store *store) {
    table_clear(&store->retired, NULL);
    table_clear(&store->by_name, free);
    table_clear(&store->by_id, destroy_entry);
    pthread_rwlock_destroy(&store->lock);
    free(store);
}

static Entry *find(const Store *store, Span ref) {
    const Name *name = table_get(&store->by_name, ref);
    return name ? name->entry : table_get(&store->by_id, ref);
}

static void describe(const Entry *entry, Stored *stored) {
    const Span id = table_key(entry->slot),
               name = entry->name ? table_key(entry->name->slot) : span_of("");
    *(char *)mempcpy(stored->id, id.data, id.length) = '\0';
    *(char *)mempcpy(stored->name, name.data, name.length) = '\0';
    stored->version = entry->version;
    stored->array = entry->array;
    stored->columns = entry->columns;
}

static bool pin(const Entry *entry, Context *context, Stored *stored) {
    describe(entry, stored);
    return buffer_hand_to(context, buffer_retain(entry->array.buffer)) &&
           (!entry->columns.buffer ||
            buffer_hand_to(context, buffer_retain(entry->columns.buffer)));
}

bool store_pin(Store *store, Context *context, const Span *refs, size_t count, Stored *found) {
    bool ok = true;
    pthread_rwlock_rdlock(&store->lock);
    for (size_t i = 0; ok && i < count; i++) {
        const Entry *entry = find(store, refs[i]);
        found[i].array.buffer = NULL;
        ok = !entry || pin(entry, context, &found[i]);
    }
    pthread_rwlock_unlock(&store->lock);
    return ok;
}

static void forget(Store *store, Name *name) {
    if (name->retired_slot)
        table_remove(&store->retired, name->retired_slot);
    store->forgotten_version = MAX(store->forgotten_version, name->version);
    table_remove(&store->by_name, name->slot);
    free(name);
}

static void retire(Store *store, Name *name) {
    name->entry = NULL;
    if (!(name->retired_slot = table_add(&store->retired, table_key(name->slot), name)))
        forget(store, name);
    if (table_count(&store->retired) > MAX_RETIRED_NAMES)
        forget(store, table_value(store->retired.head));
}

static Name *find_or_add_name(Store *store, Span text) {
    Name *name = table_get(&store->by_name, text);
    if (name || !(name = calloc(1, sizeof *name)))
        return name;
    name->version = store->forgotten_version;
    if ((name->slot = table_add(&store->by_name, text, name)))
        return name;
    free(name);
    return NULL;
}

// All of a commit that can fail.
static bool prepare(Store *store, const Stored *stored, Entry **prepared) {
    Entry *entry = *prepared = calloc(1, sizeof *entry);
    if (!entry ||
        (stored->name[0] && !(entry->name = find_or_add_name(store, span_of(stored->name)))))
        return false;
    char id[sizeof stored->id];
    entry->serial = ++store->serial;
    snprintf(id, sizeof id, "%016" PRIx64 "-%" PRIx64, store->instance, entry->serial);
    return (entry->slot = table_add(&store->by_id, span_of(id), entry)) != NULL;
}

static void abandon(Store *store, Entry *entry) {
    if (entry && entry->slot)
        table_remove(&store->by_id, entry->slot);
    if (entry && entry->name && !entry->name->entry && !entry->name->retired_slot)
        forget(store, entry->name);
}

// Returns the entry that it displaces, or NULL.
static Entry *publish(Store *store, Stored *stored, Entry *entry) {
    Name *name = entry->name;
    Entry *displaced = name ? name->entry : NULL;
    if (displaced)
        table_remove(&store->by_id, displaced->slot);
    if (name && name->retired_slot)
        table_remove(&store->retired, name->retired_slot);
    if (name)
        *name = (Name){entry, name->version + 1, name->slot, NULL};
    entry->version = name ? name->version : 1;
    entry->array = stored->array;
    entry->columns = stored->columns;
    buffer_retain(entry->array.buffer);
    if (entry->columns.buffer)
        buffer_retain(entry->columns.buffer);
    describe(entry, stored);
    return displaced;
}

bool store_commit(Store *store, Context *context, Stored *const *arrays, size_t count) {
    Entry **entries = context_allocate(context, count, sizeof(Entry *));
    if (!entries)
        return false;
    bool ok = true;
    pthread_rwlock_wrlock(&store->lock);
    for (size_t i = 0; ok && i < count; i++)
        ok = prepare(store, arrays[i], &entries[i]);
    for (size_t i = 0; i < count; i++) {
        if (ok)
            entries[i] = publish(store, arrays[i], entries[i]);
        else
            abandon(store, entries[i]);
    }
    pthread_rwlock_unlock(&store->lock);
    for (size_t i = 0; i < count; i++)
        destroy_entry(entries[i]);
    return ok || FAIL_HOST_MEMORY(&context->error);
}

bool store_delete(Store *store, Span ref, Stored *deleted) {
    pthread_rwlock_wrlock(&store->lock);
    Entry *entry = find(store, ref);
    const bool found = entry != NULL;
    if (found) {
        describe(entry, deleted);
        deleted->array.buffer = NULL;
        deleted->columns = (Names){0};
        table_remove(&store->by_id, entry->slot);
        if (entry->name)
            retire(store, entry->name);
    }
    pthread_rwlock_unlock(&store->lock);
    destroy_entry(entry);
    return found;
}

// The array that a token names may have been deleted since; its serial number still gives the
// place.
static const TableEntry *first_after(const Store *store, Span after, uint64_t serial) {
    const TableEntry *slot = table_find(&store->by_id, after);
    if (slot)
        return table_next(slot);
    for (slot = store->by_id.head; slot && ((Entry *)table_value(slot))->serial <= serial;)
        slot = table_next(slot);
    return slot;
}

bool store_list(Store *store, Context *context, Span after, size_t most, Stored **arrays,
                size_t *count, bool *has_more) {
    const Span token = context_copy(context, after);
    char *end = NULL;
    const bool shaped =
        token.length > 17 && strtoull(token.data, &end, 16) == store->instance && *end == '-';
    const uint64_t serial = shaped ? strtoull(end + 1, &end, 16) : 0;
    if (!token.data || (after.length > 0 && (!shaped || *end)))
        return FAIL(&context->error, ERROR_VALUE,
                    "'%.*s' is not a page token of this server; list from the start",
                    SPAN_PRINT(after));
    pthread_rwlock_rdlock(&store->lock);
    const TableEntry *slot = first_after(store, token, serial);
    bool ok = (*arrays = context_allocate(context, MIN(most, table_count(&store->by_id)),
                                          sizeof(Stored)));
    for (*count = 0; ok && slot && *count < most; slot = table_next(slot))
        ok = pin(table_value(slot), context, &(*arrays)[(*count)++]);
    *has_more = slot != NULL;
    pthread_rwlock_unlock(&store->lock);
    return ok;
}

size_t store_count(Store *store) {
    pthread_rwlock_rdlock(&store->lock);
    const size_t count = table_count(&store->by_id);
    pthread_rwlock_unlock(&store->lock);
    return count;
}

void store_suggest(Store *store, Suggestion *suggestion) {
    pthread_rwlock_rdlock(&store->lock);
    const TableEntry *slot = store->by_name.head;
    for (int i = 0; slot && i < MAX_SUGGESTED_NAMES; i++, slot = table_next(slot))
        if (((Name *)table_value(slot))->entry)
            suggestion_offer(suggestion, table_key(slot));
    pthread_rwlock_unlock(&store->lock);
}
