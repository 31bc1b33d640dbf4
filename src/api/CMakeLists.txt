file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft SHARED ${sources})
target_link_libraries(weft PRIVATE weft_runtime weft_devices weft_build)
target_precompile_headers(weft PRIVATE entry.hpp info.hpp)

# The application may bring another libstdc++, and the loader has functions with our entry points'
# names. Threads of ours outlive a dlclose.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(weft PRIVATE -static-libstdc++
  "LINKER:--version-script=${exports},-Bsymbolic,-z,nodelete")
set_target_properties(weft PROPERTIES LINK_DEPENDS "${exports}")

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/vendors/weft.icd" CONTENT "$<TARGET_FILE:weft>\n")
