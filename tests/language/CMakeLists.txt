find_library(WEFT_SPIRV_TOOLS SPIRV-Tools REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-language-tests ${sources})
target_link_libraries(weft-language-tests PRIVATE weft_test_support fmt::fmt-header-only
                                                  ${WEFT_SPIRV_TOOLS})
target_compile_options(weft-language-tests PRIVATE -O1)
set_source_files_properties(spirv_fixture.cpp PROPERTIES
                            COMPILE_DEFINITIONS CLANG="${CMAKE_C_COMPILER}")
add_test(NAME language COMMAND weft-language-tests)
# What the SPIR-V reader adds to a correct module must give no report.
add_test(NAME language/checked COMMAND $<TARGET_FILE_DIR:weft>/../bin/weft check --
         $<TARGET_FILE:weft-language-tests> --gtest_filter=SpirvInstructions.*)
