// The files of kernels/, embedded at build time by cmake/embed.cmake.
#ifndef ARRAYD_BACKEND_CUDA_SOURCES_H
#define ARRAYD_BACKEND_CUDA_SOURCES_H

typedef struct {
    const char *name, *text;
} KernelSource;

// Ends with an entry whose name is NULL.
extern const KernelSource kernel_sources[];

#endif
