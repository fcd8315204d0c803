cmake_minimum_required(VERSION 3.22)
project(arrayd VERSION 0.1.0 LANGUAGES C)

option(ARRAYD_TESTS "Build the unit tests, the CUDA stand-in and the load generator" OFF)
option(ARRAYD_WERROR "Make warnings errors" ${ARRAYD_TESTS})
set(ARRAYD_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE ARRAYD_VERSION="${PROJECT_VERSION}")
include_directories(. src)
# Rows of tables leave their last members out. A multiply and an add are never fused into one
# rounding, so results are NumPy's on every processor.
add_compile_options(-Wall -Wextra -Wconversion -Wvla -Wshadow -Wstrict-prototypes
  -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno -fno-trapping-math
  -fstack-protector-strong -fno-plt $<$<BOOL:${ARRAYD_WERROR}>:-Werror>)
# GCC would copy and clear shapes and layouts with string instructions, which are slow to start.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  add_compile_options(-mstringop-strategy=libcall)
endif()
if(ARRAYD_SANITIZE)
  add_compile_options(-fsanitize=${ARRAYD_SANITIZE} -fno-sanitize-recover=all
    -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=${ARRAYD_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET sleef libxxhash zlib libzstd jansson libpng)
pkg_check_modules(HTTP REQUIRED IMPORTED_TARGET libmicrohttpd gnutls)

# Makes NAME.c, which defines the Span NAME as the bytes of a file.
function(embed_file input name)
  add_custom_command(OUTPUT ${name}.c
    COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DNAME=${name} -DOUTPUT=${name}.c
      -P ${PROJECT_SOURCE_DIR}/cmake/embed_file.cmake
    DEPENDS ${input} cmake/embed_file.cmake)
endfunction()

# Makes NAME.c, which defines the array NAME of TYPE, from HEADER, as the text files of a folder.
function(embed_folder folder header type name)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.*)
  add_custom_command(OUTPUT ${name}.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${folder} -DHEADER=${header}
      -DTYPE=${type} -DNAME=${name} -DOUTPUT=${name}.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${files} cmake/embed.cmake)
endfunction()
include(cmake/cuda.cmake)
include(cmake/grpc.cmake)

# src/, without CUDA's runtime, so that the tests can link a stand-in for it.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(base|backend/cuda|backend/cpu/vector)/")
file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c)
add_library(base OBJECT ${base_sources})
target_link_libraries(base PUBLIC PkgConfig::CORE Threads::Threads m ${CMAKE_DL_LIBS})
include(cmake/embed_library.cmake)
add_library(core STATIC ${core_sources} $<TARGET_OBJECTS:base> library_files.c)
target_link_libraries(core PUBLIC PkgConfig::CORE Threads::Threads m ${CMAKE_DL_LIBS})

include(cmake/vector_loops.cmake)
add_vector_loops(core)

# These ask what the machine has, and need no toolkit.
file(GLOB cuda_sources CONFIGURE_DEPENDS src/backend/cuda/*.c src/backend/cuda/stream/*.c
  src/backend/cuda/tape/*.c)
set(survey_sources ${cuda_sources})
set(survey_names "/(search|survey|diagnosis|catalogue)\\.c$")
list(FILTER survey_sources INCLUDE REGEX ${survey_names})
target_sources(core PRIVATE ${survey_sources})
set_source_files_properties(src/backend/cuda/search.c PROPERTIES
  COMPILE_DEFINITIONS ARRAYD_CUDA_ROOT="${CUDA_ROOT}")

if(ARRAYD_HAS_CUDA)
  embed_folder(kernels backend/cuda/sources.h KernelSource kernel_sources)
  list(FILTER cuda_sources EXCLUDE REGEX "absent.c$|${survey_names}")
  add_library(cuda_backend OBJECT ${cuda_sources} kernel_sources.c)
  target_include_directories(cuda_backend SYSTEM PRIVATE ${CUDA_INCLUDE})
  include(cmake/libraries.cmake)
  target_sources(core PRIVATE $<TARGET_OBJECTS:cuda_backend>)
else()
  target_sources(core PRIVATE src/backend/cuda/absent.c)
endif()

file(GLOB server_sources CONFIGURE_DEPENDS server/*.c server/*/*.c)
embed_file(${PROJECT_SOURCE_DIR}/proto/openapi.json openapi_description)
embed_folder(server/console/page server/console/console.h ConsoleFile console_files)
add_library(server OBJECT ${server_sources} openapi_description.c console_files.c)
target_link_libraries(server PUBLIC core messages PkgConfig::HTTP)

# Code that a request runs through once is quicker for being small. Loops over data keep -O3.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT ARRAYD_SANITIZE)
  set(control_sources ${base_sources} ${core_sources} ${cuda_sources} ${server_sources})
  list(FILTER control_sources EXCLUDE REGEX "/src/(format|backend/cpu|array/decimal|base/numbers)")
  set_source_files_properties(${control_sources} PROPERTIES COMPILE_OPTIONS -O2)
endif()

add_executable(arrayd)
target_link_libraries(arrayd PRIVATE server core ${CUDA_RUNTIME} rt)
if(ARRAYD_HAS_CUDA)
  include(cmake/tape_images.cmake)
endif()
include(cmake/install.cmake)

if(ARRAYD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
