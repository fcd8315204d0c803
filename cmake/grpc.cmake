# Defines `messages`: the C code of the .proto files, their descriptors for reflection, and gRPC
# core.
set(ARRAYD_GRPC_ROOT "" CACHE PATH "The prefix of another gRPC than the system's")
pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
# gRPC's pkg-config file would link all of its own private needs, and asks for their headers too.
find_path(GRPC_INCLUDE grpc/grpc.h HINTS ${ARRAYD_GRPC_ROOT}/include REQUIRED)
find_library(GRPC_LIBRARY grpc HINTS ${ARRAYD_GRPC_ROOT}/lib REQUIRED)
find_library(GPR_LIBRARY gpr HINTS ${ARRAYD_GRPC_ROOT}/lib REQUIRED)
find_program(PROTOC protoc REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(standard ${PROJECT_SOURCE_DIR}/server/grpc/standard)
set(gathered ${generated}/proto)
configure_file(proto/arrayd/v1/arrayd.proto ${gathered}/arrayd/v1/arrayd.proto COPYONLY)
configure_file(${standard}/excerpts.proto ${gathered}/excerpts.proto COPYONLY)
configure_file(${standard}/health.proto ${gathered}/grpc/health/v1/health.proto COPYONLY)
configure_file(${standard}/reflection.proto ${gathered}/grpc/reflection/v1/reflection.proto COPYONLY)
file(READ ${standard}/reflection.proto text)
string(REPLACE "reflection.v1;" "reflection.v1alpha;" text "${text}")
file(CONFIGURE OUTPUT ${gathered}/grpc/reflection/v1alpha/reflection.proto CONTENT "${text}" @ONLY)

set(served arrayd/v1/arrayd.proto grpc/health/v1/health.proto grpc/reflection/v1/reflection.proto)
set(compiled ${served} excerpts.proto)
list(APPEND served grpc/reflection/v1alpha/reflection.proto)
list(TRANSFORM compiled REPLACE "(.*)proto" "${generated}/\\1pb-c.c" OUTPUT_VARIABLE sources)
list(TRANSFORM compiled REPLACE "(.*)proto" "${generated}/\\1pb-c.h" OUTPUT_VARIABLE headers)
list(TRANSFORM compiled PREPEND ${gathered}/ OUTPUT_VARIABLE inputs)
add_custom_command(OUTPUT ${sources} ${headers} ${generated}/descriptors.pb
  COMMAND ${PROTOC} -I ${gathered} --c_out=${generated} ${compiled}
  COMMAND ${PROTOC} -I ${gathered} --include_source_info -o ${generated}/descriptors.pb ${served}
  DEPENDS ${inputs})
embed_file(${generated}/descriptors.pb served_descriptors)

add_library(messages STATIC ${sources} served_descriptors.c)
target_include_directories(messages SYSTEM PUBLIC ${generated} ${GRPC_INCLUDE})
target_link_libraries(messages PUBLIC PkgConfig::PROTOBUF_C ${GRPC_LIBRARY} ${GPR_LIBRARY})
