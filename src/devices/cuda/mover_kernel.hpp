#pragma once

#include "artifact/launch.hpp"

#include <cstddef>
#include <string>

namespace weft::cuda {

/// The parameter of the kernel that copies or fills a box, one element for each thread and turn.
struct alignas(16) MoverParameters {
  std::array<std::byte, 128> pattern; ///< Used if `from` is 0
  uint64_t to;
  uint64_t to_row_pitch;
  uint64_t to_slice_pitch;
  uint64_t from;
  uint64_t from_row_pitch;
  uint64_t from_slice_pitch;
  uint64_t row_elements;
  uint64_t rows;
  uint64_t elements;
};

constexpr const char* mover_entry = "weft_copy_or_fill";

/// Its PTX, for elements of 1, 2, 4, 8 or 16 bytes.
std::string mover_ptx(unsigned element_size);

} // namespace weft::cuda
