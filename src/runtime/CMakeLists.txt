file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(weft_runtime STATIC ${sources})
target_link_libraries(weft_runtime PUBLIC weft_artifact weft_build)
target_precompile_headers(weft_runtime PRIVATE
  <algorithm> <atomic> <filesystem> <functional> <map> <memory> <memory_resource> <mutex> <optional>
  <span> <string> <variant> <vector> <fmt/format.h>)
