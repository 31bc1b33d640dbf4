file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(vectoriser_tests ${sources})
target_link_libraries(vectoriser_tests PRIVATE weft_test_support fmt::fmt-header-only)
target_compile_options(vectoriser_tests PRIVATE -O1)
set_target_properties(vectoriser_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# Each instruction set has its own widths and its own way with masks. A machine that lacks one runs
# the best that it has.
foreach(level sse4 avx2 avx512)
  add_test(NAME vectoriser/${level} COMMAND vectoriser_tests)
  set_tests_properties(vectoriser/${level} PROPERTIES ENVIRONMENT "WEFT_CPU=${level};WEFT_TEST_DEVICE=cpu")
endforeach()

# The same facts for PTX, on a card where there is one and otherwise on the simulated one.
add_dependencies(vectoriser_tests weft_mock_cuda weft_mock_nvml)
add_test(NAME vectoriser/ptx COMMAND vectoriser_tests --gtest_filter=*Facts.*:CheckedMode.AFalse*:CheckedMode.Printf*)
set_tests_properties(vectoriser/ptx PROPERTIES ENVIRONMENT "WEFT_TEST_SIMULATED_CARD=1")
