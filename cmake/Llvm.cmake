# Finds LLVM, and defines two ways to link it with Clang: weft_static_llvm, if the installation has
# static libraries, and weft_any_llvm, which takes the shared ones if it has those.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
message(STATUS "Using LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

find_program(WEFT_CLANG clang HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_library(WEFT_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_library(WEFT_LLD_ELF lldELF HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
find_library(WEFT_LLD_COMMON lldCommon HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)

find_file(WEFT_LIBCLC nvptx64--.bc HINTS "${LLVM_INSTALL_PREFIX}" PATHS /usr
          PATH_SUFFIXES lib/clc lib64/clc share/clc)
if(NOT WEFT_LIBCLC)
  message(FATAL_ERROR "libclc 22 is missing. Install it, or set WEFT_LIBCLC to its nvptx64--.bc; "
                      "see docs/install.md")
endif()

# What LLVM and lld were built to compress with.
add_library(weft_llvm_compression INTERFACE)
if(LLVM_ENABLE_ZLIB)
  find_library(WEFT_ZLIB z HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(weft_llvm_compression INTERFACE "${WEFT_ZLIB}")
endif()
if(LLVM_ENABLE_ZSTD)
  find_library(WEFT_ZSTD zstd HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(weft_llvm_compression INTERFACE "${WEFT_ZSTD}")
endif()

file(GLOB llvm_archives "${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a" "${LLVM_LIBRARY_DIR}/libLLVM*.a")
set(has_archives OFF)
if(llvm_archives MATCHES "libclangBasic.*libclangSema" AND llvm_archives MATCHES "libLLVMCore")
  set(has_archives ON)
  add_library(weft_static_llvm INTERFACE)
  target_link_libraries(weft_static_llvm INTERFACE ${llvm_archives})
  # Without relocations to apply, a program touches few of its pages.
  target_link_options(weft_static_llvm INTERFACE -no-pie)
endif()
option(WEFT_STATIC_LLVM "Link LLVM and Clang into the compiler, which then starts sooner"
       ${has_archives})
if(WEFT_STATIC_LLVM AND NOT has_archives)
  message(FATAL_ERROR "${LLVM_LIBRARY_DIR} lacks static libraries; set WEFT_STATIC_LLVM to OFF")
endif()

add_library(weft_any_llvm INTERFACE)
if(TARGET LLVM AND WEFT_CLANG_LIBRARY)
  target_link_libraries(weft_any_llvm INTERFACE "${WEFT_CLANG_LIBRARY}" LLVM weft_llvm_compression)
elseif(has_archives)
  target_link_libraries(weft_any_llvm INTERFACE weft_static_llvm weft_llvm_compression)
else()
  message(FATAL_ERROR "${LLVM_LIBRARY_DIR} lacks Clang's libraries")
endif()
