// The bytes that a launch really used, from which `weft check` finds races between commands.
#pragma once

#include "artifact/check_launch.hpp"
#include "support/byte_set.hpp"

#include <map>
#include <mutex>
#include <utility>

namespace weft {

/// Bytes of one allocation that were used in one way.
struct TouchedBytes {
  enum class Kind : uint8_t { read, write, atomic_read, atomic_write };

  Kind kind = Kind::read;
  ByteSet bytes;
  // For a kernel:
  uint64_t base = 0;  ///< Any address in the allocation, the same for all threads
  std::string name{}; ///< Of the argument
  SourceLine line{};

  bool writes() const { return kind == Kind::write || kind == Kind::atomic_write; }
  bool is_atomic() const { return kind == Kind::atomic_read || kind == Kind::atomic_write; }
  bool operator==(const TouchedBytes&) const = default;
};

/// A device fills it before it says that the launch has finished. Touches may overlap.
class Footprint {
public:
  /// Thread-safe. Those that differ only in their bytes become one.
  void add(const TouchedBytes& touch) {
    const std::lock_guard lock(mutex_);
    touches_[{touch.base, touch.kind, touch.name, touch.line}].add(touch.bytes);
  }

  /// In an order that does not depend on the threads.
  std::vector<TouchedBytes> take() {
    std::vector<TouchedBytes> list;
    for (auto& [key, bytes] : std::exchange(touches_, {})) {
      const auto& [base, kind, name, line] = key;
      list.push_back({kind, std::move(bytes), base, name, line});
    }
    return list;
  }

private:
  std::mutex mutex_;
  std::map<std::tuple<uint64_t, TouchedBytes::Kind, std::string, SourceLine>, ByteSet> touches_;
};

} // namespace weft
