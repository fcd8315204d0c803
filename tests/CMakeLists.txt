add_executable(load bench/load.c)
target_link_libraries(load PRIVATE core)
set_target_properties(load PROPERTIES INSTALL_RPATH "$ORIGIN/../../lib/arrayd")
install(TARGETS load RUNTIME DESTINATION libexec/arrayd)

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
if(NOT ARRAYD_HAS_CUDA)
  message(FATAL_ERROR "The tests need a CUDA toolkit, though no GPU; tests/run fetches one")
endif()
foreach(source IN LISTS unit_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE core PkgConfig::CMOCKA ${CUDA_RUNTIME} rt)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
foreach(function malloc calloc realloc aligned_alloc posix_memalign)
  target_link_options(test_allocation_failures PRIVATE LINKER:--wrap=${function})
endforeach()
get_filename_component(cuda_libraries ${CUDA_RUNTIME} DIRECTORY)
target_include_directories(test_philox SYSTEM PRIVATE ${CUDA_INCLUDE})
target_link_libraries(test_philox PRIVATE ${cuda_libraries}/libcurand.so.10)

# arrayd-standin is arrayd with standin/ in place of CUDA's runtime. With --cuda-path naming the
# library's folder, it takes that for NVRTC too.
file(GLOB nvrtc ${cuda_libraries}/libnvrtc.so.1[23] ${cuda_libraries}/libnvrtc.so.11.2)
list(GET nvrtc -1 nvrtc)
get_filename_component(nvrtc_name ${nvrtc} NAME)
add_library(standin SHARED standin/ownership.c standin/runtime.c standin/driver.c)
set_target_properties(standin PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY standin)
target_include_directories(standin SYSTEM PRIVATE ${CUDA_INCLUDE})
target_compile_definitions(standin PRIVATE
  STANDIN_THREADS="${CMAKE_CURRENT_SOURCE_DIR}/standin/threads.hpp")
target_link_libraries(standin PRIVATE -Wl,--no-as-needed ${nvrtc} ${CMAKE_DL_LIBS})
add_custom_command(TARGET standin POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory standin/nvrtc
  COMMAND ${CMAKE_COMMAND} -E create_symlink ../libcuda.so.1 standin/nvrtc/${nvrtc_name})
add_executable(arrayd-standin)
target_link_libraries(arrayd-standin PRIVATE server core standin)
