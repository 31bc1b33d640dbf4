#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

namespace weft {

/// Runs functions one after the other on a thread that never ends, so it must never be destroyed.
class SerialThread {
public:
  SerialThread(const char* name, size_t stack_bytes) : name_(name), stack_bytes_(stack_bytes) {}

  /// Does nothing the second time. Throws std::system_error.
  void start();
  /// Starts the thread if it must. `function` must not throw.
  void post(std::function<void()> function);

private:
  [[noreturn]] void serve();
  std::vector<std::function<void()>> take();

  const char* name_;
  size_t stack_bytes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::function<void()>> posted_;
  bool started_ = false;
};

} // namespace weft
