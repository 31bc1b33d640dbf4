#include "support/os/pages.hpp"

#include <sys/mman.h>

namespace weft {
namespace {

std::byte* map(uint64_t bytes, int flags) {
  void* const start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<std::byte*>(start);
}

} // namespace

std::byte* map_pages(uint64_t bytes) {
  return map(bytes, 0);
}

void unmap_pages(std::byte* start, uint64_t bytes) {
  munmap(start, bytes);
}

void prefer_huge_pages(void* start, uint64_t bytes) {
  madvise(start, bytes, MADV_HUGEPAGE);
}

void avoid_huge_pages(void* start, uint64_t bytes) {
  madvise(start, bytes, MADV_NOHUGEPAGE);
}

Pages::Pages(uint64_t bytes) : start_(map(bytes, MAP_NORESERVE)), size_(start_ ? bytes : 0) {}

Pages::~Pages() {
  if (start_)
    unmap_pages(start_, size_);
}

} // namespace weft
