// Library calls on a GPU. The folder maths/ has them; a build whose toolkit lacks the headers of
// cuBLAS, cuSOLVER or cuFFT takes maths/absent.c alone.
#ifndef ARRAYD_BACKEND_CUDA_MATHS_H
#define ARRAYD_BACKEND_CUDA_MATHS_H

#include "backend/cuda/lane.h"

// The backend's call_library.
bool gpu_call_library(Lane *lane, Context *context, const LibraryCall *call);

// Destroys the lane's handles and plans. Its device is current.
void gpu_close_maths(GpuLane *lane);

#endif
