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

# The kernel of `ccode` names these two files, which it finds relative to the program.
set(example_files "${PROJECT_BINARY_DIR}/share/weft/examples")
add_library(ccode STATIC ccode.c)
set_target_properties(ccode PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${example_files}")
configure_file(ccode.c "${example_files}/ccode.c" COPYONLY)

find_package(PNG REQUIRED)
weft_example(ccode ccode)
weft_example(ensemble)
weft_example(filter PNG::PNG)
weft_example(mandelbrot PNG::PNG)
weft_example(platform)
weft_example(simple)

# The others are built if their libraries are there.
find_package(OpenGL COMPONENTS EGL GLX OpenGL)
find_package(SDL2 QUIET)
if(OpenGL_FOUND AND SDL2_FOUND)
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
  weft_example(fft)
  target_include_directories(weft-fft SYSTEM PRIVATE "${WEFT_VKFFT}")
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  weft_example(mpi-heat PNG::PNG MPI::MPI_CXX)
  weft_example(mpi-mandelbrot PNG::PNG MPI::MPI_CXX)
endif()
