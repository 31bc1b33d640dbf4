# The runtime's parts by themselves, and on scripted devices.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(runtime_tests ${sources})
target_link_libraries(runtime_tests PRIVATE weft_runtime GTest::gtest_main)
target_compile_options(runtime_tests PRIVATE -O0) # Optimising takes far longer than the tests run.
target_precompile_headers(runtime_tests PRIVATE <gtest/gtest.h> <random> <fmt/format.h>)
gtest_discover_tests(runtime_tests TEST_PREFIX runtime. DISCOVERY_MODE PRE_TEST)
