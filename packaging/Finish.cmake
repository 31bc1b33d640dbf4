# CPack runs this on the staged files of each package.
set(stage "${CPACK_TEMPORARY_DIRECTORY}")

if(CPACK_GENERATOR STREQUAL "DEB")
  # CPack installs to a prefix inside its staging folder.
  file(REMOVE_RECURSE "${stage}/usr/etc")
  file(WRITE "${stage}/etc/OpenCL/vendors/weft.icd" "/usr/lib/libweft.so\n")
  execute_process(COMMAND gzip -9n "${stage}/usr/share/man/man1/weft.1" COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()

# The archive can lie anywhere, so no .icd file would be right; `weft run` writes one.
file(REMOVE_RECURSE "${stage}/etc")

# Copies the libraries that `program` needs, apart from those that every system has.
function(bundle program folder)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|gcc_s|stdc\\+\\+)\\.so)")
  file(MAKE_DIRECTORY "${folder}")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" real)
    file(COPY_FILE "${real}" "${folder}/${name}")
    execute_process(COMMAND patchelf --set-rpath "$ORIGIN" "${folder}/${name}"
                    COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner
                    COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    file(COPY_FILE "/usr/share/doc/${package}/copyright"
         "${stage}/share/doc/weft/copyright-${package}")
  endforeach()
endfunction()

bundle("${stage}/lib/weft/weft-compiler" "${stage}/lib/weft/bundled")
