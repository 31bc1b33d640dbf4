# Writes the files with which a linker exports what LIBRARY takes from other libraries: STEM.options
# and STEM.versions for LLVM, and STEM.cxx-options for the C++ library.
set(listing "")
if(EXISTS "${LIBRARY}")
  execute_process(COMMAND "${NM}" --dynamic --undefined-only "${LIBRARY}"
                  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
endif()

# Leaves the symbols whose version starts with `version` in `names`.
function(write_options file version)
  string(REGEX MATCHALL "[^ \n]+@(${version})" names "${listing}")
  list(TRANSFORM names REPLACE "@.*" "")
  list(TRANSFORM names REPLACE ".+" "-Wl,--undefined=\\0,--export-dynamic-symbol=\\0\n"
       OUTPUT_VARIABLE options)
  file(WRITE "${file}" "" ${options})
  set(names "${names}" PARENT_SCOPE)
endfunction()

write_options("${STEM}.cxx-options" "GLIBCXX_|CXXABI_")
write_options("${STEM}.options" "LLVM_")
if(names)
  string(APPEND names ";")
endif()
file(WRITE "${STEM}.versions" "LLVM_22.1 { ${names} };\n")
