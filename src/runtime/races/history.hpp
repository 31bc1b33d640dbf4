#pragma once

#include "runtime/races/label.hpp"

#include <deque>

namespace weft::races {

/// What finished commands did to one buffer, or to all memory that pointers name. A command is
/// compared with them when it finishes. None of them can be ordered after it, so it races with
/// each that is not in its past and shares a byte with it, whichever of the two ran first.
class History {
public:
  /// Beyond either, the oldest commands are forgotten. A repeated command takes its forerunner's
  /// place.
  static constexpr size_t most_commands = 1024;
  static constexpr uint64_t most_memory = 16 << 20;

  /// Without a size, the touches have addresses and not offsets.
  explicit History(uint64_t buffer_size = 0) : buffer_size_(buffer_size) {}

  /// Returns the races, one of each identity. Thread-safe.
  std::vector<Finding> add(Label label, std::vector<TouchedBytes> touches, const CommandSet& past);

private:
  struct Entry {
    Label label;
    std::vector<TouchedBytes> touches;
  };

  void compare(const Entry& earlier, const Entry& later, std::vector<Finding>& races) const;

  const uint64_t buffer_size_;
  std::mutex mutex_;
  std::deque<Entry> entries_;
  uint64_t memory_ = 0;
};

} // namespace weft::races
