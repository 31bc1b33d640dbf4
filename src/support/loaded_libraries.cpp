#include "support/loaded_libraries.hpp"

#include "support/os/libraries.hpp"

namespace weft {

bool has_sycl_runtime() {
  return has_library("/libsycl.so");
}

bool has_sycl_math_library() {
  return has_library("/libmkl_sycl");
}

} // namespace weft
