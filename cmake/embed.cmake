# Writes OUTPUT, a C file that holds the text of every file in FOLDER.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*.h" "${FOLDER}/*.cuh")
set(rows "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"backend/cuda/sources.h\"\n\n"
  "const KernelSource kernel_sources[] = {\n${rows}    {0, 0},\n};\n")
