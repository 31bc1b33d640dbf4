# Flags and output folders that every target shares.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "The platform is built with Clang, not with ${CMAKE_CXX_COMPILER} and "
                      "${CMAKE_C_COMPILER}. Set CXX=clang++ and CC=clang, and use a new build folder")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_options(-Wall -Wextra -Wno-missing-designated-field-initializers
                    -ffunction-sections -fdata-sections)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # The host's code then computes what it does on x86-64.
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300)
add_link_options(-fuse-ld=lld -Wl,--gc-sections)

# The build tree has the layout of an installation, so each part finds the others relative to itself:
# bin/weft, lib/libweft.so, lib/weft/weft-compiler and the built-in libraries in lib/weft.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(WEFT_PRIVATE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/weft")

find_program(WEFT_CCACHE ccache)
if(WEFT_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}"
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime "${WEFT_CCACHE}")
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(cereal REQUIRED)
