add_test(NAME rooms COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_walls.py")
add_test(NAME manual COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py")
