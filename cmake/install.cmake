# The installed tree runs wherever it is moved: bin/arrayd finds the shared libraries that it needs,
# all but the system's C and C++ runtimes, in lib/arrayd. NVRTC and cuRAND are used from there too if
# present.
set_target_properties(arrayd PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/arrayd")
# Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
target_link_options(arrayd PRIVATE "LINKER:--disable-new-dtags")
install(TARGETS arrayd RUNTIME_DEPENDENCY_SET needed RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET needed
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so"
  POST_EXCLUDE_REGEXES "^(/usr)?/lib.*/lib(gcc_s|stdc\\+\\+)\\.so"
  LIBRARY DESTINATION lib/arrayd)
install(DIRECTORY proto DESTINATION share/arrayd PATTERN buf.yaml EXCLUDE)
install(FILES LICENSE README.md DESTINATION share/doc/arrayd)
