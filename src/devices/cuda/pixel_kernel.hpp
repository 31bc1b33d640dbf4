#pragma once

#include <cstdint>
#include <string>

namespace weft::cuda {

/// The parameter of the kernel that copies between a surface and rows in the card's memory.
struct PixelParameters {
  uint64_t surface = 0;
  uint64_t rows = 0;
  uint64_t row_pitch = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t writes_surface = 0;
};

constexpr const char* pixel_entry = "weft_copy_pixels";
/// They lie in a column, and their loads are in flight together.
constexpr unsigned pixels_of_thread = 4;

/// Its PTX, for pixels of 1, 2, 4, 8 or 16 bytes.
std::string pixel_ptx(unsigned pixel_size);

} // namespace weft::cuda
