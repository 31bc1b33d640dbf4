find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft_cli ${sources})
set_target_properties(weft_cli PROPERTIES OUTPUT_NAME weft)
target_link_libraries(weft_cli PRIVATE weft_build CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and optimising these two libraries would take most of the build.
set_source_files_properties(main.cpp check.cpp info.cpp PROPERTIES COMPILE_OPTIONS -O0)
