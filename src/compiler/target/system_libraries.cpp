#include "compiler/target/architecture.hpp"
#include "support/os/libraries.hpp"

namespace weft::compiler {

std::vector<std::string> system_libraries() {
  std::vector<std::string> paths;
  for (const char* name : system_library_names())
    if (const Library library{name, Library::Load::lazily})
      paths.emplace_back(library.path());
  return paths;
}

} // namespace weft::compiler
