#include "runtime/core/callbacks.hpp"

#include "support/thread.hpp"

#include <condition_variable>
#include <utility>

namespace weft {
namespace {

class CallbackThread {
public:
  CallbackThread() {
    start_thread("weft-callbacks", 8 << 20, [this] { serve(); });
  }

  void post(std::function<void()> callback) {
    const std::lock_guard lock(mutex_);
    posted_.push_back(std::move(callback));
    changed_.notify_one();
  }

private:
  [[noreturn]] void serve() {
    for (;;)
      for (std::function<void()>& callback : take())
        std::exchange(callback, nullptr)();
  }

  std::vector<std::function<void()>> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !posted_.empty(); });
    return std::exchange(posted_, {});
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::function<void()>> posted_;
};

CallbackThread& callback_thread() {
  static auto* const thread = new CallbackThread;
  return *thread;
}

} // namespace

void start_callback_thread() {
  callback_thread();
}

void post_callback(std::function<void()> callback) {
  callback_thread().post(std::move(callback));
}

} // namespace weft
