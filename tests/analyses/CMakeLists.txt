# The rules that are functions of plain data, by themselves and without LLVM.
add_executable(analysis_tests shape_rules_test.cpp
               "${PROJECT_SOURCE_DIR}/src/compiler/cpu/analysis/shape_rules.cpp")
target_include_directories(analysis_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(analysis_tests PRIVATE GTest::gtest_main)
set_target_properties(analysis_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME analyses COMMAND analysis_tests)
