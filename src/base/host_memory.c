#include "base/host_memory.h"

#include "base/numbers.h"

#include <malloc.h>
#include <unistd.h>

enum {
    ACCOUNT_STEP_BYTES = 64 << 10,
    LEAST_TRIMMED_BYTES = 32 << 20,
    // gRPC allocates for each message, and fresh pages for each would halve a stream's speed.
    LEAST_MAPPED_BYTES = 8 << 20,
    MOST_KEPT_BY_A_HEAP = 32 << 20,
    HEAPS_PER_CORE = 8, // glibc's
};

// malloc_trim does not reach what is free at the top of a thread's heap, so together those tops may
// keep no more than a quarter of the limit.
static void bound_heaps(size_t limit) {
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    const size_t heaps = HEAPS_PER_CORE * (size_t)MAX(cores, 1);
    mallopt(M_MMAP_THRESHOLD, LEAST_MAPPED_BYTES);
    mallopt(M_TRIM_THRESHOLD, (int)MIN(limit / 4 / heaps, MOST_KEPT_BY_A_HEAP));
}

void host_memory_open(HostMemory *memory, size_t limit, bool counts_results) {
    bound_heaps(limit);
    *memory =
        (HostMemory){limit, counts_results, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

void host_memory_settle(HostMemory *memory) {
    pthread_mutex_lock(&memory->mutex);
    while (memory->late_frees > 0)
        pthread_cond_wait(&memory->freed, &memory->mutex);
    pthread_mutex_unlock(&memory->mutex);
}

// malloc keeps what a thread has freed for that thread, so without this each of them could come to
// keep as much as the whole limit.
void host_memory_trim(HostMemory *memory) {
    pthread_mutex_lock(&memory->mutex);
    const bool is_due = memory->untrimmed > MAX(memory->limit / 8, LEAST_TRIMMED_BYTES);
    if (is_due)
        memory->untrimmed = 0;
    pthread_mutex_unlock(&memory->mutex);
    if (is_due)
        malloc_trim(0);
}

size_t host_memory_used(HostMemory *memory) {
    pthread_mutex_lock(&memory->mutex);
    const size_t used = memory->used;
    pthread_mutex_unlock(&memory->mutex);
    return used;
}

static size_t excess(size_t amount, size_t bound) {
    return amount > bound ? amount - bound : 0;
}

static size_t guarantee_of(const HostShare *share) {
    return share->has_guarantee ? share->memory->guarantee : 0;
}

// With the mutex held, as for the next five.
static void set_bytes(HostShare *share, size_t bytes) {
    HostMemory *memory = share->memory;
    const size_t borrowed = excess(bytes, guarantee_of(share));
    memory->untrimmed += excess(share->bytes, bytes);
    memory->used = memory->used - share->bytes + bytes;
    memory->borrowed = memory->borrowed - share->borrowed + borrowed;
    share->bytes = bytes;
    share->borrowed = borrowed;
}

static size_t reserve_of(const HostShare *share) {
    return guarantee_of(share) / 16;
}

// What the namespace could hold if the others held nothing.
static size_t ceiling_of(const HostShare *share) {
    return guarantee_of(share) + share->memory->limit / 2 - reserve_of(share);
}

static size_t room_of(const HostShare *share, bool is_small) {
    const HostMemory *memory = share->memory;
    const size_t common = excess(memory->limit / 2, memory->borrowed - share->borrowed);
    const size_t room = excess(guarantee_of(share) + common, share->bytes);
    // The second bound matters after new namespaces have made the guarantees smaller.
    return is_small ? room
                    : MIN(excess(room, reserve_of(share)), excess(memory->limit, memory->used));
}

// The room once `bytes` fit or no late free is left to wait for.
static size_t await_room(const HostShare *share, size_t bytes, bool is_small) {
    HostMemory *memory = share->memory;
    while (bytes > room_of(share, is_small) && memory->late_frees > 0)
        pthread_cond_wait(&memory->freed, &memory->mutex);
    return room_of(share, is_small);
}

static size_t room_to_keep(const HostShare *share) {
    return excess(ceiling_of(share) / 2, share->kept);
}

void host_share_join(HostShare *share, HostMemory *memory, bool has_callers) {
    pthread_mutex_lock(&memory->mutex);
    if (!share->memory) {
        share->memory = memory;
        memory->used += share->bytes;
    }
    if (has_callers && !share->has_guarantee) {
        share->has_guarantee = true;
        memory->guarantee = memory->limit / 2 / ++memory->namespaces;
    }
    set_bytes(share, share->bytes);
    pthread_mutex_unlock(&memory->mutex);
}

size_t host_share_used(HostShare *share) {
    if (!share->memory)
        return share->bytes;
    pthread_mutex_lock(&share->memory->mutex);
    const size_t bytes = share->bytes;
    pthread_mutex_unlock(&share->memory->mutex);
    return bytes;
}

bool host_share_check(HostShare *share, size_t bytes, Error *error) {
    if (!share || !share->memory || bytes <= HOST_ALLOWANCE_BYTES)
        return true;
    pthread_mutex_lock(&share->memory->mutex);
    const size_t ceiling = ceiling_of(share);
    pthread_mutex_unlock(&share->memory->mutex);
    return bytes <= ceiling ||
           FAIL(error, ERROR_MEMORY,
                "out of host memory: %s are needed, and --host-memory-limit lets a namespace hold "
                "%s; keep bulk data in stored arrays, which are uploaded and downloaded in pieces",
                bytes_text(bytes).text, bytes_text(ceiling).text);
}

// A decrease is given negated, and wraps around.
static void adjust(HostShare *share, size_t change, size_t kept_change) {
    if (!share)
        return;
    if (!share->memory) {
        share->bytes += change;
        share->kept += kept_change;
        return;
    }
    pthread_mutex_lock(&share->memory->mutex);
    set_bytes(share, share->bytes + change);
    share->kept += kept_change;
    pthread_mutex_unlock(&share->memory->mutex);
}

typedef enum { USE_REQUEST, USE_SMALL, USE_KEPT } Use;

static bool refuse_keeping(size_t kept, Error *error) {
    return FAIL(error, ERROR_MEMORY,
                "out of host memory: the namespace keeps %s for its stored arrays' entries and for "
                "jobs, which may fill half of its share of --host-memory-limit; delete arrays, or "
                "jobs that have ended",
                bytes_text(kept).text);
}

static bool take(HostShare *share, size_t bytes, Use use, Error *error) {
    const size_t kept_bytes = use == USE_KEPT ? bytes : 0;
    if (!share || !share->memory) {
        adjust(share, bytes, kept_bytes);
        return true;
    }
    HostMemory *memory = share->memory;
    pthread_mutex_lock(&memory->mutex);
    const size_t room = await_room(share, bytes, use == USE_SMALL);
    const size_t held = share->bytes, kept = share->kept;
    const bool may_keep = kept_bytes <= room_to_keep(share);
    const bool fits = may_keep && bytes <= room;
    if (fits) {
        set_bytes(share, held + bytes);
        share->kept += kept_bytes;
    }
    pthread_mutex_unlock(&memory->mutex);
    if (!may_keep)
        return refuse_keeping(kept, error);
    return fits ||
           (host_share_check(share, bytes, error) &&
            FAIL(error, ERROR_MEMORY,
                 "out of host memory: the namespace holds %s, and %s more would pass its share of "
                 "--host-memory-limit; keep bulk data in arrays, run fewer requests at once, or "
                 "delete jobs that have ended",
                 bytes_text(held).text, bytes_text(bytes).text));
}

bool host_share_take(HostShare *share, size_t bytes, Error *error) {
    return take(share, bytes, USE_REQUEST, error);
}

bool host_share_take_small(HostShare *share, size_t bytes, Error *error) {
    return take(share, bytes, bytes <= HOST_SMALL_BYTES ? USE_SMALL : USE_REQUEST, error);
}

void host_share_give(HostShare *share, size_t bytes) {
    adjust(share, -bytes, 0);
}

bool host_share_keep(HostShare *share, size_t bytes, Error *error) {
    return take(share, bytes, USE_KEPT, error);
}

size_t host_share_find_lack(HostShare *share, size_t bytes, Error *reason) {
    HostMemory *memory = share->memory;
    if (!memory)
        return 0;
    pthread_mutex_lock(&memory->mutex);
    const size_t room = await_room(share, bytes, true);
    const size_t kept = share->kept, lack = excess(bytes, MIN(room_to_keep(share), room));
    pthread_mutex_unlock(&memory->mutex);
    if (lack > 0)
        refuse_keeping(kept, reason);
    return lack;
}

void host_share_keep_anyway(HostShare *share, size_t bytes) {
    adjust(share, bytes, bytes);
}

void host_share_give_kept(HostShare *share, size_t bytes) {
    adjust(share, -bytes, -bytes);
}

// What an account that holds so much takes of its share.
static size_t counted_bytes(size_t held) {
    return (excess(held, HOST_ALLOWANCE_BYTES) + ACCOUNT_STEP_BYTES - 1) / ACCOUNT_STEP_BYTES *
           ACCOUNT_STEP_BYTES;
}

bool host_account_add(HostAccount *account, size_t bytes, Error *error) {
    if (bytes > SIZE_MAX / 2 - account->held)
        return FAIL_HOST_MEMORY(error);
    const size_t wanted = counted_bytes(account->held + bytes);
    if (account->share && wanted > account->taken) {
        if (!host_share_take(account->share, wanted - account->taken, error))
            return false;
        account->taken = wanted;
    }
    account->held += bytes;
    return true;
}

// Returns how much the account owes its share.
static size_t reduce(HostAccount *account, size_t bytes) {
    account->held -= bytes;
    const size_t surplus = excess(account->taken, counted_bytes(account->held));
    account->taken -= surplus;
    return surplus;
}

void host_account_remove(HostAccount *account, size_t bytes) {
    const size_t surplus = reduce(account, bytes);
    if (surplus > 0)
        host_share_give(account->share, surplus);
}

LateFree host_account_remove_late(HostAccount *account, size_t bytes) {
    const size_t surplus = reduce(account, bytes);
    if (surplus == 0 || !account->share->memory) {
        host_share_give(account->share, surplus);
        return (LateFree){0};
    }
    HostMemory *memory = account->share->memory;
    pthread_mutex_lock(&memory->mutex);
    memory->late_frees++;
    pthread_mutex_unlock(&memory->mutex);
    return (LateFree){account->share, surplus};
}

void host_finish_late_free(LateFree late) {
    if (!late.share)
        return;
    HostMemory *memory = late.share->memory;
    pthread_mutex_lock(&memory->mutex);
    set_bytes(late.share, late.share->bytes - late.bytes);
    memory->late_frees--;
    pthread_cond_broadcast(&memory->freed);
    pthread_mutex_unlock(&memory->mutex);
}
