file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE "test_" "cli." name "${name}")
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${script}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()

# Drivers that misbehave, for the doctor to examine.
foreach(fault CRASH EXIT NO_ENTRY)
  add_library(faulty_${fault} MODULE faulty_driver.c)
  target_compile_definitions(faulty_${fault} PRIVATE ${fault})
  set_target_properties(faulty_${fault} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

add_executable(weft-test-host host.cpp)
target_link_libraries(weft-test-host PRIVATE OpenCL)
target_compile_options(weft-test-host PRIVATE -O0)

add_executable(weft-test-throwing throwing_callback.cpp)
target_link_libraries(weft-test-throwing PRIVATE OpenCL)
