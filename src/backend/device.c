#include "backend/device.h"

#include <stdlib.h>

size_t device_room(const Device *device) {
    const size_t used = atomic_load(&device->memory_used);
    return used < device->memory_limit ? device->memory_limit - used : 0;
}

size_t device_reserved(Device *device) {
    const size_t held = atomic_load(&device->memory_used) + block_cache_bytes(&device->freed);
    const size_t pooled = device->backend->reserved ? device->backend->reserved(device) : 0;
    return MAX(held, pooled);
}

static void trim_cache(Device *device, size_t most) {
    for (MemoryBlock block; block_cache_evict(&device->freed, most, &block);)
        device->backend->free(device, NULL, block.memory, block.bytes);
}

void device_trim(Device *device) {
    trim_cache(device, 0);
    if (device->backend->trim)
        device->backend->trim(device);
}

void device_close(Device *device) {
    trim_cache(device, 0);
    device->backend->close(device);
}

// The bytes are reserved already, so the cache may keep only what the limit still has room for.
static void *obtain(Device *device, Lane *lane, size_t bytes, Error *error) {
    void *memory = block_cache_take(&device->freed, bytes);
    if (memory)
        return memory;
    trim_cache(device, device_room(device));
    if ((memory = device->backend->allocate(device, lane, bytes, error)) || error_failed(error))
        return memory;
    trim_cache(device, 0);
    return device->backend->allocate(device, lane, bytes, error);
}

// Adds to a count unless that would pass the limit.
static bool reserve(atomic_size_t *count, size_t limit, size_t bytes) {
    size_t used = atomic_load(count);
    do {
        if (bytes > limit || used > limit - bytes)
            return false;
    } while (!atomic_compare_exchange_weak(count, &used, used + bytes));
    return true;
}

// Under AddressSanitizer, new memory holds NaN in every float, so that the tests see an element
// that is read before it is written.
static void poison(const Device *device, void *memory, size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
    enum { POISONED_BYTES = 64 << 20 };
    if (device->backend->synchronous)
        memset(memory, 0xff, MIN(bytes, POISONED_BYTES));
#else
    (void)device, (void)memory, (void)bytes;
#endif
}

static Tenant *payer_of(const Context *context) {
    return context->memory.is_paid ? NULL : context->caller.tenant;
}

size_t device_quota_room(const Context *context) {
    const size_t quota = context->caller.quota;
    return payer_of(context) && quota ? quota - MIN(quota, atomic_load(&payer_of(context)->bytes))
                                      : SIZE_MAX;
}

static bool charge(Context *context, size_t bytes) {
    Tenant *payer = payer_of(context);
    const size_t quota = context->caller.quota;
    while (payer && !reserve(&payer->bytes, quota ? quota : SIZE_MAX, bytes))
        if (!context->memory.reclaim || !context->memory.reclaim(context, NULL, bytes))
            return FAIL(
                &context->error, ERROR_MEMORY,
                "out of memory: %s are needed and %s are free of the namespace's quota of %s; "
                "delete stored arrays or work on a part",
                bytes_text(bytes).text, bytes_text(device_quota_room(context)).text,
                bytes_text(quota).text);
    return true;
}

static void refund(Tenant *payer, size_t bytes) {
    if (payer)
        atomic_fetch_sub(&payer->bytes, bytes);
}

static void *allocate_within_limit(Device *device, Lane *lane, Context *context, size_t bytes) {
    const MemoryAccount *account = &context->memory;
    bool reserved;
    do {
        reserved = reserve(&device->memory_used, device->memory_limit, bytes);
        if (reserved) {
            void *memory = obtain(device, lane, bytes, &context->error);
            if (memory)
                return memory;
            atomic_fetch_sub(&device->memory_used, bytes);
        }
    } while (context_check(context) && account->reclaim &&
             account->reclaim(context, device, bytes));

    error_set(&context->error, ERROR_MEMORY,
              "out of memory on %s: %s are needed and %s are free of a limit of %s%s; delete "
              "stored arrays or work on a part",
              device->name, bytes_text(bytes).text, bytes_text(device_room(device)).text,
              bytes_text(device->memory_limit).text,
              reserved ? ", but the device could not provide them: other programs may hold it"
                       : "");
    return NULL;
}

void *device_allocate(Device *device, Lane *lane, Context *context, size_t bytes) {
    MemoryAccount *account = &context->memory;
    if (!context_check(context) || !charge(context, bytes))
        return NULL;
    void *memory = allocate_within_limit(device, lane, context, bytes);
    if (memory) {
        poison(device, memory, bytes);
        account->held += bytes;
        account->peak = MAX(account->peak, account->held);
    } else {
        refund(payer_of(context), bytes);
    }
    return memory;
}

void device_keep_idle(Device *device, MemoryBlock block) {
    const size_t most_cached = device->memory_limit / 8;
    if (block.bytes <= most_cached) {
        block = block_cache_put(&device->freed, block);
        trim_cache(device, most_cached);
    }
    if (block.memory)
        device->backend->free(device, NULL, block.memory, block.bytes);
}

// Memory that a lane frees may still be in use by its kernels.
static void release(Device *device, Lane *lane, void *memory, size_t bytes) {
    if (lane && !device->backend->synchronous)
        device->backend->free(device, lane, memory, bytes);
    else
        device_keep_idle(device, (MemoryBlock){memory, bytes});
    atomic_fetch_sub(&device->memory_used, bytes);
}

void device_free(Device *device, Lane *lane, Context *context, void *memory, size_t bytes) {
    release(device, lane, memory, bytes);
    context->memory.held -= bytes;
    refund(payer_of(context), bytes);
}

static void free_buffer_data(Buffer *buffer) {
    if (!buffer->data)
        return;
    refund(buffer->payer, buffer->bytes);
    release(buffer->device, NULL, buffer->data, buffer->bytes);
}

static void leave_maker(void *object) {
    Buffer *buffer = object;
    if (buffer->data)
        buffer->maker->memory.held -= buffer->bytes;
    buffer->maker = NULL;
    buffer_release(buffer);
}

Buffer *device_adopt_buffer(Device *device, Context *context, void *memory, size_t bytes) {
    Buffer *buffer = malloc(sizeof *buffer);
    if (!buffer) {
        (void)FAIL_HOST_MEMORY(&context->error);
        return NULL;
    }
    *buffer = (Buffer){.references = 1,
                       .device = device,
                       .bytes = bytes,
                       .free_data = free_buffer_data,
                       .maker = context,
                       .payer = payer_of(context)};
    if (!context_defer(context, leave_maker, buffer))
        return NULL;
    buffer->data = memory;
    return buffer;
}

Buffer *device_take_over_buffer(Context *context, Buffer *pinned) {
    if (atomic_load(&pinned->references) > 1 || pinned->free_data != free_buffer_data ||
        pinned->payer != payer_of(context))
        return pinned;
    Buffer *own = device_adopt_buffer(pinned->device, context, pinned->data, pinned->bytes);
    if (own) {
        pinned->data = NULL;
        context->memory.held += own->bytes;
    }
    return own;
}

Buffer *device_create_buffer(Device *device, Lane *lane, Context *context, size_t bytes) {
    Buffer *buffer = device_adopt_buffer(device, context, NULL, bytes);
    if (buffer && bytes && !(buffer->data = device_allocate(device, lane, context, bytes)))
        return NULL;
    return buffer;
}
