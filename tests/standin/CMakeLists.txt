# arrayd-standin is arrayd with this folder in place of CUDA's runtime and driver.
add_library(standin SHARED machine.c ownership.c runtime.c driver.c graphs.c)
set_target_properties(standin PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_include_directories(standin SYSTEM PUBLIC ${CUDA_INCLUDE})
target_compile_definitions(standin
  PRIVATE STANDIN_THREADS="${CMAKE_CURRENT_SOURCE_DIR}/threads.hpp"
  PUBLIC STANDIN_KERNELS="${CMAKE_CURRENT_BINARY_DIR}/kernels")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/kernels)
target_link_libraries(standin PRIVATE PkgConfig::CORE ${CMAKE_DL_LIBS})

add_executable(arrayd-standin compiler.c)
target_link_libraries(arrayd-standin PRIVATE server core standin)
target_link_options(arrayd-standin PRIVATE LINKER:--wrap=compiler_compile)

# arrayd-cpu is arrayd as it is built without CUDA: with absent.c linked first, nothing asks `core`
# for the real backend.
add_executable(arrayd-cpu ${PROJECT_SOURCE_DIR}/src/backend/cuda/absent.c)
target_link_libraries(arrayd-cpu PRIVATE server core)
set_target_properties(arrayd-standin arrayd-cpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ..)

add_executable(test_allocator test_allocator.c)
target_link_libraries(test_allocator PRIVATE core standin PkgConfig::CMOCKA)
add_test(NAME test_allocator COMMAND test_allocator)
