# Writes STEM.options and STEM.versions, with which a linker exports what LIBRARY takes from LLVM.
execute_process(COMMAND "${NM}" --dynamic --undefined-only "${LIBRARY}"
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+@LLVM_22\\.1" names "${listing}")
list(TRANSFORM names REPLACE "@.*" "")
list(TRANSFORM names REPLACE ".+" "-Wl,--undefined=\\0,--export-dynamic-symbol=\\0\n"
     OUTPUT_VARIABLE options)
file(WRITE "${STEM}.options" ${options})
file(WRITE "${STEM}.versions" "LLVM_22.1 { global: ${names}; local: *; };\n")
