add_executable(weft-test-soak soak_test.cpp)
target_link_libraries(weft-test-soak PRIVATE weft_test_support weft_artifact)
target_compile_options(weft-test-soak PRIVATE -O0)
add_test(NAME soak COMMAND weft-test-soak)
