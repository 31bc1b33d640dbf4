#include "support/serial_thread.hpp"

#include "support/thread.hpp"

#include <utility>

namespace weft {

void SerialThread::start() {
  const std::lock_guard lock(mutex_);
  if (!started_)
    start_thread(name_, stack_bytes_, [this] { serve(); });
  started_ = true;
}

void SerialThread::post(std::function<void()> function) {
  start();
  const std::lock_guard lock(mutex_);
  posted_.push_back(std::move(function));
  changed_.notify_one();
}

void SerialThread::serve() {
  for (;;)
    for (std::function<void()>& function : take())
      std::exchange(function, nullptr)();
}

std::vector<std::function<void()>> SerialThread::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !posted_.empty(); });
  return std::exchange(posted_, {});
}

} // namespace weft
