#include "runtime/host_memory.hpp"

#include "artifact/launch.hpp"
#include "runtime/opencl.hpp"
#include "runtime/require.hpp"
#include "support/bytes.hpp"

#include <atomic>
#include <cstdlib>
#include <sys/mman.h>

namespace weft {
namespace {

constexpr uint64_t page = 4096;
constexpr uint64_t huge_page = 2 << 20;

// Kernels walk several buffers at the same index. If all began on a huge page, those accesses
// would fall in one cache set, and loads would wait for stores with the same low twelve bits.
uint64_t next_stagger() {
  static std::atomic<uint64_t> count = 0;
  return count.fetch_add(1, std::memory_order_relaxed) % 16 * (page + 9 * max_alignment);
}

std::shared_ptr<void> map_huge_pages(uint64_t size, uint64_t alignment) {
  const uint64_t stagger = round_up(next_stagger(), alignment);
  const uint64_t used = round_up(stagger + size + readable_slack, page);
  const uint64_t mapped = round_up(used, huge_page) + huge_page;
  void* const base =
      mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (base == MAP_FAILED)
    return nullptr;
  auto* const start =
      reinterpret_cast<char*>(round_up(reinterpret_cast<uint64_t>(base), huge_page));
  // A last huge page is worth having only if the buffer fills half of it.
  madvise(start, (used + huge_page / 2) / huge_page * huge_page, MADV_HUGEPAGE);
  return {start + stagger, [base, mapped](void*) { munmap(base, mapped); }};
}

std::shared_ptr<void> take_from_heap(uint64_t size, uint64_t alignment) {
  return {std::aligned_alloc(alignment, round_up(size + readable_slack, alignment)), std::free};
}

} // namespace

std::shared_ptr<void> allocate_host_memory(uint64_t size, uint64_t alignment) {
  alignment = std::max(alignment, max_alignment);
  std::shared_ptr<void> block =
      size >= huge_page / 2 ? map_huge_pages(size, alignment) : take_from_heap(size, alignment);
  require(block != nullptr, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the host has no room for {} more bytes", size);
  return block;
}

} // namespace weft
