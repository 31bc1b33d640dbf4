foreach(platform weft pocl)
  add_test(NAME oberon/${platform}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_oberon.py" ${platform})
  set_tests_properties(oberon/${platform} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
