// The kernel that interprets tapes takes seconds to compile, so the build does that for the
// commonest GPUs.
#ifndef ARRAYD_BACKEND_CUDA_TAPE_IMAGES_H
#define ARRAYD_BACKEND_CUDA_TAPE_IMAGES_H

#include <stdint.h>

typedef struct {
    int capability; // the lowest that it runs on, up to the next major version
    const uint64_t *cubin;
} TapeImage;

// Up to one without a cubin. A build that has found no NVRTC lacks the list.
extern const TapeImage tape_images[] __attribute__((weak));

#endif
