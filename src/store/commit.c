// Changes to a store. Each is a transaction: all that can fail comes first, then the disk, and then
// every name changes under the lock.
#include "base/clock.h"
#include "store/disk/changes.h"
#include "store/entry.h"
#include "store/store.h"

#include <inttypes.h>
#include <stdio.h>

#define DEFAULT_GRACE (86400 * SECOND) // of the default lease

typedef struct {
    Entry *old, *new; // either may be NULL
    Stored *stored;   // what the new one is made from, and then its description
    bool is_extensible;
    const Overwrite *overwrite; // optional: how the new one differs from the old
} Change;

typedef struct {
    Store *store;
    Context *context;
    const Terms *terms;
    Change *changes;
    size_t count;
    bool (*write)(void *argument);
    void *argument;
    Pointers claims;
} Transaction;

// A ref that is missing stands for itself.
static Span key_of(const Store *store, Span ref) {
    const Entry *entry = table_get(&store->by_id, ref);
    return entry ? entry_key(entry) : ref;
}

static bool any_is_claimed(const Store *store, const Span *refs, size_t count, const Terms *terms) {
    for (size_t i = 0; store->claims.head && i < count + terms->condition_count; i++)
        if (claim_is_held(store,
                          key_of(store, i < count ? refs[i] : terms->conditions[i - count].name)))
            return true;
    return false;
}

static bool check_terms(const Store *store, const Terms *terms, Error *error) {
    if (terms->grace && !terms->lease)
        return FAIL(error, ERROR_VALUE, "grace_s needs ttl_s, the lease that it follows");
    if (terms->persist && !store->depot->disk)
        return FAIL(error, ERROR_VALUE, "persist needs a server that was started with --data-dir");
    for (size_t i = 0; i < terms->condition_count; i++) {
        const Condition *wanted = &terms->conditions[i];
        const Entry *entry = entry_find(store, wanted->name);
        const uint64_t version = entry ? entry->version : 0;
        if (wanted->check &&
            !wanted->check(wanted, entry ? table_key(entry->slot) : span_of(""), error))
            return false;
        if (!wanted->check && version != wanted->version)
            return FAIL(
                error, ERROR_CONFLICT, "if_version: '%.*s' has version %" PRIu64 "%s, not %" PRIu64,
                SPAN_PRINT(wanted->name), version, entry ? "" : " (it is absent)", wanted->version);
    }
    return true;
}

bool store_check_terms(Store *store, const Terms *terms, Error *error) {
    if (!terms->persist && (terms->lease || !terms->grace) && terms->condition_count == 0)
        return true;
    pthread_mutex_lock(&store->mutex);
    const bool ok = check_terms(store, terms, error);
    pthread_mutex_unlock(&store->mutex);
    return ok;
}

// Takes the lock whatever the outcome, waits for the refs' other writers, and checks the terms.
static bool begin(Transaction *transaction, const Span *refs, size_t count) {
    Store *store = transaction->store;
    Context *context = transaction->context;
    transaction->changes = context_allocate(context, count, sizeof(Change));
    pthread_mutex_lock(&store->mutex);
    while (any_is_claimed(store, refs, count, transaction->terms))
        if (!claim_wait(store, context))
            return false;
    return transaction->changes && check_terms(store, transaction->terms, &context->error);
}

// Lapsed arrays make way for new ones, as further changes of the transaction.
static bool make_way(Transaction *transaction) {
    Store *store = transaction->store;
    Context *context = transaction->context;
    const size_t most = (size_t)store->depot->options.max_arrays, own = transaction->count;
    size_t added = 0;
    for (size_t i = 0; i < own; i++)
        added += !transaction->changes[i].old;
    added -= MIN(added, transaction->terms->replaced);
    if (!added)
        return true;
    Error reason = {0};
    const size_t too_many = most && store->count + added > most ? store->count + added - most : 0;
    if (too_many > 0)
        error_set(&reason, ERROR_TOO_LARGE, "the namespace may have up to %zu arrays; delete some",
                  most);
    const size_t lack =
        host_share_find_lack(&store->tenant.host, added * ENTRY_HOST_BYTES, &reason);
    const size_t total = own + MAX(too_many, (lack + ENTRY_HOST_BYTES - 1) / ENTRY_HOST_BYTES);
    if (total == own)
        return true;
    Change *changes = context_allocate(context, total, sizeof *changes);
    if (!changes)
        return false;
    transaction->changes = memcpy(changes, transaction->changes, own * sizeof *changes);
    for (Entry *entry = store->lapsed;
         transaction->count < total && (entry = leases_find_lapsed(store, entry));
         entry = entry->next_lapsed) {
        entry->is_leaving = true;
        changes[transaction->count++].old = entry;
    }
    return transaction->count == total || FAIL(&context->error, reason.kind, "%s", reason.message);
}

