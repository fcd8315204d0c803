# Compiles the tape's kernel into arrayd, if the toolkit has NVRTC. For any other GPU, and in a build
# without it, the server compiles that kernel when it first starts.
set(targets 60 70 75 80 90 100 120)
if(ARRAYD_TESTS)
  set(targets 90)
endif()
set(ARRAYD_TAPE_TARGETS ${targets} CACHE STRING "The compute capabilities to compile the tape for")

get_filename_component(folder ${CUDA_RUNTIME} DIRECTORY)
file(GLOB nvrtc ${folder}/libnvrtc.so.*)
if(NOT nvrtc OR NOT ARRAYD_TAPE_TARGETS OR ARRAYD_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()
list(GET nvrtc 0 nvrtc)

set(cuda src/backend/cuda)
add_executable(tape-images cmake/tape_images.c kernel_sources.c ${cuda}/emit.c ${cuda}/body.c
  ${cuda}/statement.c ${cuda}/compiler.c ${cuda}/tape/steps.c ${cuda}/tape/source.c
  src/backend/ir/kernel.c
  src/backend/ir/scalar_op.c src/array/dtype.c)
target_include_directories(tape-images SYSTEM PRIVATE ${CUDA_INCLUDE})
# It uses a part of each of those files, and must not need what the other parts do.
target_compile_options(tape-images PRIVATE -O0 -ffunction-sections)
target_link_options(tape-images PRIVATE LINKER:--gc-sections)
target_link_libraries(tape-images PRIVATE base ${nvrtc})
set_target_properties(tape-images PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(tape-images cuda_backend)

# NVRTC looks for its builtins by name alone.
add_custom_command(OUTPUT tape_images.c
  COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=${folder} $<TARGET_FILE:tape-images>
    tape_images.c ${ARRAYD_TAPE_TARGETS}
  DEPENDS tape-images)
target_sources(arrayd PRIVATE tape_images.c)
