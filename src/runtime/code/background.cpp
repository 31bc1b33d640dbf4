#include "runtime/code/background.hpp"

#include "runtime/core/require.hpp"
#include "support/log.hpp"
#include "support/per_process.hpp"
#include "support/serial_thread.hpp"

#include "support/os/cores.hpp"
#include <algorithm>
#include <array>
#include <utility>

namespace weft {
namespace {

/// More than the kernels that an application has in use at once.
constexpr int most_waiting_jobs = 256;

struct Worker {
  SerialThread thread{"weft-variant", 0};
  std::atomic<int> jobs = 0;
};

struct Queue {
  Worker& least_busy(size_t among) {
    return *std::min_element(workers.begin(),
                             workers.begin() + std::clamp<size_t>(among, 1, workers.size()),
                             [](const Worker& a, const Worker& b) { return a.jobs < b.jobs; });
  }

  std::array<Worker, 8> workers;
  std::atomic<int> waiting = 0;
};

PerProcess<Queue> queues;

} // namespace

BackgroundJob::BackgroundJob(std::function<void()> work)
    : work_(std::move(work)), generation_(fork_generation()) {}

std::shared_ptr<BackgroundJob> BackgroundJob::start(std::function<void()> work, Cores cores) try {
  Queue& queue = queues.get();
  if (queue.waiting >= most_waiting_jobs)
    return nullptr;
  auto job = std::make_shared<BackgroundJob>(std::move(work));
  Worker& worker = queue.least_busy(cores == Cores::spare ? process_cores().count() / 2 : 1);
  worker.thread.post([&queue, &worker, wanted = std::weak_ptr(job)] {
    --queue.waiting;
    if (const std::shared_ptr<BackgroundJob> job = wanted.lock())
      job->run_unless_begun();
    --worker.jobs;
  });
  ++worker.jobs;
  ++queue.waiting;
  return job;
} catch (...) {
  log(current_error().what());
  return nullptr;
}

void BackgroundJob::run_unless_begun() {
  State expected = State::waiting;
  if (!state_.compare_exchange_strong(expected, State::running))
    return;
  generation_ = fork_generation();
  try {
    std::exchange(work_, nullptr)();
  } catch (...) {
    log(current_error().what());
  }
  state_ = State::done;
  state_.notify_all();
}

bool BackgroundJob::finish() {
  run_unless_begun();
  if (generation_ == fork_generation())
    state_.wait(State::running);
  return done();
}

} // namespace weft