static bool prepare(Transaction *transaction) {
    Store *store = transaction->store;
    for (size_t i = 0; i < transaction->count; i++) {
        Change *change = &transaction->changes[i];
        if (!change->stored)
            continue;
        Buffer *buffer = change->stored->array.buffer;
        change->stored->device = buffer->device;
        if (!(change->new = entry_prepare(store, change->stored)))
            return FAIL_HOST_MEMORY(&transaction->context->error);
        if (store->depot->disk && !data_root_reserve(store->depot->disk, change->new->version,
                                                     &transaction->context->error))
            return false;
        change->new->is_extensible = change->is_extensible;
        entry_describe(change->new, change->stored);
        change->stored->array.buffer = buffer;
    }
    return true;
}

// Any claim that exists is this transaction's own.
static bool claim(Transaction *transaction, Span key) {
    Store *store = transaction->store;
    if (claim_is_held(store, key))
        return true;
    TableEntry *taken = claim_take(store, key, &transaction->context->error);
    if (taken && !context_push(transaction->context, &transaction->claims, taken)) {
        claim_release(store, taken);
        return false;
    }
    return taken != NULL;
}

static bool claim_all(Transaction *transaction) {
    const Terms *terms = transaction->terms;
    bool ok = true;
    for (size_t i = 0; ok && i < transaction->count; i++) {
        const Change *change = &transaction->changes[i];
        ok = claim(transaction, entry_key(change->old ? change->old : change->new));
    }
    for (size_t i = 0; ok && i < terms->condition_count; i++)
        ok = claim(transaction, key_of(transaction->store, terms->conditions[i].name));
    return ok;
}

static bool is_on_disk(const Entry *entry) {
    return entry && entry->is_persisted;
}

static bool describe_for_disk(Context *context, const Change *change, FolderChange *filed) {
    filed->old = is_on_disk(change->old) ? change->old->file : NULL;
    if (!is_on_disk(change->new))
        return true;
    Description *value = context_allocate(context, 1, sizeof *value);
    ValuePart *part = context_allocate(context, 1, sizeof *part);
    if (!value || !part)
        return false;
    *value = store_description(change->stored, part);
    filed->value = value;
    filed->overwrites = change->overwrite;
    filed->overwrite_count = change->overwrite != NULL;
    return true;
}

// Without the lock. It reads only what does not change while the keys are claimed.
static bool write_to_disk(const Transaction *transaction) {
    Context *context = transaction->context;
    FolderChange *filed = context_allocate(context, transaction->count, sizeof *filed);
    bool ok = filed != NULL;
    for (size_t i = 0; ok && i < transaction->count; i++)
        ok = describe_for_disk(context, &transaction->changes[i], &filed[i]);
    ok = ok && folder_commit(&transaction->store->folder, context, filed, transaction->count);
    for (size_t i = 0; ok && i < transaction->count; i++)
        if (filed[i].file)
            transaction->changes[i].new->file = filed[i].file;
    return ok;
}

static bool do_slow_part(Transaction *transaction) {
    bool touches_disk = false;
    for (size_t i = 0; i < transaction->count; i++)
        touches_disk |=
            is_on_disk(transaction->changes[i].old) || is_on_disk(transaction->changes[i].new);
    if (!touches_disk && !transaction->write)
        return true;
    if (!claim_all(transaction))
        return false;
    pthread_mutex_unlock(&transaction->store->mutex);
    const bool ok = (!transaction->write || transaction->write(transaction->argument)) &&
                    (!touches_disk || write_to_disk(transaction));
    pthread_mutex_lock(&transaction->store->mutex);
    return ok;
}

static void publish(Store *store, Change *change) {
    if (change->old)
        entry_withdraw(store, change->old);
    if (change->new) {
        entry_publish(store, change->new, change->stored->array.buffer);
        entry_describe(change->new, change->stored);
    }
    change->new = NULL;
}

