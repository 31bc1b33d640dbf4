add_executable(weft-compiler main.cpp last_words.cpp)
target_link_libraries(weft-compiler PRIVATE weft_compiler_serve weft_artifact)
set_target_properties(weft-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WEFT_PRIVATE_DIRECTORY}")
