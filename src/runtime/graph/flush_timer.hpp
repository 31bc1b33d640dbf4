#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

namespace weft {

class Queue;

/// Flushes the queues whose held launches are due, for the many programs that count on launches to
/// start without a flush. Its thread exists while it has queues to watch, or has lately had.
class FlushTimer {
public:
  static FlushTimer& instance();

  /// Until it finds nothing held there. Throws std::system_error.
  void watch(Queue& queue);
  void forget(Queue& queue);

private:
  void serve();
  void visit_queues(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable called_;
  std::vector<Queue*> queues_;
  bool running_ = false;
  bool asleep_ = false;
};

} // namespace weft