static void abandon(Store *store, Change *change) {
    if (change->old)
        change->old->is_leaving = false;
    if (change->new)
        entry_abandon(store, change->new);
    change->old = NULL;
}

// Makes the changes if all is `ok` so far, and lets go of the lock.
static bool finish(Transaction *transaction, bool ok) {
    Store *store = transaction->store;
    ok = ok && make_way(transaction) && prepare(transaction) && do_slow_part(transaction);
    for (size_t i = 0; i < transaction->count; i++)
        (ok ? publish : abandon)(store, &transaction->changes[i]);
    for (size_t i = 0; i < transaction->claims.count; i++)
        claim_release(store, transaction->claims.items[i]);
    pthread_mutex_unlock(&store->mutex);
    for (size_t i = 0; i < transaction->count; i++)
        entry_destroy(store, ok ? transaction->changes[i].old : transaction->changes[i].new);
    transaction->context->has_committed |= ok && transaction->count > 0;
    return ok;
}

static void apply_terms(const Store *store, const Terms *terms, const Entry *old, Stored *stored) {
    stored->is_persisted = terms->has_persist ? terms->persist : is_on_disk(old) && !old->is_hidden;
    const bool is_default = !terms->lease && !stored->name[0] && !stored->is_persisted;
    stored->lease = is_default ? store->depot->options.handle_ttl_s * SECOND : terms->lease;
    stored->grace = is_default ? DEFAULT_GRACE : terms->grace;
}

bool store_commit(Store *store, Context *context, Stored *const *arrays, size_t count,
                  const Terms *terms) {
    Span *names = context_allocate(context, count, sizeof *names);
    if (!names)
        return false;
    for (size_t i = 0; i < count; i++)
        names[i] = span_of(arrays[i]->name);
    Transaction transaction = {store, context, terms};
    bool ok = begin(&transaction, names, count);
    for (size_t i = 0; ok && i < count; i++)
        if (arrays[i]->id[0] && table_find(&store->by_id, span_of(arrays[i]->id)))
            ok = FAIL(&context->error, ERROR_CONFLICT, "the id '%s' is taken", arrays[i]->id);
    for (size_t i = 0; ok && i < count; i++) {
        const Name *name = table_get(&store->by_name, names[i]);
        Entry *old = name ? name->entry : NULL;
        apply_terms(store, terms, old, arrays[i]);
        if (old)
            old->is_leaving = true;
        transaction.changes[transaction.count++] = (Change){old, NULL, arrays[i]};
    }
    return finish(&transaction, ok);
}

// With no `found`, the refs are the ids of hidden entries.
bool store_remove(Store *store, Context *context, const Span *refs, size_t count,
                  const Terms *terms, Found *found) {
    Transaction transaction = {store, context, terms};
    const bool ok = begin(&transaction, refs, count);
    for (size_t i = 0; ok && i < count; i++) {
        Entry *entry = found ? entry_find(store, refs[i]) : table_get(&store->by_id, refs[i]);
        if (found)
            snprintf(found[i].id, STORE_ID_BYTES, "%s", entry ? table_key(entry->slot).data : "");
        if (entry && !entry->is_leaving) {
            entry->is_leaving = true;
            transaction.changes[transaction.count++].old = entry;
        }
    }
    return finish(&transaction, ok);
}

bool store_remove_hidden(Store *store, Context *context, const Span *ids, size_t count) {
    return store_remove(store, context, ids, count, &(Terms){0}, NULL);
}

bool store_revise(Store *store, Context *context, Revision *revision, Stored *next,
                  const Overwrite *overwrite, bool (*write)(void *argument), void *argument) {
    const Array array = next->array;
    *next = revision->current;
    next->id[0] = '\0';
    next->array = array;
    if (next->columns.buffer && !buffer_hand_to(context, buffer_retain(next->columns.buffer)))
        return false;
    // A copy under another name shares the buffer, but not the room after it.
    const bool is_shared = array.buffer == revision->current.array.buffer && !revision->capacity;
    Change change = {revision->entry, NULL, next, array.buffer->block && !is_shared, overwrite};
    Transaction transaction = {store, context, &(Terms){0}, &change, 1, write, argument};
    pthread_mutex_lock(&store->mutex);
    next->lease = revision->entry->lease;
    next->grace = revision->entry->grace;
    if (!finish(&transaction, true))
        return false;
    revision->entry = NULL;
    return true;
}
