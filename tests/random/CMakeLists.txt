find_package(CLI11 REQUIRED)
find_library(WEFT_SPIRV_TOOLS SPIRV-Tools REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-random-kernels ${sources})
target_link_libraries(weft-random-kernels PRIVATE weft_test_support fmt::fmt-header-only CLI11::CLI11
                                                  ${WEFT_SPIRV_TOOLS})
# The host must round each operation by itself.
target_compile_options(weft-random-kernels PRIVATE -ffp-contract=off)
set_source_files_properties(main.cpp statements.cpp expressions.cpp generate.cpp print.cpp ways.cpp
                            blocks.cpp functions.cpp detours.cpp spelling.cpp spirv.cpp
                            PROPERTIES COMPILE_OPTIONS -O0)
add_dependencies(weft-random-kernels weft_mock_cuda weft_mock_nvml weft-clang-spirv)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
add_executable(weft-clang-spirv clang/main.cpp)
target_include_directories(weft-clang-spirv PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(weft-clang-spirv SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(weft-clang-spirv PRIVATE weft_builtins ${WEFT_CLANG_LIBRARY} LLVM)
target_compile_options(weft-clang-spirv PRIVATE -O0)

# CI's slice. Each way has seeds of its own.
function(weft_random_slice name way first count)
  math(EXPR last "${first} + ${count} - 1")
  add_test(NAME random/${name} COMMAND weft-random-kernels ${way} ${first} ${last} ${ARGN})
  set_tests_properties(random/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)
endfunction()

weft_random_slice(default default 1000 200)
weft_random_slice(unverified default 2000 100 --unverified)
weft_random_slice(avx512 avx512 3000 200)
weft_random_slice(avx2 avx2 4000 150)
weft_random_slice(sse4 sse4 5000 50)
weft_random_slice(scalar scalar 6000 50)
weft_random_slice(blocks blocks 30000 150 --unverified)
weft_random_slice(blocks-verified blocks 31000 50)
weft_random_slice(hot hot 7000 50)
weft_random_slice(variants variants 8000 10)
weft_random_slice(checker checker 9000 400)
weft_random_slice(debugger debugger 10000 50)
weft_random_slice(ptx ptx 11000 200)
weft_random_slice(ptx-merged ptx-merged 12000 40)
weft_random_slice(gpu gpu 13000 100)
weft_random_slice(gpu-merged gpu-merged 14000 50)
weft_random_slice(calls calls 15000 20)
weft_random_slice(calls-unverified calls 16000 15 --unverified)
weft_random_slice(sub-groups sub-groups 17000 15)
weft_random_slice(spirv spirv 18000 20)
weft_random_slice(ptx-calls ptx-calls 19000 25)
weft_random_slice(ptx-sub-groups ptx-sub-groups 20000 15)
weft_random_slice(gpu-calls gpu-calls 21000 100)
weft_random_slice(gpu-sub-groups gpu-sub-groups 22000 50)
weft_random_slice(gpu-spirv gpu-spirv 23000 50)
weft_random_slice(lanes lanes 24000 60)
weft_random_slice(ptx-mapped ptx-mapped 25000 40)
weft_random_slice(gpu-mapped gpu-mapped 26000 100)

add_test(NAME random/faults-apply
         COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/plant_faults.py" --check)
