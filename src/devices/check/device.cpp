#include "devices/check/device.hpp"

#include "artifact/finding.hpp"
#include "devices/check/runner.hpp"
#include "devices/cpu/host.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/loaded_libraries.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace weft::check {
namespace {

DeviceInfo describe(unsigned number) {
  DeviceInfo info = cpu::describe_host();
  info.target.checked = checking();
  info.target.debugged = settings().debug;
  info.name = fmt::format("Weft {}{} ({})", checking() ? "checker" : "debugger",
                          number == 0 ? "" : fmt::format(" {}", number + 1), info.name);
  std::memcpy(info.uuid.data(), digest(info.name).data(), info.uuid.size());
  info.partitionable = false;
  info.specialises_integers = false; // A debugger must see every argument.
  if (checking()) {
    info.shares_host_memory = false;
    info.runs_host_functions = false;
  }
  return info;
}

/// It stands in for whichever device the program looks for. SYCL gives a device one type, and hides
/// accelerators.
uint64_t type_of(unsigned number) {
  if (has_sycl_runtime())
    return number == 0 ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  return CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
}

class CheckDevice final : public Device {
public:
  CheckDevice(unsigned number, std::shared_ptr<Runner> runner)
      : number_(number), type_(type_of(number)), info_(describe(number)),
        runner_(std::move(runner)) {}

  uint64_t type() const override { return type_; }
  const DeviceInfo& info() override { return info_; }

  Address allocate(uint64_t size) override {
    const std::shared_ptr<Allocation> allocation = try_allocate(size, number_);
    if (has_sycl_math_library()) // What the host's code writes is not seen.
      allocation->shadow.written.mark_from_host(0, size);
    return reinterpret_cast<Address>(allocation->begin());
  }

  void free(Address address, uint64_t /*size*/) noexcept override { runner_->memory.free(address); }

  std::shared_ptr<void> allocate_host(uint64_t size, HostMemory purpose) override {
    if (purpose == HostMemory::fast_transfer || info_.shares_host_memory)
      return nullptr;
    const std::shared_ptr<Allocation> allocation = try_allocate(size, std::nullopt);
    runner_->memory.share_with_host(allocation);
    return {allocation->begin(),
            [this](void* begin) { runner_->memory.free(reinterpret_cast<Address>(begin)); }};
  }

  std::optional<DriverMemory> identify(Address address) override {
    const std::shared_ptr<Allocation> found = runner_->memory.find(address);
    if (!found || found->offset_of(address) == found->size())
      return std::nullopt;
    return DriverMemory{reinterpret_cast<Address>(found->begin() + found->size()),
                        found->owner.has_value(), found->is_freed};
  }

  Size3 choose_local_size(const KernelInfo& /*kernel*/, const Range& range) override {
    Size3 local{};
    uint64_t room = 256;
    for (size_t axis = 0; axis < 3; ++axis) {
      local[axis] = std::min(room, range.global[axis]);
      while (range.global[axis] % local[axis] != 0)
        --local[axis];
      room /= local[axis];
    }
    return local;
  }

  /// Samplers and image formats only shorten the code, so they may stay known.
  void trim(const KernelInfo& /*kernel*/, Variant& variant) override {
    variant = {.known_arguments = variant.known_arguments};
  }

  std::unique_ptr<Executable> load(const KernelInfo& kernel, const KernelCode& code) override {
    return std::make_unique<LoadedKernel>(kernel, code);
  }

  std::optional<Ticket> submit(Task& task, std::span<const Ticket> /*after*/) noexcept override {
    runner_->submit(task, number_);
    return std::nullopt;
  }

  void assist(const std::atomic<int32_t>& /*status*/) noexcept override {}

private:
  std::shared_ptr<Allocation> try_allocate(uint64_t size, std::optional<unsigned> owner) {
    try {
      return runner_->memory.allocate(size, owner);
    } catch (const std::bad_alloc&) {
      throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                  fmt::format("{} has no room for {} more bytes", info_.name, size));
    }
  }

  const unsigned number_;
  const uint64_t type_;
  const DeviceInfo info_;
  const std::shared_ptr<Runner> runner_;
};

} // namespace

std::vector<std::unique_ptr<Device>> make_devices(unsigned count) {
  report_start();
  const auto runner =
      std::make_shared<Runner>(settings().debug ? 1 : cpu::describe_host().compute_units);
  std::vector<std::unique_ptr<Device>> devices;
  devices.reserve(count);
  for (unsigned number = 0; number < count; ++number)
    devices.push_back(std::make_unique<CheckDevice>(number, runner));
  return devices;
}

} // namespace weft::check
