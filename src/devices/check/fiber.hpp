#pragma once

#include "support/arch/fiber.hpp"
#include "support/os/pages.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace weft::check {

/// The stack that was given back last is taken first, so a kernel without barriers uses only one.
class Stacks {
public:
  /// While none is in use. Throws std::bad_alloc.
  void reserve(uint64_t count, uint64_t bytes);

  std::byte* take() {
    std::byte* const top = free_.back();
    free_.pop_back();
    return top;
  }
  void give_back(std::byte* top) { free_.push_back(top); }

private:
  Pages pages_;
  std::vector<std::byte*> free_;
};

} // namespace weft::check
