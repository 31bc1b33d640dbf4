// Memory straight from the system, which starts as zeros.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace weft {

constexpr uint64_t huge_page_bytes = 2 << 20;

/// Null if there is no room.
std::byte* map_pages(uint64_t bytes);
void unmap_pages(std::byte* start, uint64_t bytes);

/// `start` is on a page's boundary.
void prefer_huge_pages(void* start, uint64_t bytes);
void avoid_huge_pages(void* start, uint64_t bytes);

/// Pages of which most may never be touched, so the system promises no room for them.
class Pages {
public:
  Pages() = default;
  /// It is empty if there is no room.
  explicit Pages(uint64_t bytes);
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Pages();

  std::byte* start() const { return start_; }
  uint64_t size() const { return size_; }
  explicit operator bool() const { return start_ != nullptr; }

private:
  std::byte* start_ = nullptr;
  uint64_t size_ = 0;
};

} // namespace weft
