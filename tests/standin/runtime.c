// The runtime's calls. Everything happens at once, but for a copy on a stream without a priority,
// as a transfer's is. That happens as late as it may, so that a missing wait shows.
#include "standin.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define USES(object) (standin_require((object), 1, __func__), cudaSuccess)
#define CREATES(result, bytes) (*(result) = standin_create(bytes), cudaSuccess)
#define DESTROYS(object) (standin_destroy((object), __func__), cudaSuccess)

// What the hardware "has" beyond this is refused, as if another program held it.
#define LARGEST_ALLOCATION ((size_t)1 << 30)

cudaError_t cudaDriverGetVersion(int *driverVersion) {
    *driverVersion = CUDART_VERSION;
    return cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    *prop = (struct cudaDeviceProp){.name = "Stand-in",
                                    .totalGlobalMem = 4 * LARGEST_ALLOCATION,
                                    .major = 9,
                                    .multiProcessorCount = 2};
    return cudaSuccess;
}
// Only the first GPU has memory pools, so that both ways to allocate are used.
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    *value = device == 0;
    return cudaSuccess;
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
    return USES(memPool);
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep) {
    return USES(memPool);
}
cudaError_t cudaMalloc(void **devPtr, size_t size) {
    return size > LARGEST_ALLOCATION ? cudaErrorMemoryAllocation : CREATES(devPtr, size);
}
cudaError_t cudaFree(void *devPtr) {
    return devPtr ? DESTROYS(devPtr) : cudaSuccess;
}
cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
    standin_require(hStream, 1, __func__);
    return cudaMalloc(devPtr, size);
}
cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream) {
    standin_require(hStream, 1, __func__);
    return DESTROYS(devPtr);
}
cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags) {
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
    finish_copy(stream);
    *stream = (struct CUstream_st){stream->defers, dst, src, count};
    return stream->defers ? cudaSuccess : finish_copy(stream);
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
    return finish_copy(stream);
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return finish_copy(stream);
}
cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return CREATES(event, 1);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return DESTROYS(event);
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    standin_require(event, 1, __func__);
    return USES(stream);
}
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    *ms = 0;
    standin_require(start, 1, __func__);
    return USES(end);
}
