#include "support/serial_thread.hpp"

#include "support/os/thread.hpp"

#include <utility>

namespace weft {

void SerialThread::reserve() {
  const std::lock_guard lock(mutex_);
  if (!running_)
    start_thread(name_, stack_bytes_, [this] { serve(); });
  running_ = true;
  ++reserved_;
}

void SerialThread::cancel() {
  const std::lock_guard lock(mutex_);
  reserved_ -= reserved_ != 0;
}

void SerialThread::post(std::function<void()> function) {
  std::unique_lock lock(mutex_);
  // A forked child has none of its parent's reservations.
  if (reserved_ == 0) {
    lock.unlock();
    reserve();
    lock.lock();
  }
  posted_.push_back(std::move(function));
  reserved_ -= reserved_ != 0;
  changed_.notify_one();
}

void SerialThread::serve() {
  std::unique_lock lock(mutex_);
  while (changed_.wait_for(lock, longest_idleness, [this] { return !posted_.empty(); }) ||
         reserved_ != 0) {
    std::vector<std::function<void()>> functions = std::exchange(posted_, {});
    lock.unlock();
    for (std::function<void()>& function : functions)
      std::exchange(function, nullptr)();
    lock.lock();
  }
  running_ = false;
}

} // namespace weft
