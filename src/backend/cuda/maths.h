// Library calls on a GPU. The folder maths/ has them; a build whose toolkit lacks the headers of
// cuBLAS, cuSOLVER or cuFFT takes maths/absent.c alone.
#ifndef ARRAYD_BACKEND_CUDA_MATHS_H
#define ARRAYD_BACKEND_CUDA_MATHS_H

#include "backend/cuda/stream/lane.h"

// The backend's supports_call and call_library.
bool gpu_supports_call(const Device *device, const LibraryCall *call, Error *reason);
bool gpu_call_library(Lane *lane, Context *context, const LibraryCall *call);

// Call it when the lane has been waited for, whether or not that failed. False if a library refused
// an argument of one of the calls since the last time.
bool gpu_finish_calls(GpuLane *lane, Error *error);

// Destroys the lane's handles and plans. Its device is current.
void gpu_close_maths(GpuLane *lane);

#endif
