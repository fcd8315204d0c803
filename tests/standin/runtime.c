// The runtime's calls. Everything happens at once, but for a copy on a stream without a priority,
// as a transfer's is. That happens as late as it may, so that a missing wait shows. Likewise
// a stream passes an event only when it is waited for.
#include "standin.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define USES(object) (standin_require((object), 1, __func__), cudaSuccess)
#define CREATES(result, bytes) (*(result) = standin_create(bytes), cudaSuccess)
#define DESTROYS(object) (standin_destroy((object), __func__), cudaSuccess)
#define FAULT(kind)                                                                                \
    const int fault = standin_fault(kind);                                                         \
    if (fault)                                                                                     \
    return (cudaError_t)fault

// What the hardware "has" beyond this is refused, as if another program held it.
#define LARGEST_ALLOCATION (STANDIN_MEMORY / 4)

static atomic_size_t pooled_bytes;

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) {
    *runtimeVersion = standin_setting("STANDIN_RUNTIME", CUDART_VERSION);
    return cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    *prop =
        (struct cudaDeviceProp){.name = "Stand-in",
                                .totalGlobalMem = STANDIN_MEMORY,
                                .major = standin_capability(device) / 10,
                                .minor = standin_capability(device) % 10,
                                .multiProcessorCount = standin_setting("STANDIN_PROCESSORS", 2)};
    return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    switch (attr) {
    case cudaDevAttrKernelExecTimeout:
        *value = standin_setting("STANDIN_WATCHDOG", 0);
        return cudaSuccess;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio:
        *value = standin_setting("STANDIN_DOUBLE_RATIO", 2);
        return cudaSuccess;
    case cudaDevAttrMemoryPoolsSupported:
        // Only the first GPU has them, and not an old one, so that both ways to allocate are used.
        *value = device == 0 && standin_capability(0) >= 60;
        return standin_driver() >= 11020 ? cudaSuccess : cudaErrorInvalidValue;
    default:
        return cudaErrorInvalidValue;
    }
}
cudaError_t cudaGetLastError(void) {
    return cudaSuccess;
}
const char *cudaGetErrorString(cudaError_t error) {
    return "an error of the stand-in";
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device) {
    return CREATES(memPool, 1);
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value) {
    return USES(memPool);
}
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value) {
    *(uint64_t *)value = pooled_bytes;
    return USES(memPool);
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep) {
    return USES(memPool);
}
cudaError_t cudaMalloc(void **devPtr, size_t size) {
    FAULT("allocate");
    const bool fits = size <= LARGEST_ALLOCATION && standin_held() + size <= STANDIN_MEMORY;
    return fits ? CREATES(devPtr, size) : cudaErrorMemoryAllocation;
}
cudaError_t cudaFree(void *devPtr) {
    return devPtr ? DESTROYS(devPtr) : cudaSuccess;
}
cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
    standin_require(hStream, 1, __func__);
    const cudaError_t status = cudaMalloc(devPtr, size);
    pooled_bytes += status == cudaSuccess ? size : 0;
    return status;
}
cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream) {
    standin_require(hStream, 1, __func__);
    pooled_bytes -= standin_destroy(devPtr, __func__);
    return cudaSuccess;
}
cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags) {
    FAULT("allocate");
    return CREATES(pHost, size);
}
cudaError_t cudaFreeHost(void *ptr) {
    return DESTROYS(ptr);
}
cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
    standin_require(devPtr, count, __func__);
    memset(devPtr, value, count);
    return USES(stream);
}

struct CUstream_st {
    bool defers;
    void *to;
    const void *from;
    size_t count;
    atomic_long waits;
};

struct CUevent_st {
    cudaStream_t stream;
    long waits; // of the stream, when it was recorded
};

static cudaError_t finish_copy(cudaStream_t stream) {
    standin_require(stream, 1, __func__);
    if (stream->count == 0)
        return cudaSuccess;
    standin_require(stream->to, stream->count, __func__);
    standin_require(stream->from, stream->count, __func__);
    memcpy(stream->to, stream->from, stream->count);
    stream->count = 0;
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    FAULT("copy");
    finish_copy(stream);
    stream->to = dst, stream->from = src, stream->count = count;
    return stream->defers ? cudaSuccess : finish_copy(stream);
}

static atomic_bool has_peer_access[2]; // of the first two GPUs, to the other one

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice) {
    *canAccessPeer = standin_setting("STANDIN_PEERS", 0) && device + peerDevice == 1;
    return cudaSuccess;
}
cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
    has_peer_access[standin_device()] = true;
    return cudaSuccess;
}
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const struct cudaMemAccessDesc *descList,
                                 size_t count) {
    has_peer_access[descList->location.id] = true;
    return cudaSuccess;
}
cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream) {
    FAULT("peer");
    standin_require(stream, 1, __func__);
    standin_require(dst, count, __func__);
    if (!has_peer_access[dstDevice] || srcDevice + dstDevice != 1)
        return cudaErrorPeerAccessNotEnabled;
    memcpy(dst, src, count);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
    *leastPriority = *greatestPriority = 0;
    return cudaSuccess;
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags) {
    *pStream = standin_create(sizeof **pStream);
    (*pStream)->defers = true;
    return cudaSuccess;
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority) {
    return CREATES(pStream, sizeof **pStream);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return DESTROYS(stream);
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    if (stream == cudaStreamLegacy)
        return cudaSuccess;
    FAULT("wait");
    finish_copy(stream);
    stream->waits++;
    return cudaSuccess;
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return cudaStreamSynchronize(stream);
}
cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return CREATES(event, sizeof **event);
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreate(event);
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
    standin_require(event, 1, __func__);
    return event->stream->waits > event->waits ? cudaSuccess : cudaErrorNotReady;
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return USES(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return DESTROYS(event);
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    standin_require(event, 1, __func__);
    standin_require(stream, 1, __func__);
    *event = (struct CUevent_st){stream, stream->waits};
    return cudaSuccess;
}
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    *ms = 0;
    standin_require(start, 1, __func__);
    return USES(end);
}
