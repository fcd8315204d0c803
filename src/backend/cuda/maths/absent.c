// maths.h for a build without the libraries' headers.
#include "backend/cuda/maths.h"

bool gpu_call_library(Lane *lane, Context *context, const LibraryCall *call) {
    (void)lane;
    return FAIL(&context->error, ERROR_UNAVAILABLE,
                "this arrayd was built without %s; build it with a CUDA toolkit that has the "
                "headers of cuBLAS, cuSOLVER and cuFFT",
                call->routine == LIBRARY_MULTIPLY  ? "cuBLAS"
                : call->routine == LIBRARY_FOURIER ? "cuFFT"
                                                   : "cuSOLVER");
}

void gpu_close_maths(GpuLane *lane) {
    (void)lane;
}
