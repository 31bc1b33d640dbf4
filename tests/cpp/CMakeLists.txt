file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-test-cpp ${sources})
target_include_directories(weft-test-cpp PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(weft-test-cpp PRIVATE weft_test_support)
target_compile_options(weft-test-cpp PRIVATE -O0)
set_target_properties(weft-test-cpp PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME cpp COMMAND weft-test-cpp)

# The checking device counts as a GPU, and finds races in the kernels that a GPU gets.
add_test(NAME cpp/checked COMMAND $<TARGET_FILE_DIR:weft>/../bin/weft check -- $<TARGET_FILE:weft-test-cpp>
         --gtest_filter=Groups.*:Streams.Reduce:Streams.ScanAndFilter:Streams.Sort)
set_tests_properties(cpp/checked PROPERTIES ENVIRONMENT WEFT_TEST_DEVICE=gpu)

# The layer has to work on other platforms too.
if(EXISTS /etc/OpenCL/vendors/pocl.icd)
  add_test(NAME cpp/pocl COMMAND weft-test-cpp --gtest_filter=-*PastTwo*)
  set_tests_properties(cpp/pocl PROPERTIES ENVIRONMENT
    "WEFT_TEST_DEVICE=cpu;WEFT_TEST_VENDORS=/etc/OpenCL/vendors/pocl.icd;POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache")
endif()

add_test(NAME cpp/docs COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_docs.py")
set_tests_properties(cpp/docs PROPERTIES ENVIRONMENT
  "CXX=${CMAKE_CXX_COMPILER};OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors/;WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
