# Adds the calls of cuBLAS, cuSOLVER and cuFFT to the CUDA backend. The libraries are opened at run
# time, so only their headers are needed; without those, such calls fail on a GPU and say why.
set(folder ${PROJECT_SOURCE_DIR}/src/backend/cuda/maths)
file(GLOB maths_sources CONFIGURE_DEPENDS ${folder}/*.c)
list(REMOVE_ITEM maths_sources ${folder}/absent.c)
foreach(header cublas_v2.h cusolverDn.h cufft.h)
  if(NOT EXISTS "${CUDA_INCLUDE}/${header}")
    message(STATUS "No linear algebra or FFTs on GPUs: ${CUDA_INCLUDE} lacks ${header}")
    set(maths_sources ${folder}/absent.c)
  endif()
endforeach()
target_sources(cuda_backend PRIVATE ${maths_sources})
