#pragma once

#include "devices/cuda/box.hpp"
#include "devices/cuda/mover.hpp"

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>

namespace weft::cuda {

/// Carries out the copies and fills that involve pageable memory. The driver stages such a copy on
/// one thread, whose memcpy is several times slower than the bus, so here several threads do it,
/// each through pinned blocks of its own.
class Stager {
public:
  /// Receives the outcome of a task, on one of the stager's threads.
  using Report = std::function<void(Task&, const Outcome&)>;

  Stager(ContextHandle context, Mover& mover, Report report);

  void start(Task& task);

private:
  struct Job;
  class Lane;

  void work();
  static void run(Job& job, Lane& lane);

  ContextHandle context_;
  Mover& mover_;
  Report report_;
  const unsigned most_threads_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::shared_ptr<Job>> jobs_; ///< Once for each thread that is to help
  unsigned threads_ = 0;
  unsigned busy_threads_ = 0;
};

} // namespace weft::cuda
