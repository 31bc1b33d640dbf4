#include "devices/check/screen/cores.hpp"

#include "devices/cpu/device.hpp"
#include "support/error.hpp"

#include <CL/cl.h>

#include <condition_variable>
#include <mutex>

namespace weft::check {
namespace {

class AwaitedTask final : public Task {
public:
  void started() noexcept override {}

  void finished(const Outcome& outcome) noexcept override {
    const std::lock_guard lock(mutex_);
    status_ = outcome.status;
    changed_.notify_one();
  }

  int32_t wait(Device& device) {
    device.assist(status_);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return status_ <= CL_COMPLETE; });
    return status_;
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<int32_t> status_ = CL_RUNNING;
};

} // namespace

Cores::Cores() : device_(cpu::make_host_device()) {}

void Cores::run(const decltype(Task::operation)& operation) {
  AwaitedTask task;
  task.operation = operation;
  device_->submit(task, {});
  if (const int32_t status = task.wait(*device_); status != CL_COMPLETE)
    throw Error(status, "there are not enough resources for its screen");
}

} // namespace weft::check
