#include "runtime/host_memory.hpp"

#include "artifact/launch.hpp"
#include "runtime/opencl.hpp"
#include "runtime/require.hpp"
#include "support/bytes.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <sys/mman.h>
#include <vector>

namespace weft {
namespace {

constexpr uint64_t huge_page = 2 << 20;

// Kernels walk several buffers at the same index. If all began on a huge page, those accesses
// would fall in one cache set, and loads would wait for stores with the same low twelve bits.
constexpr uint64_t stagger_step = 4096 + 9 * max_alignment;
constexpr uint64_t staggers = 16;

/// Memory from the kernel, which holds `size` bytes from a huge page's boundary on.
struct Pages {
  void* base;
  uint64_t size;

  char* start() const {
    return reinterpret_cast<char*>(round_up(reinterpret_cast<uint64_t>(base), huge_page));
  }
  void unmap() const { munmap(base, size + huge_page); }
};

/// Array libraries make and drop a temporary buffer for each operation, and fresh pages cost more
/// than most kernels. So the latest to be freed are kept, up to a limit.
class PageSource {
public:
  PageSource() { spare_.reserve(spare_limit / huge_page + 1); }

  /// The base is null if there is no room.
  Pages take(uint64_t size) {
    const std::lock_guard lock(mutex_);
    for (auto pages = spare_.rbegin(); pages != spare_.rend(); ++pages)
      if (const Pages found = *pages; found.size == size) {
        spare_.erase(std::next(pages).base());
        spare_bytes_ -= size;
        return found;
      }
    if (const Pages fresh = map(size); fresh.base)
      return fresh;
    trim(0);
    return map(size);
  }

  void give_back(Pages pages) {
    if (pages.size > spare_limit)
      return pages.unmap();
    const std::lock_guard lock(mutex_);
    spare_.push_back(pages);
    spare_bytes_ += pages.size;
    trim(spare_limit);
  }

private:
  static constexpr uint64_t spare_limit = 256 << 20;

  static Pages map(uint64_t size) {
    void* const base =
        mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return {base == MAP_FAILED ? nullptr : base, size};
  }

  void trim(uint64_t limit) {
    for (; spare_bytes_ > limit; spare_.erase(spare_.begin())) {
      spare_.front().unmap();
      spare_bytes_ -= spare_.front().size;
    }
  }

  std::mutex mutex_;
  std::vector<Pages> spare_; ///< The oldest first
  uint64_t spare_bytes_ = 0;
};

std::shared_ptr<void> take_huge_pages(uint64_t size) {
  static auto* const source = new PageSource;
  static std::atomic<uint64_t> count = 0;
  const uint64_t reach = size + staggers * stagger_step;
  const Pages pages = source->take(round_up(reach, huge_page));
  if (!pages.base)
    return nullptr;
  // A last huge page is worth having only if the buffer fills half of it.
  madvise(pages.start(), (reach + huge_page / 2) / huge_page * huge_page, MADV_HUGEPAGE);
  const uint64_t stagger = count.fetch_add(1, std::memory_order_relaxed) % staggers * stagger_step;
  return {pages.start() + stagger, [pages](void*) { source->give_back(pages); }};
}

std::shared_ptr<void> take_from_heap(uint64_t size) {
  return {std::aligned_alloc(max_alignment, round_up(size, max_alignment)), std::free};
}

} // namespace

std::shared_ptr<void> allocate_host_memory(uint64_t size) {
  const auto take = size >= huge_page / 2 ? take_huge_pages : take_from_heap;
  std::shared_ptr<void> block = take(size + readable_slack);
  require(block != nullptr, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the host has no room for {} more bytes", size);
  return block;
}

} // namespace weft
