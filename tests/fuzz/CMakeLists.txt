# The fuzz targets, a project of their own because they need clang and little of src/.
cmake_minimum_required(VERSION 3.22)
project(arrayd_fuzz LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
get_filename_component(root ../.. ABSOLUTE)
include_directories(${root} ${root}/src)
add_compile_definitions(_GNU_SOURCE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
# Unused functions are dropped, and with them their need for the rest of the server.
add_compile_options(-O1 -gline-tables-only -ffunction-sections -fdata-sections -Wall -Werror
  -ffp-contract=off  -Wno-missing-braces -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined LINKER:--gc-sections,-z,start-stop-gc)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET sleef libxxhash zlib libzstd jansson)
file(GLOB base_sources CONFIGURE_DEPENDS ${root}/src/base/*.c)
add_library(base OBJECT ${base_sources})
target_link_libraries(base PUBLIC PkgConfig::LIBRARIES m)
include(${root}/cmake/embed_library.cmake)

# What reads a request and runs a program as far as a dry run goes.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/(base|backend/c[a-z]*|store|sched|service|format/picture)/")
foreach(name batch field json_split operand request)
  list(APPEND sources ${root}/server/http/${name}.c)
endforeach()
add_library(parsers STATIC ${sources} $<TARGET_OBJECTS:base> library_files.c
  ${root}/src/backend/cpu/loops.c)
target_link_libraries(parsers PUBLIC PkgConfig::LIBRARIES m)

# Constants are folded by the CPU's loops. They are large, and the other tests sanitize them.
include(${root}/cmake/vector_loops.cmake)
add_vector_loops(parsers -O0 -fno-sanitize=all)

foreach(target kernel program request steps)
  add_executable(${target} ${target}.c)
  target_link_libraries(${target} PRIVATE parsers -fsanitize=fuzzer)
endforeach()
foreach(target json csv npy npz safetensors)
  add_executable(${target} reader.c)
  target_compile_definitions(${target} PRIVATE FORMAT="${target}")
  target_link_libraries(${target} PRIVATE parsers -fsanitize=fuzzer)
endforeach()
