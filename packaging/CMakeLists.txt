# What is installed, and the packages. Each part finds the others relative to itself, so the
# folders under the prefix are fixed.
install(TARGETS weft_cli DESTINATION bin)
if(WEFT_HAS_OPENCL_HPP)
  install(TARGETS weft-platform weft-simple weft-mandelbrot DESTINATION bin)
endif()
install(TARGETS weft DESTINATION lib)
install(TARGETS weft-compiler DESTINATION lib/weft)
install(FILES "${WEFT_SPIRV_LIBRARY}" DESTINATION lib/weft OPTIONAL)
install(FILES "${WEFT_SPIRV_LICENCE}" DESTINATION share/doc/weft OPTIONAL)
install(DIRECTORY ../examples DESTINATION share/weft PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY ../bindings DESTINATION share/weft PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../docs DESTINATION share/doc/weft)
install(FILES ../README.md ../LICENSE copyright DESTINATION share/doc/weft)
install(FILES weft.1 DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME weft)

# The file has to hold the library's absolute path, so it is written when the prefix is known.
install(CODE [[
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
  cmake_path(APPEND prefix lib/libweft.so OUTPUT_VARIABLE library)
  set(icd "${prefix}/etc/OpenCL/vendors/weft.icd")
  if(prefix MATCHES "^/usr/?$")
    set(icd /etc/OpenCL/vendors/weft.icd)
  endif()
  message(STATUS "Installing: $ENV{DESTDIR}${icd}")
  file(WRITE "$ENV{DESTDIR}${icd}" "${library}\n")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd}")
]])

# The packages are made on Debian 12, for x86-64.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()
set(WEFT_MAINTAINER "The Weft authors <weft@example.org>" CACHE STRING
    "Who answers for the .deb; Debian requires an address, and the default reaches nobody")
set(CPACK_GENERATOR DEB)
if(TARGET weft-spirv-imports AND WEFT_HAS_OPENCL_HPP)
  add_subdirectory(portable)
  list(APPEND CPACK_GENERATOR TGZ External)
endif()

set(CPACK_WEFT_BUILD "${PROJECT_BINARY_DIR}")
set(CPACK_WEFT_HOLDS_LLVM ${WEFT_STATIC_LLVM})
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packaging")
set(CPACK_OUTPUT_FILE_PREFIX "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "weft-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "${WEFT_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL platform for the CPU and NVIDIA GPUs")
set(CPACK_PACKAGE_DESCRIPTION "Weft runs unmodified OpenCL programs on the CPU and on NVIDIA GPUs in one
context, and lets kernels be checked, traced and debugged in gdb. A C++ layer
with streams comes with it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/Finish.cmake")

set(CPACK_EXTERNAL_ENABLE_STAGING ON)
set(CPACK_EXTERNAL_PACKAGE_SCRIPT "${CMAKE_CURRENT_SOURCE_DIR}/wheel/Pack.cmake")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_SOURCE_DIR}/debian/conffiles"
                                       "${CMAKE_CURRENT_SOURCE_DIR}/debian/triggers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, ocl-icd-opencl-dev")
include(CPack)
