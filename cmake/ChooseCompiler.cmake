# The platform is written for Clang, which is therefore the default where it would be the system's cc.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT CMAKE_TOOLCHAIN_FILE)
  # The one that the shell would start goes with the libraries that the system has.
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++ NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH)
  find_program(CMAKE_CXX_COMPILER clang++ HINTS "${LLVM_DIR}/../../../bin" REQUIRED)
  string(REGEX REPLACE "\\+\\+(-22)?$" "\\1" c_compiler "${CMAKE_CXX_COMPILER}")
  set(CMAKE_C_COMPILER "${c_compiler}" CACHE FILEPATH "C compiler")
endif()
if(NOT DEFINED CMAKE_BUILD_TYPE AND NOT DEFINED ENV{CMAKE_BUILD_TYPE})
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo")
endif()
