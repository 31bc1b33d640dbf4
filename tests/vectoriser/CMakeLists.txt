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
