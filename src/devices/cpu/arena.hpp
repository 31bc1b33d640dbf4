#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::cpu {

/// The memory in which one thread runs kernels. It grows on demand, and loses its content then.
class Arena {
public:
  Arena() = default;
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Page-aligned. Throws Error.
  std::byte* reserve(uint64_t bytes);

private:
  void release();

  std::byte* memory_ = nullptr;
  uint64_t size_ = 0;
};

} // namespace weft::cpu
