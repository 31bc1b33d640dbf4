#include "runtime/memory/host_memory.hpp"

#include "artifact/launch.hpp"
#include "runtime/core/opencl.hpp"
#include "runtime/core/require.hpp"
#include "support/bytes.hpp"
#include "support/os/limits.hpp"
#include "support/os/pages.hpp"
#include "support/per_process.hpp"
#include "support/spares.hpp"

#include <atomic>
#include <cstdlib>

namespace weft {
namespace {

// Kernels walk several buffers at the same index. If all began on a huge page, those accesses
// would fall in one cache set, and loads would wait for stores with the same low twelve bits.
constexpr uint64_t stagger_step = 4096 + 9 * max_alignment;
constexpr uint64_t staggers = 16;

/// Array libraries make and drop a temporary buffer for each operation.
Spares& spare_pages() {
  static PerProcess<Spares> spares;
  return spares.get(256 << 20, [](uint64_t base, uint64_t size) {
    unmap_pages(reinterpret_cast<std::byte*>(base), size + huge_page_bytes);
  });
}

/// The base of memory that holds `size` bytes from a huge page's boundary on; 0 if there is no
/// room.
uint64_t take_pages(uint64_t size) {
  const auto map = [size] { return reinterpret_cast<uint64_t>(map_pages(size + huge_page_bytes)); };
  if (const std::optional<uint64_t> spare = spare_pages().take(size))
    return *spare;
  if (const uint64_t fresh = map())
    return fresh;
  spare_pages().clear();
  return map();
}

std::shared_ptr<void> take_huge_pages(uint64_t size) {
  static std::atomic<uint64_t> count = 0;
  const uint64_t reach = size + staggers * stagger_step, whole = round_up(reach, huge_page_bytes);
  const uint64_t base = take_pages(whole);
  if (!base)
    return nullptr;
  char* const start = reinterpret_cast<char*>(round_up(base, huge_page_bytes));
  // A last huge page is worth having only if the buffer fills half of it.
  prefer_huge_pages(start, (reach + huge_page_bytes / 2) / huge_page_bytes * huge_page_bytes);
  const uint64_t stagger = count.fetch_add(1, std::memory_order_relaxed) % staggers * stagger_step;
  return {start + stagger, [base, whole](void*) { spare_pages().give(base, whole); }};
}

std::shared_ptr<void> take_from_heap(uint64_t size) {
  return {std::aligned_alloc(max_alignment, round_up(size, max_alignment)), std::free};
}

} // namespace

std::shared_ptr<void> allocate_host_memory(uint64_t size) {
  const auto take = size >= huge_page_bytes / 2 ? take_huge_pages : take_from_heap;
  std::shared_ptr<void> block = take(size + readable_slack);
  if (!block)
    fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the host has no room for {} more bytes{}", size,
         note_on_memory_limit());
  return block;
}

std::shared_ptr<void> allocate_host(const Context& context, uint64_t size,
                                    Device::HostMemory purpose) {
  for (const Ref<DeviceHandle>& device : context.devices())
    if (auto block = device->device().allocate_host(size, purpose))
      return block;
  return allocate_host_memory(size);
}

} // namespace weft
