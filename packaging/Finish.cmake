# CPack runs this on the staged files of each package.
set(stage "${CPACK_TEMPORARY_DIRECTORY}")

# Copies the notices of Debian's packages, whose code is in Weft's programs.
function(add_notices folder)
  foreach(package IN LISTS ARGN)
    string(REGEX REPLACE "-dev$" "" name "${package}")
    file(COPY_FILE "/usr/share/doc/${package}/copyright" "${folder}/copyright-${name}")
  endforeach()
endfunction()

set(in_every_package
  libcereal-dev libclc-22 libcli11-dev libfmt-dev libstdc++-12-dev libxxhash-dev llvm-22-dev
  nlohmann-json3-dev opencl-c-headers opencl-clhpp-headers spirv-headers spirv-tools)

if(CPACK_GENERATOR STREQUAL "DEB")
  set(docs "${stage}/usr/share/doc/weft")
  add_notices("${docs}" ${in_every_package})
  file(REMOVE "${docs}/LICENSE") # Every Debian system has it.
  file(APPEND "${docs}/copyright"
       "\nOn Debian, the Apache License is in /usr/share/common-licenses/Apache-2.0.\n")

  # CPack installs to a prefix inside its staging folder.
  file(REMOVE_RECURSE "${stage}/usr/etc")
  file(WRITE "${stage}/etc/OpenCL/vendors/weft.icd" "/usr/lib/libweft.so\n")

  string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/debian/changelog.in" "${docs}/changelog" @ONLY)
  execute_process(COMMAND gzip -9n "${docs}/changelog" "${stage}/usr/share/man/man1/weft.1"
                  COMMAND_ERROR_IS_FATAL ANY)

  set(reader "${stage}/usr/lib/weft/libLLVMSPIRVLib.so.22.1")
  if(EXISTS "${reader}" AND NOT IS_SYMLINK "${reader}")
    execute_process(COMMAND strip --strip-unneeded "${reader}" COMMAND_ERROR_IS_FATAL ANY)
    # The package would else depend on the shared LLVM, which such a compiler never loads.
    if(CPACK_WEFT_HOLDS_LLVM)
      execute_process(COMMAND /usr/bin/python3 "${CMAKE_CURRENT_LIST_DIR}/detach.py" "${reader}"
                              "${reader}" libLLVM.so.22.1 COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endif()
  return()
endif()

# The archive and the wheel can lie anywhere, so no .icd file would be right; `weft run` writes one.
file(REMOVE_RECURSE "${stage}/etc" "${stage}/bin" "${stage}/lib")
if(NOT EXISTS "${CPACK_WEFT_BUILD}/portable/bin/weft")
  message(FATAL_ERROR "Build the target `portable` first, as `./dev package` does")
endif()
file(COPY "${CPACK_WEFT_BUILD}/portable/" DESTINATION "${stage}")
add_notices("${stage}/share/doc/weft" ${in_every_package} libpng-dev libzstd-dev zlib1g-dev)
file(COPY_FILE /usr/share/common-licenses/GPL-3 "${stage}/share/doc/weft/copyright-GPL-3")
