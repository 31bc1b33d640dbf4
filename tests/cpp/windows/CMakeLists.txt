# A project of its own, which `./dev test-windows` builds with MinGW: the C++ layer's tests and the
# console examples. They run under wine, whose opencl.dll hands each call to the loader of Linux.
cmake_minimum_required(VERSION 3.25)
project(weft-windows LANGUAGES C CXX)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Debian has no OpenCL for MinGW. The headers are the same everywhere, and a DLL can be linked to.
set(headers "${PROJECT_BINARY_DIR}/include")
file(COPY /usr/include/CL /usr/include/vkFFT.h DESTINATION "${headers}")
set(OpenCL_INCLUDE_DIR "${headers}" CACHE PATH "")
set(OpenCL_LIBRARY /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/opencl.dll CACHE FILEPATH "")
set(WEFT_VKFFT "${headers}" CACHE PATH "")

# Nor has it libpng.
include("${root}/cmake/CondaPackage.cmake")
set(png "${PROJECT_BINARY_DIR}/libpng/Library")
if(NOT EXISTS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/libpng16.dll")
  weft_unpack_conda_package(win-64/libzlib-1.3.2-hfd05255_3
    0629c2cc0404d3bb29d6baa7b4ba62da80797015e86de050db81ea5a07050527 "${PROJECT_BINARY_DIR}/zlib")
  weft_unpack_conda_package(win-64/libpng-1.6.58-hdc8cecf_1
    8c49c32adf3ba2c59783630b82377f54ab72204ea99e2bafc90a47a8e25c1032 "${PROJECT_BINARY_DIR}/libpng")
  file(COPY "${PROJECT_BINARY_DIR}/zlib/Library/bin/zlib.dll" "${png}/bin/libpng16.dll"
       DESTINATION "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endif()
set(PNG_PNG_INCLUDE_DIR "${png}/include" CACHE PATH "")
set(PNG_LIBRARY "${png}/bin/libpng16.dll" CACHE FILEPATH "")

add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror)
set(WEFT_BUILD_EXAMPLES ON)
add_subdirectory("${root}" weft)

file(GLOB sources CONFIGURE_DEPENDS ../*.cpp)
add_executable(weft-test-cpp ${sources})
target_link_libraries(weft-test-cpp PRIVATE weft::weft GTest::gtest_main)
# Their templates make more sections than an ordinary object file has room for.
target_compile_options(weft-test-cpp PRIVATE -Wa,-mbig-obj)

enable_testing()
add_test(NAME cpp COMMAND weft-test-cpp)
set_tests_properties(cpp PROPERTIES ENVIRONMENT "WEFT_DEVICES=cpu,discrete:2")

# Each example checks its own result.
add_test(NAME platform COMMAND weft-platform)
set_tests_properties(platform PROPERTIES PASS_REGULAR_EXPRESSION "Weft .*: CPU, [0-9]+ compute units")
foreach(name simple ensemble fft)
  add_test(NAME ${name} COMMAND weft-${name})
endforeach()
add_test(NAME mandelbrot COMMAND weft-mandelbrot --platform Weft --frames 3 --output "a picture.png")
add_test(NAME filter COMMAND weft-filter blur "a picture.png" "a picture.png")
set_tests_properties(mandelbrot PROPERTIES FIXTURES_SETUP picture)
set_tests_properties(filter PROPERTIES FIXTURES_REQUIRED picture)
