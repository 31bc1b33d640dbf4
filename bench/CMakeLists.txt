find_package(OpenCL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenGL COMPONENTS EGL GLX OpenGL)
find_package(X11)
if(NOT OpenGL_FOUND OR NOT X11_FOUND OR NOT WEFT_HAS_OPENCL_HPP)
  message(STATUS "The benchmarks are left out, since they need OpenGL, X11 and CL/opencl.hpp")
  return()
endif()

add_executable(weft-bench main.cpp checker.cpp child.cpp measure.cpp report.cpp workloads.cpp card_workloads.cpp
  routines.cpp ../tests/gl/gl_contexts.cpp)
target_compile_definitions(weft-bench PRIVATE CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120
  CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_CL_1_2_DEFAULT_BUILD
  WEFT_BENCH_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_compile_options(weft-bench PRIVATE -O1)
target_link_libraries(weft-bench PRIVATE CLI11::CLI11 fmt::fmt-header-only OpenCL::OpenCL
  OpenGL::EGL OpenGL::GLX OpenGL::OpenGL X11::X11)
# Some platforms bring a newer C++ library than the system's, and need to be the one to load it.
target_link_options(weft-bench PRIVATE -static-libstdc++ -static-libgcc)
add_dependencies(weft-bench weft weft-compiler)

add_executable(weft-growth growth/main.cpp growth/programs.cpp)
target_compile_definitions(weft-growth PRIVATE CL_HPP_ENABLE_EXCEPTIONS
  CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_compile_options(weft-growth PRIVATE -O0)
target_link_libraries(weft-growth PRIVATE CLI11::CLI11 fmt::fmt-header-only OpenCL::OpenCL)
add_dependencies(weft-growth weft weft-compiler)

# Boost.Compute takes long to compile, so this is built only when it is named.
find_path(WEFT_BOOST_COMPUTE boost/compute.hpp)
if(WEFT_BOOST_COMPUTE)
  add_executable(weft-bench-streams EXCLUDE_FROM_ALL streams.cpp)
  target_include_directories(weft-bench-streams PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_options(weft-bench-streams PRIVATE -O1 -Wno-deprecated-declarations)
  target_link_libraries(weft-bench-streams PRIVATE OpenCL::OpenCL)
endif()

add_executable(weft-bench-chains chains.cpp)
target_include_directories(weft-bench-chains PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(weft-bench-chains PRIVATE -O1)
target_link_libraries(weft-bench-chains PRIVATE OpenCL::OpenCL)
target_link_options(weft-bench-chains PRIVATE -static-libstdc++ -static-libgcc)
