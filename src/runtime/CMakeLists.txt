file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(weft_runtime STATIC ${sources})
target_link_libraries(weft_runtime PUBLIC weft_artifact weft_build)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # It deprecates the only way that release 9 has to read a format string.
  target_compile_options(weft_runtime PUBLIC -Wno-deprecated-declarations)
endif()
target_precompile_headers(weft_runtime PRIVATE
  <algorithm> <atomic> <filesystem> <functional> <map> <memory> <memory_resource> <mutex> <optional>
  <span> <string> <variant> <vector> <fmt/format.h>)
