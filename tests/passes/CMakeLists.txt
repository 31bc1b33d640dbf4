add_executable(weft-opt weft_opt.cpp show_chains.cpp)
target_link_libraries(weft-opt PRIVATE weft_compiler_target weft_compiler_serve weft_any_llvm)
target_compile_options(weft-opt PRIVATE -O1)
set_target_properties(weft-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# Each file is a test whose RUN lines call weft-opt, FileCheck and `not`.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.ll *.cl)
foreach(file IN LISTS files)
  add_test(NAME "passes/${file}"
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_tests_properties("passes/${file}" PROPERTIES ENVIRONMENT_MODIFICATION
    "PATH=path_list_prepend:${LLVM_TOOLS_BINARY_DIR};PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
