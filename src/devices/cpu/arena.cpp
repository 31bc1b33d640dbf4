#include "devices/cpu/arena.hpp"

#include "support/error.hpp"
#include "support/os/limits.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

#include <bit>

namespace weft::cpu {

std::byte* Arena::reserve(uint64_t bytes) {
  if (bytes <= pages_.size())
    return pages_.start();
  pages_ = {};
  pages_ = Pages(std::bit_ceil(std::max<uint64_t>(bytes, 1 << 20)));
  if (!pages_)
    throw Error(CL_OUT_OF_RESOURCES,
                fmt::format("no room for {} bytes of local and private memory{}", bytes,
                            note_on_memory_limit()));
  return pages_.start();
}

} // namespace weft::cpu
