# Further arguments are libraries.
function(weft_example name)
  string(REPLACE "-" "_" file "${name}.cpp")
  add_executable(weft-${name} ${file})
  target_compile_definitions(weft-${name} PRIVATE
    CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
  target_include_directories(weft-${name} SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(weft-${name} PRIVATE -O0) # The work is in the kernels.
  target_link_libraries(weft-${name} PRIVATE weft::weft ${ARGN})
endfunction()

# The kernel's file becomes a string in the program.
file(READ mandelbrot.cl source)
file(CONFIGURE OUTPUT mandelbrot.cl.inc CONTENT "R\"cl(@source@)cl\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS mandelbrot.cl)

weft_example(ensemble)

# Only Weft's platform calls C. The kernel names these two files, which it finds relative to the program.
if(WEFT_BUILD_PLATFORM)
  set(example_files "${PROJECT_BINARY_DIR}/share/weft/examples")
  add_library(ccode STATIC ccode.c)
  set_target_properties(ccode PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${example_files}")
  configure_file(ccode.c "${example_files}/ccode.c" COPYONLY)
  weft_example(ccode ccode)
endif()

find_package(PNG REQUIRED)
weft_example(filter PNG::PNG)

# The others are built if their libraries are there. Older releases of Khronos's C++ bindings do not
# compile as C++20 with a recent libstdc++.
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES OpenCL::OpenCL)
set(CMAKE_CXX_STANDARD 20)
check_cxx_source_compiles("#define CL_HPP_ENABLE_EXCEPTIONS\n#include <CL/opencl.hpp>\nint main() {}"
                          WEFT_HAS_OPENCL_HPP)
if(WEFT_HAS_OPENCL_HPP)
  weft_example(mandelbrot PNG::PNG)
  weft_example(platform)
  weft_example(simple)
else()
  message(WARNING "CL/opencl.hpp is missing or does not compile, so the examples on it are left out")
endif()

find_package(OpenGL COMPONENTS EGL GLX OpenGL)
find_package(SDL2 QUIET)
if(OpenGL_FOUND AND SDL2_FOUND AND WEFT_HAS_OPENCL_HPP)
  set(window PNG::PNG SDL2::SDL2 OpenGL::EGL OpenGL::GLX OpenGL::OpenGL)
  weft_example(mandelbrot-live ${window})
  weft_example(noise ${window})
endif()

find_library(WEFT_CLBLAST clblast)
if(WEFT_CLBLAST)
  weft_example(matmul ${WEFT_CLBLAST})
endif()

find_path(WEFT_VKFFT vkFFT.h PATH_SUFFIXES vkfft vkFFT)
if(WEFT_VKFFT)
  # A compiler with a sysroot of its own does not see the system's headers.
  set(CMAKE_REQUIRED_INCLUDES "${WEFT_VKFFT}")
  check_cxx_source_compiles("#if __has_include(<vkFFT.h>)\nint main() {}\n#endif" WEFT_SEES_VKFFT)
endif()
if(WEFT_SEES_VKFFT)
  weft_example(fft)
  target_include_directories(weft-fft SYSTEM PRIVATE "${WEFT_VKFFT}")
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  weft_example(mpi-heat PNG::PNG MPI::MPI_CXX)
  weft_example(mpi-mandelbrot PNG::PNG MPI::MPI_CXX)
endif()
