#pragma once

#include "devices/cpu/job.hpp"
#include "runtime/device/device.hpp"
#include "support/shared_object.hpp"

namespace weft::cpu {

struct LoadedKernel : Executable {
  LoadedKernel(const KernelInfo& kernel, const KernelCode& code);

  SharedObject object;
  CpuEntry* entry;
  CpuCodeInfo info;
  uint32_t width;
  bool flushes_denormals;
};

/// Its units are work-groups, or tiles of work-items if the kernel ignores groups, in row-major
/// order.
class LaunchJob final : public Job {
public:
  LaunchJob(Task& task, const Launch& launch, const DeviceInfo& device);

private:
  void run(uint64_t begin, uint64_t end, Arena& arena) override;
  void choose_tiles(unsigned thread_count);

  const LoadedKernel& kernel_;
  std::span<const std::byte> arguments_;
  CpuLaunch launch_;
  Size3 extent_{};      ///< In groups or work-items
  Size3 tile_{1, 1, 1}; ///< The extent of one unit
  Size3 grid_{};        ///< In units
};

} // namespace weft::cpu
