# `./dev test-aarch64` cross-builds in build/aarch64. Clang is too slow under qemu, so that build
# gets a compiler that runs on this machine and writes code for AArch64.
if(NOT CMAKE_CROSSCOMPILING)
  if(NOT LLVM_NATIVE_ARCH STREQUAL "X86" OR NOT "AArch64" IN_LIST LLVM_TARGETS_TO_BUILD)
    return()
  endif()
  set(cross "${PROJECT_BINARY_DIR}/aarch64")
  set(sources compiler/process/main.cpp compiler/process/last_words.cpp compiler/target/aarch64.cpp)
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/src/")
  add_executable(weft-cross-compiler ${sources} sysroot_libraries.cpp)
  target_link_libraries(weft-cross-compiler PRIVATE weft_compiler_serve weft_any_llvm)
  target_compile_definitions(weft-cross-compiler PRIVATE SYSROOT="${cross}/sysroot")
  set_target_properties(weft-cross-compiler PROPERTIES OUTPUT_NAME weft-compiler
                        RUNTIME_OUTPUT_DIRECTORY "${cross}/lib/weft")
  file(MAKE_DIRECTORY "${cross}/lib/weft")
  cmake_path(GET WEFT_SPIRV_LIBRARY FILENAME reader)
  file(CREATE_LINK "../../../lib/weft/${reader}" "${cross}/lib/weft/${reader}" SYMBOLIC)
  return()
endif()

file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
file(CREATE_LINK ../../bin/weft-clang-spirv "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-clang-spirv" SYMBOLIC)

add_test(NAME aarch64 COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_aarch64.py")
set_tests_properties(aarch64 PROPERTIES ENVIRONMENT
  "BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
