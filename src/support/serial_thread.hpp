#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

namespace weft {

/// Runs functions one after the other, on a thread that exists while there is work or has lately
/// been. It must never be destroyed.
class SerialThread {
public:
  SerialThread(const char* name, size_t stack_bytes) : name_(name), stack_bytes_(stack_bytes) {}

  /// Makes sure that the thread is there for one post() or cancel(). Throws std::system_error.
  void reserve();
  void cancel();
  /// `function` must not throw.
  void post(std::function<void()> function);

private:
  void serve();

  const char* name_;
  size_t stack_bytes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::function<void()>> posted_;
  size_t reserved_ = 0;
  bool running_ = false;
};

} // namespace weft
