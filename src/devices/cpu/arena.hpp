#pragma once

#include "support/os/pages.hpp"

#include <cstddef>
#include <cstdint>

namespace weft::cpu {

/// The memory in which one thread runs kernels. It grows on demand, and loses its content then.
class Arena {
public:
  /// Page-aligned. Throws Error.
  std::byte* reserve(uint64_t bytes);

private:
  Pages pages_;
};

} // namespace weft::cpu
