// The driver and the GPUs that the environment asks for, and the faults; standin.h lists the
// variables.
#include "standin.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

int standin_setting(const char *name, int fallback) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

int standin_driver(void) {
    return standin_setting("STANDIN_DRIVER", CUDART_VERSION);
}

int standin_capability(int device) {
    char *given = getenv("STANDIN_GPUS"), *list = given ? given : "90 90";
    long capability = 0;
    for (int i = 0; i <= device; i++)
        capability = strtol(list, &list, 10);
    return (int)capability;
}

int standin_fault(const char *kind) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    const char *path = getenv("STANDIN_FAULT");
    FILE *file = path ? fopen(path, "r+e") : NULL;
    if (!file)
        return 0;
    char line[64] = "", *rest = line + strlen(kind);
    int status = 0;
    pthread_mutex_lock(&mutex);
    if (fgets(line, sizeof line, file) && strncmp(line, kind, strlen(kind)) == 0) {
        const long left = strtol(rest, &rest, 10), forced = strtol(rest, NULL, 10);
        status = left > 0 ? 0 : (int)forced;
        rewind(file);
        // Padded, so that no digit of a longer line is left.
        fprintf(file, "%s %ld %ld  ", kind, left > 0 ? left - 1 : -1, forced);
    }
    fclose(file);
    pthread_mutex_unlock(&mutex);
    return status;
}

CUresult cuDriverGetVersion(int *driverVersion) {
    *driverVersion = standin_driver();
    return CUDA_SUCCESS;
}
CUresult cuInit(unsigned Flags) {
    return (CUresult)standin_setting("STANDIN_INIT_STATUS",
                                     standin_capability(0) ? 0 : CUDA_ERROR_NO_DEVICE);
}
CUresult cuDeviceGetCount(int *count) {
    for (*count = 0; standin_capability(*count);)
        ++*count;
    return CUDA_SUCCESS;
}
CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return CUDA_SUCCESS;
}
CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
    snprintf(name, (size_t)len, "Stand-in");
    return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
    *pi = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? standin_capability(dev) / 10
          : attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? standin_capability(dev) % 10
                                                                   : -1;
    return *pi < 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev) {
    *bytes = STANDIN_MEMORY;
    return CUDA_SUCCESS;
}

// Recent NVRTCs look here for the driver's cache of compiled code, and do without it.
CUresult cuGetExportTable(const void **ppExportTable, const CUuuid *pExportTableId) {
    return CUDA_ERROR_NOT_SUPPORTED;
}
