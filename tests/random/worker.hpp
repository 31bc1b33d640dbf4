#pragma once

#include <functional>
#include <string>

namespace weft::random {

/// A child process, so that a kernel that crashes or hangs is a result like any other.
class Worker {
public:
  using Say = std::function<void(const std::string&)>;

  /// The process must have no other thread, and must not have used OpenCL.
  explicit Worker(const std::function<void(const Say&)>& work);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// The next thing that the work says. If it has ended or is silent for too long, how it ended.
  std::string listen();
  void stop();

private:
  int process_ = 0;
  int pipe_ = -1;
};

} // namespace weft::random
