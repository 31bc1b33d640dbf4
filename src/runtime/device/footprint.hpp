// The bytes that a launch really used, from which `weft check` finds races between commands.
#pragma once

#include "artifact/check_launch.hpp"
#include "support/byte_set.hpp"

#include <mutex>

namespace weft {

/// Bytes of one allocation that were used in one way.
struct Touch {
  enum class Kind : uint8_t { read, write, atomic_read, atomic_write };

  Kind kind = Kind::read;
  ByteSet bytes;
  // For a kernel:
  std::string name{}; ///< Of the argument
  SourceLine line{};

  bool writes() const { return kind == Kind::write || kind == Kind::atomic_write; }
  bool is_atomic() const { return kind == Kind::atomic_read || kind == Kind::atomic_write; }
};

/// A device fills it before it says that the launch has finished. Touches may overlap.
class Footprint {
public:
  /// Thread-safe.
  void add(Touch touch) {
    const std::lock_guard lock(mutex_);
    touches_.push_back(std::move(touch));
  }

  std::vector<Touch> take() { return std::move(touches_); }

private:
  std::mutex mutex_;
  std::vector<Touch> touches_;
};

} // namespace weft
