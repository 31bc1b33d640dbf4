#include "devices/cpu/device.hpp"

#include "devices/cpu/host.hpp"
#include "devices/cpu/launch_job.hpp"
#include "devices/cpu/scheduler.hpp"
#include "devices/cpu/sequence_job.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/os/limits.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

namespace weft::cpu {
namespace {

uint64_t largest_divisor(uint64_t number, uint64_t limit) {
  uint64_t divisor = std::min(number, limit);
  while (number % divisor != 0)
    --divisor;
  return divisor;
}

class CpuDevice final : public Device {
public:
  /// `describe` is called on first use, since listing the platform should cost nothing.
  CpuDevice(uint64_t type, std::function<DeviceInfo()> describe, Scheduler* parent = nullptr)
      : type_(type), describe_(std::move(describe)), parent_(parent) {}

  uint64_t type() const override { return type_; }

  const DeviceInfo& info() override {
    // Each launch asks several times, and std::call_once is slow in a shared library.
    if (!is_described_.load(std::memory_order_acquire))
      std::call_once(described_, [&] {
        info_ = describe_();
        scheduler_.emplace(info_, parent_);
        is_described_ = true;
      });
    return info_;
  }

  Address allocate(uint64_t size) override {
    const bool fits = allocated_.fetch_add(size) + size <= info().global_memory;
    void* const memory =
        fits ? std::aligned_alloc(max_alignment, round_up(size, max_alignment)) : nullptr;
    if (!memory) {
      allocated_ -= size;
      throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                  fmt::format("{} has no room for {} more bytes{}", info_.name, size,
                              note_on_memory_limit()));
    }
    return reinterpret_cast<Address>(memory);
  }

  void free(Address address, uint64_t size) noexcept override {
    std::free(reinterpret_cast<void*>(address));
    allocated_ -= size;
  }

  Size3 choose_local_size(const KernelInfo& kernel, const Range& range) override {
    if (!kernel.observes_groups)
      return {1, 1, 1};
    const uint64_t width = std::max(info().target.sub_group_size, kernel.sub_group_size);
    // Whole vectors, and enough groups for every thread.
    const uint64_t items = range.global[0] * range.global[1] * range.global[2];
    uint64_t room = std::clamp<uint64_t>(items / (uint64_t{4} * info_.compute_units), width, 256);
    Size3 local{1, 1, 1};
    if (range.global[0] % width == 0 && room >= width)
      local[0] = width * largest_divisor(range.global[0] / width, room / width);
    else
      local[0] = largest_divisor(range.global[0], room);
    for (size_t d = 1; d < 3; ++d) {
      room /= local[d - 1];
      local[d] = largest_divisor(range.global[d], room);
    }
    return local;
  }

  void trim(const KernelInfo& kernel, Variant& variant) override {
    if (!kernel.observes_groups)
      variant.local_size = {};
  }

  std::unique_ptr<Executable> load(const KernelInfo& kernel, const KernelCode& code) override {
    if (code.cpu.stack_bytes > worker_stack_bytes / 2)
      throw Error(CL_OUT_OF_RESOURCES, fmt::format("kernel {} needs {} bytes of stack", kernel.name,
                                                   code.cpu.stack_bytes));
    return std::make_unique<LoadedKernel>(kernel, code);
  }

  bool is_brief(const Launch& launch) override { return cpu::is_brief(launch, info_); }

  std::optional<Ticket> submit(Task& task, std::span<const Ticket> /*after*/) noexcept override {
    scheduler().submit(task);
    return std::nullopt;
  }

  void assist(const std::atomic<int32_t>& status) noexcept override { scheduler().assist(status); }

  std::unique_ptr<Device> partition(uint32_t count) override {
    DeviceInfo part = info();
    part.compute_units = count;
    return std::make_unique<CpuDevice>(type_, [part] { return part; }, &scheduler());
  }

private:
  Scheduler& scheduler() {
    info();
    return *scheduler_;
  }

  uint64_t type_;
  std::function<DeviceInfo()> describe_;
  Scheduler* parent_;
  std::once_flag described_;
  std::atomic<bool> is_described_ = false;
  DeviceInfo info_;
  std::optional<Scheduler> scheduler_;
  std::atomic<uint64_t> allocated_ = 0;
};

DeviceInfo describe_discrete(unsigned index, unsigned count) {
  DeviceInfo info = describe_host();
  info.name = fmt::format("Discrete CPU device {} (host cores, separate memory)", index);
  std::memcpy(info.uuid.data(), digest(info.name).data(), info.uuid.size());
  info.compute_units = std::max(info.compute_units / count, 1U);
  info.global_memory /= count + 1;
  info.max_allocation = info.global_memory / 2;
  info.max_constant_buffer = std::min(info.max_constant_buffer, info.max_allocation);
  info.shares_host_memory = false;
  info.runs_host_functions = false;
  info.partitionable = false;
  return info;
}

} // namespace

std::unique_ptr<Device> make_host_device() {
  return std::make_unique<CpuDevice>(CL_DEVICE_TYPE_CPU, describe_host);
}

std::unique_ptr<Device> make_discrete_device(unsigned index, unsigned count) {
  return std::make_unique<CpuDevice>(CL_DEVICE_TYPE_ACCELERATOR,
                                     [=] { return describe_discrete(index, count); });
}

} // namespace weft::cpu
