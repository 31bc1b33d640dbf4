#pragma once

#include "devices/cpu/pool.hpp"
#include "runtime/device/device_info.hpp"

namespace weft::cpu {

/// Decides which thread carries out each of a device's tasks.
class Scheduler {
public:
  explicit Scheduler(const DeviceInfo& device);
  ~Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  void submit(Task& task) noexcept;
  void assist(const std::atomic<int32_t>& status) noexcept;

private:
  template <class SomeJob, class... Arguments>
  void schedule(Arguments&... arguments);

  const DeviceInfo& device_;
  std::shared_ptr<Pool> pool_;
};

} // namespace weft::cpu
