# Makes library_files.c, which has the text and the rows of each file of library/, and of those
# that the Python client shares. It needs the target `base`.
get_filename_component(top ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
add_executable(embed-library ${top}/cmake/embed_library.c ${top}/src/lang/syntax/lexer.c
  ${top}/src/lang/syntax/quoting.c)
target_link_libraries(embed-library PRIVATE base)

file(GLOB_RECURSE library_paths CONFIGURE_DEPENDS RELATIVE ${top} ${top}/library/*.py)
file(GLOB_RECURSE shared_paths CONFIGURE_DEPENDS RELATIVE ${top}
  ${top}/clients/python/arrayd/_embedded/library/*.py)
list(APPEND library_paths ${shared_paths})
list(TRANSFORM library_paths PREPEND ${top}/ OUTPUT_VARIABLE library_sources)
add_custom_command(OUTPUT library_files.c
  COMMAND embed-library ${CMAKE_CURRENT_BINARY_DIR}/library_files.c ${library_paths}
  WORKING_DIRECTORY ${top}
  DEPENDS embed-library ${library_sources})
