file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(api_tests ${sources})
target_link_libraries(api_tests PRIVATE weft_test_support)
target_compile_options(api_tests PRIVATE -O0) # Optimising takes far longer than the tests run.
target_precompile_headers(api_tests PRIVATE <fixture.hpp> <future> <random> <thread>)
gtest_discover_tests(api_tests TEST_PREFIX api. DISCOVERY_MODE PRE_TEST)
