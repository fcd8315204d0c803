// Which device is current, and which owns what.
#include "standin.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

typedef struct Owned {
    struct Owned *prev, *next;
    uintptr_t start;
    size_t bytes;
    int device;
} Owned;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Owned *owned;

// A thread has none until it selects one, so that relying on the default is caught too.
static _Thread_local int current = -1;

static void fail(const char *call, const char *problem) {
    fprintf(stderr, "stand-in: %s under device %d: %s\n", call, current, problem);
    abort();
}

cudaError_t cudaSetDevice(int device) {
    current = device;
    return standin_capability(device) ? cudaSuccess : cudaErrorInvalidDevice;
}

int standin_device(void) {
    return current;
}

size_t standin_held(void) {
    size_t bytes = 0;
    pthread_mutex_lock(&mutex);
    for (const Owned *entry = owned; entry; entry = entry->next)
        bytes += entry->device == current ? entry->bytes : 0;
    pthread_mutex_unlock(&mutex);
    return bytes;
}

void *standin_create(size_t bytes) {
    Owned *entry = malloc(sizeof *entry);
    void *object = calloc(1, bytes);
    if (current < 0 || !entry || !object)
        fail("an allocation", "no device was selected, or the host has no memory");
    *entry = (Owned){.start = (uintptr_t)object, .bytes = bytes, .device = current};
    pthread_mutex_lock(&mutex);
    DL_PREPEND(owned, entry);
    pthread_mutex_unlock(&mutex);
    return object;
}

static Owned *find(const void *address) {
    pthread_mutex_lock(&mutex);
    Owned *entry = owned;
    while (entry && (uintptr_t)address - entry->start >= entry->bytes)
        entry = entry->next;
    pthread_mutex_unlock(&mutex);
    return entry;
}

void standin_require(const void *address, size_t bytes, const char *call) {
    const Owned *entry = find(address);
    if (!entry || entry->device != current ||
        (uintptr_t)address - entry->start + bytes > entry->bytes)
        fail(call, "it uses something that this device does not own");
}

void standin_forbid_foreign(const void *address, const char *call) {
    if (find(address))
        standin_require(address, 1, call);
}

size_t standin_destroy(void *object, const char *call) {
    standin_require(object, 1, call);
    Owned *entry = find(object);
    pthread_mutex_lock(&mutex);
    DL_DELETE(owned, entry);
    pthread_mutex_unlock(&mutex);
    const size_t bytes = entry->bytes;
    free(entry);
    free(object);
    return bytes;
}
