#include "devices/cpu/arena.hpp"

#include "support/error.hpp"
#include "support/limits.hpp"

#include <CL/cl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <bit>

namespace weft::cpu {

Arena::~Arena() {
  release();
}

std::byte* Arena::reserve(uint64_t bytes) {
  if (bytes <= size_)
    return memory_;
  release();
  const uint64_t size = std::bit_ceil(std::max<uint64_t>(bytes, 1 << 20));
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw Error(CL_OUT_OF_RESOURCES,
                fmt::format("no room for {} bytes of local and private memory{}", bytes,
                            note_on_memory_limit()));
  size_ = size;
  return memory_ = static_cast<std::byte*>(memory);
}

void Arena::release() {
  if (memory_)
    munmap(memory_, size_);
  memory_ = nullptr;
  size_ = 0;
}

} // namespace weft::cpu
