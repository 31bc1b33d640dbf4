#pragma once

#include "devices/cuda/driver.hpp"

#include <mutex>
#include <vector>

namespace weft::cuda {

/// CUDA events of one kind, kept for reuse.
class EventPool {
public:
  explicit EventPool(unsigned flags) : flags_(flags) {}

  /// An event that marks the stream's present end.
  EventHandle record(StreamHandle stream) {
    EventHandle event = take();
    check(driver().cuEventRecord(event, stream), "record an event");
    return event;
  }

  void give_back(EventHandle event) {
    const std::lock_guard lock(mutex_);
    spare_.push_back(event);
  }

private:
  EventHandle take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty())
      return create_event(flags_);
    EventHandle event = spare_.back();
    spare_.pop_back();
    return event;
  }

  unsigned flags_;
  std::mutex mutex_;
  std::vector<EventHandle> spare_;
};

} // namespace weft::cuda
