# Finds CUDA's headers and runtime, which are all that the build needs: no nvcc. Sets
# ARRAYD_HAS_CUDA, and CUDA_INCLUDE, CUDA_RUNTIME and CUDA_ROOT if so.
option(ARRAYD_CUDA "Build the CUDA backend if a toolkit is found" ON)
set(ARRAYD_CUDA_ROOT "" CACHE PATH "The CUDA toolkit to build with; searched for if empty")

set(ARRAYD_HAS_CUDA OFF)
set(roots ${ARRAYD_CUDA_ROOT})
if(NOT roots)
  set(roots $ENV{CUDA_PATH} $ENV{CUDA_HOME} /usr/local/cuda /opt/cuda /usr)
endif()
foreach(root IN LISTS roots)
  unset(runtime)
  # The wheels of CUDA 11 have no static runtime. The shared one is then installed with arrayd.
  find_library(runtime NAMES libcudart_static.a libcudart.so.11.0 PATHS "${root}"
    PATH_SUFFIXES lib64 lib "lib/${CMAKE_LIBRARY_ARCHITECTURE}" NO_DEFAULT_PATH NO_CACHE)
  if(ARRAYD_CUDA AND runtime AND EXISTS "${root}/include/nvrtc.h"
     AND EXISTS "${root}/include/curand.h")
    set(ARRAYD_HAS_CUDA ON)
    set(CUDA_ROOT "${root}")
    set(CUDA_INCLUDE "${root}/include")
    set(CUDA_RUNTIME "${runtime}")
    break()
  endif()
endforeach()

if(ARRAYD_HAS_CUDA)
  message(STATUS "CUDA backend: ${CUDA_ROOT}")
elseif(ARRAYD_CUDA AND ARRAYD_CUDA_ROOT)
  message(FATAL_ERROR "${ARRAYD_CUDA_ROOT} lacks libcudart_static.a, nvrtc.h or curand.h")
else()
  message(STATUS "CUDA backend: none")
endif()
