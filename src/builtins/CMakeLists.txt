# The built-in libraries: OpenCL C to bitcode, cut up by weft-pack, embedded in the compiler.
execute_process(COMMAND "${WEFT_CLANG}" -print-resource-dir
                OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
set(clang_headers "${clang_resources}/include")

# opencl-c.h, unlike Clang's table of built-ins, lets one overload call another.
# The thresholds turn small branches into selections, except those that are marked unlikely.
set(opencl_flags -target spir64 -cl-std=CL3.0 -cl-no-stdinc -Xclang -finclude-default-header
    -cl-fp32-correctly-rounded-divide-sqrt -O2 -fno-vectorize -fno-slp-vectorize -fno-builtin
    -fno-strict-aliasing -fno-jump-tables -D__opencl_c_named_address_space_builtins=1
    -fasm -Wall -Wno-bitwise-conditional-parentheses -Werror
    -I "${CMAKE_CURRENT_SOURCE_DIR}"
    -I "${PROJECT_SOURCE_DIR}/src"
    -mllvm -phi-node-folding-threshold=12 -mllvm -two-entry-phi-node-folding-threshold=24)

# Further arguments are bitcode that serves what the sources lack.
function(weft_builtin_library name sources)
  set(modules)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    set(module "${CMAKE_CURRENT_BINARY_DIR}/${name}_${stem}.bc")
    add_custom_command(OUTPUT "${module}"
      COMMAND "${WEFT_CLANG}" ${opencl_flags} -MD -MF "${module}.d" -c -emit-llvm "${source}"
              -o "${module}"
      DEPENDS "${source}" DEPFILE "${module}.d" VERBATIM)
    list(APPEND modules "${module}")
  endforeach()
  add_custom_command(OUTPUT ${name}.library COMMAND weft-pack ${name}.library ${modules} ${ARGN}
                     DEPENDS weft-pack ${modules} ${ARGN} VERBATIM)
endfunction()

file(GLOB common_sources CONFIGURE_DEPENDS *.cl math/*.cl)
file(GLOB ptx_sources CONFIGURE_DEPENDS ptx/*.cl)
weft_builtin_library(common "${common_sources}" "${WEFT_LIBCLC}")
weft_builtin_library(ptx "${ptx_sources}")

set(libraries common.library ptx.library)
list(TRANSFORM libraries PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")
add_library(weft_builtins STATIC embedded.c ${libraries})
target_compile_definitions(weft_builtins PRIVATE BUILD_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
                                                 CLANG_HEADERS="${clang_headers}"
                                                 SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB headers CONFIGURE_DEPENDS c/*.h uniform_arithmetic.h)
set_source_files_properties(embedded.c PROPERTIES OBJECT_DEPENDS
  "${libraries};${headers};${clang_headers}/opencl-c-base.h;${clang_headers}/opencl-c.h")
