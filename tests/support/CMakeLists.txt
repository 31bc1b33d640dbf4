find_package(OpenCL REQUIRED)

# Brings main(), which selects this build's Weft and a cache folder inside the build tree.
add_library(weft_test_support STATIC fixture.cpp main.cpp)
target_include_directories(weft_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(weft_test_support
  PUBLIC CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(weft_test_support PUBLIC GTest::gtest OpenCL::OpenCL)
add_dependencies(weft_test_support weft)
if(WEFT_BUILD_COMPILER)
  add_dependencies(weft_test_support weft-compiler)
endif()
