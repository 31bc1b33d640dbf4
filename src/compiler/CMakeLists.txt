# Gives a target LLVM's common headers, precompiled.
function(weft_compile_with_llvm name)
  # Nearly all of the compiler's time is spent inside LLVM, so more would only slow the build.
  target_compile_options(${name} PRIVATE -O1)
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${name} PRIVATE -fno-rtti)
  endif()
  if(name STREQUAL "weft_compiler_common")
    target_precompile_headers(${name} PRIVATE
      <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h>
      <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
      <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h> <llvm/Transforms/Utils/BasicBlockUtils.h>
      <llvm/Transforms/Utils/Cloning.h> <llvm/Transforms/Utils/Local.h> <fmt/format.h> <map>)
  else()
    target_precompile_headers(${name} REUSE_FROM weft_compiler_common)
  endif()
endfunction()

# A room of the compiler: the .cpp files of one folder.
function(weft_compiler_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${name} PUBLIC weft_artifact ${ARGN})
  weft_compile_with_llvm(${name})
endfunction()

find_library(WEFT_SPIRV_TOOLS SPIRV-Tools REQUIRED)

weft_compiler_library(weft_compiler_common common ${WEFT_LLD_ELF} ${WEFT_LLD_COMMON})
weft_compiler_library(weft_compiler_cpu cpu weft_compiler_common)
weft_compiler_library(weft_compiler_check check weft_compiler_cpu weft_compiler_chains)
weft_compiler_library(weft_compiler_chains chains weft_compiler_common)
weft_compiler_library(weft_compiler_ptx ptx weft_compiler_common)
weft_compiler_library(weft_compiler_frontend frontend weft_compiler_common ${WEFT_SPIRV_TOOLS})

# It makes the built-in libraries, so it uses only those parts of `common` that do not need them.
weft_compiler_library(weft_compiler_pack pack weft_compiler_common)
add_executable(weft-pack $<TARGET_OBJECTS:weft_compiler_pack>)
target_link_libraries(weft-pack PRIVATE weft_compiler_common weft_any_llvm)
set_target_properties(weft-pack PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_library(weft_compiler_serve STATIC serve.cpp)
target_link_libraries(weft_compiler_serve PUBLIC weft_compiler_frontend weft_compiler_cpu weft_compiler_chains
                                                 weft_compiler_check weft_compiler_ptx weft_builtins)
weft_compile_with_llvm(weft_compiler_serve)

# A program chooses the architecture that it compiles for by linking this, or another in its place.
add_library(weft_compiler_target OBJECT target/${CMAKE_SYSTEM_PROCESSOR}.cpp
                                        target/system_libraries.cpp)
target_link_libraries(weft_compiler_target PUBLIC weft_compiler_common)

add_subdirectory(process)
