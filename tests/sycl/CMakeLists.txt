# What SYCL needs of OpenCL, without its toolchain. tests/cli/test_sycl.py has the rest.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(weft-test-sycl devices.cpp ${sources})
target_link_libraries(weft-test-sycl PRIVATE weft_test_support fmt::fmt-header-only)
target_compile_options(weft-test-sycl PRIVATE -O0)
add_dependencies(weft-test-sycl weft_mock_cuda weft_mock_nvml)
add_test(NAME sycl COMMAND weft-test-sycl)

add_executable(weft-test-usm-mistakes mistakes.cpp)
target_link_libraries(weft-test-usm-mistakes PRIVATE weft_test_support)
target_compile_options(weft-test-usm-mistakes PRIVATE -O0)
