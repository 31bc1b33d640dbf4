// The cross compiler cannot ask its own dynamic linker.
#include "compiler/target/architecture.hpp"

namespace weft::compiler {

std::vector<std::string> system_libraries() {
  std::vector<std::string> paths;
  for (const char* name : system_library_names())
    paths.push_back(std::string(SYSROOT "/lib/aarch64-linux-gnu/") + name);
  return paths;
}

} // namespace weft::compiler
