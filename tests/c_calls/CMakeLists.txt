# The same C as an object file, a static library and two versions of a shared library.
add_library(callee_object OBJECT callee.c)
add_library(callee_static STATIC $<TARGET_OBJECTS:callee_object>)
add_library(callee_shared SHARED $<TARGET_OBJECTS:callee_object>)
add_library(callee_changed SHARED callee.c)
target_compile_definitions(callee_changed PRIVATE VERSION=2)
set_target_properties(callee_static callee_shared callee_changed PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(weft-test-c-calls c_calls_test.cpp)
target_link_libraries(weft-test-c-calls PRIVATE weft_test_support GTest::gmock)
target_compile_options(weft-test-c-calls PRIVATE -O0)
target_compile_definitions(weft-test-c-calls PRIVATE
  CALLEE_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/callee.c"
  CALLEE_OBJECT="$<TARGET_OBJECTS:callee_object>" CALLEE_STATIC="$<TARGET_FILE:callee_static>"
  CALLEE_SHARED="$<TARGET_FILE:callee_shared>" CALLEE_CHANGED="$<TARGET_FILE:callee_changed>")
add_dependencies(weft-test-c-calls callee_static callee_shared callee_changed)
add_test(NAME c_calls COMMAND weft-test-c-calls)
