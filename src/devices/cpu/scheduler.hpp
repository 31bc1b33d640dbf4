#pragma once

#include "devices/cpu/pool.hpp"
#include "runtime/device/device_info.hpp"
#include "support/per_process.hpp"

namespace weft::cpu {

/// Decides which thread carries out each of a device's tasks.
class Scheduler {
public:
  /// A sub-device takes seats of its `parent`, which outlives it.
  Scheduler(const DeviceInfo& device, Scheduler* parent);

  void submit(Task& task) noexcept;
  void assist(const std::atomic<int32_t>& status) noexcept;

private:
  template <class SomeJob, class... Arguments>
  void schedule(Arguments&... arguments);
  void submit_sequence(Task& task, const Sequence& sequence);
  void hand_over(std::unique_ptr<Job> job);

  Pool& pool() { return parent_ ? parent_->pool() : pool_.get(device_.compute_units); }

  const DeviceInfo& device_;
  Scheduler* parent_;
  std::shared_ptr<Quota> quota_;
  PerProcess<Pool> pool_;
};

} // namespace weft::cpu
