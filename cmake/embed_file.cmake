# Writes OUTPUT, a C file that defines the Span NAME as the bytes of INPUT.
file(READ "${INPUT}" bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(SIZE "${INPUT}" length)
file(WRITE "${OUTPUT}" "#include \"base/span.h\"\n\nconst Span ${NAME} = {\"${bytes}\", ${length}};\n")
