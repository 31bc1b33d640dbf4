find_package(PNG REQUIRED)

function(weft_example name)
  add_executable(weft-${name} ${name}.cpp)
  target_compile_definitions(weft-${name} PRIVATE
    CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
  target_include_directories(weft-${name} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_options(weft-${name} PRIVATE -O1)
  target_link_libraries(weft-${name} PRIVATE OpenCL ${ARGN})
endfunction()

weft_example(platform)
weft_example(simple)
weft_example(mandelbrot PNG::PNG)

# The kernel's file becomes a string in the program.
file(READ mandelbrot.cl source)
file(CONFIGURE OUTPUT mandelbrot.cl.inc CONTENT "R\"cl(@source@)cl\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS mandelbrot.cl)
target_include_directories(weft-mandelbrot SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Its kernel names these two files, which it finds relative to the program.
set(example_files "${PROJECT_BINARY_DIR}/share/weft/examples")
add_library(ccode STATIC ccode.c)
set_target_properties(ccode PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${example_files}")
configure_file(ccode.c "${example_files}/ccode.c" COPYONLY)
weft_example(ccode ccode)
