// Device memory, counted against the device's limit and the caller's quota.
#ifndef ARRAYD_BACKEND_DEVICE_H
#define ARRAYD_BACKEND_DEVICE_H

#include "array/buffer.h"
#include "backend/backend.h"

static inline bool device_is_cpu(const Device *device) {
    return strcmp(device->backend->kind, "cpu") == 0;
}

// Bytes left under the limit.
size_t device_room(const Device *device);

// Bytes left of the caller's quota, on all devices together.
size_t device_quota_room(const Context *context);

// Bytes taken from the system: in use, or kept for reuse.
size_t device_reserved(Device *device);

// Gives back what is only kept for reuse.
void device_trim(Device *device);

// Call it after closing its lanes and freeing its buffers.
void device_close(Device *device);

// `bytes` is not 0. With a lane, the memory is usable in that lane's order, and must be freed by
// then too; with NULL it is usable at once.
void *device_allocate(Device *device, Lane *lane, Context *context, size_t bytes);
void device_free(Device *device, Lane *lane, Context *context, void *memory, size_t bytes);

// An uninitialised buffer, which the context holds; retain it to keep it longer.
Buffer *device_create_buffer(Device *device, Lane *lane, Context *context, size_t bytes);

// The same for memory from device_allocate. On failure the memory is still the caller's.
Buffer *device_adopt_buffer(Device *device, Context *context, void *memory, size_t bytes);

// For a buffer that the context has pinned. If nobody else holds it, this moves its memory to a
// buffer that counts as made by the context. Otherwise it gives the buffer itself. NULL on failure.
Buffer *device_take_over_buffer(Context *context, Buffer *pinned);

// Takes a block that no kernel uses and no request is charged for, to cache it or to free it.
void device_keep_idle(Device *device, MemoryBlock block);

#endif
