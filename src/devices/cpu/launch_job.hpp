#pragma once

#include "devices/cpu/job.hpp"
#include "runtime/device/device.hpp"
#include "support/os/shared_object.hpp"

namespace weft::cpu {

struct LoadedKernel : Executable {
  LoadedKernel(const KernelInfo& kernel, const KernelCode& code);

  /// Whether it may block, or needs more stack than an application's thread lends.
  bool needs_worker() const;

  SharedObject object;
  CpuEntry* entry;
  CpuCodeInfo info;
  uint32_t width;
  bool flushes_denormals;
};

/// About the instructions that a thread runs in the time that it takes to hand work to another.
constexpr uint64_t handover_cost = 4000;

/// A launch that any thread can run any part of. Its units are work-groups, or tiles of work-items
/// if the kernel ignores groups, in row-major order.
class BoundLaunch {
public:
  BoundLaunch(const Launch& launch, const DeviceInfo& device);

  const LoadedKernel& kernel() const { return kernel_; }
  uint64_t units() const { return grid_[0] * grid_[1] * grid_[2]; }
  /// In instructions; 0 if they are unknown.
  uint64_t unit_cost() const;
  uint64_t cost() const { return units() * unit_cost(); }
  /// The work-items that a unit has along an axis of the range.
  uint64_t grain(size_t axis) const;
  /// However large its output is, since another launch is about to read it.
  void keep_in_caches() { launch_.streaming = 0; }

  bool can_share_units(const LoadedKernel& other) const;

  // These throw Error.
  void run_units(uint64_t begin, uint64_t end, Arena& arena) const;
  /// The same units, with other code for the same launch, which must be able to share them.
  void run_units_with(const BoundLaunch& code, uint64_t begin, uint64_t end, Arena& arena) const;
  /// The work-items with these indices along an axis, which are multiples of its grain.
  void run_rows(size_t axis, uint64_t begin, uint64_t end, Arena& arena) const;

private:
  class Caller;

  void choose_tiles(unsigned thread_count);
  size_t side_of(size_t axis) const;

  const LoadedKernel& kernel_;
  std::span<const std::byte> arguments_;
  CpuLaunch launch_;
  Size3 extent_{};      ///< In groups or work-items
  Size3 tile_{1, 1, 1}; ///< The extent of one unit
  Size3 grid_{};        ///< In units
};

class LaunchJob final : public Job {
public:
  LaunchJob(Task& task, const Launch& launch, const DeviceInfo& device);

private:
  void run(uint64_t begin, uint64_t end, Arena& arena) override;

  const Launch& given_;
  const DeviceInfo& device_;
  BoundLaunch launch_;
};

} // namespace weft::cpu
