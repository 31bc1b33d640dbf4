#include "support/loaded_libraries.hpp"

#include <link.h>
#include <string_view>

namespace weft {
namespace {

bool is_loaded(std::string_view part_of_path) {
  const auto matches = [](dl_phdr_info* library, size_t /*size*/, void* wanted) -> int {
    return std::string_view(library->dlpi_name).find(*static_cast<std::string_view*>(wanted)) !=
           std::string_view::npos;
  };
  return dl_iterate_phdr(matches, &part_of_path) != 0;
}

} // namespace

bool has_sycl_runtime() {
  return is_loaded("/libsycl.so");
}

bool has_sycl_math_library() {
  return is_loaded("/libmkl_sycl");
}

} // namespace weft
