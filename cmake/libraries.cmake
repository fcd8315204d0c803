# Adds the calls of cuBLAS, cuSOLVER and cuFFT to the CUDA backend. The libraries are opened at run
# time, so only their headers are needed; without those, such calls fail on a GPU and say why.
include(CheckIncludeFiles)
set(CMAKE_REQUIRED_INCLUDES ${CUDA_INCLUDE})
set(CMAKE_REQUIRED_QUIET ON)
# The headers include others that a partial toolkit may lack, and the toolkit may have changed.
unset(has_maths CACHE)
check_include_files("cublas_v2.h;cusolverDn.h;cufft.h" has_maths)
unset(CMAKE_REQUIRED_INCLUDES)
unset(CMAKE_REQUIRED_QUIET)

file(GLOB maths_sources CONFIGURE_DEPENDS src/backend/cuda/maths/*.c)
if(has_maths)
  list(FILTER maths_sources EXCLUDE REGEX "absent.c$")
else()
  message(WARNING "${CUDA_ROOT} lacks the headers of cuBLAS, cuSOLVER or cuFFT, so matrix products, "
    "factorisations and Fourier transforms will not run on a GPU")
  list(FILTER maths_sources INCLUDE REGEX "absent.c$")
endif()
target_sources(cuda_backend PRIVATE ${maths_sources})
