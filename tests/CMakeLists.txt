find_package(GTest REQUIRED)
find_package(Python3 REQUIRED)
include(GoogleTest)

# Each folder here is one suite with its own CMakeLists.txt.
file(GLOB suites CONFIGURE_DEPENDS "*/CMakeLists.txt")
if(WEFT_SANITIZE)
  list(FILTER suites INCLUDE REGEX "/(api|cache|runtime|support)/CMakeLists.txt$")
elseif(NOT WEFT_BUILD_COMPILER)
  # These need LLVM, or other toolchains' programs, for the same architecture.
  list(FILTER suites EXCLUDE REGEX "/(oberon|passes)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
