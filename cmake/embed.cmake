# Writes OUTPUT, a C file in which the array NAME holds the name and text of every file in FOLDER.
# HEADER declares it and its TYPE.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*")
list(FILTER names INCLUDE REGEX "^[^.].*\\.(h|cuh|html|css|js|svg)$")
set(rows "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"\n\n"
  "const ${TYPE} ${NAME}[] = {\n${rows}    {0, 0},\n};\n")
