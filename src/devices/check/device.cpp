#include "devices/check/device.hpp"

#include "artifact/finding.hpp"
#include "devices/check/group.hpp"
#include "devices/cpu/host.hpp"
#include "support/clock.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/limits.hpp"
#include "support/per_process.hpp"
#include "support/serial_thread.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

#include <cstring>
#include <future>
#include <utility>

namespace weft::check {
namespace {

DeviceInfo describe() {
  DeviceInfo info = cpu::describe_host();
  info.target.checked = checking();
  info.target.debugged = settings().debug;
  info.name = fmt::format("{} ({})", checking() ? "Weft checker" : "Weft debugger", info.name);
  std::memcpy(info.uuid.data(), digest(info.name).data(), info.uuid.size());
  info.partitionable = false;
  info.specialises_integers = false; // A debugger must see every argument.
  if (checking()) {
    info.shares_host_memory = false;
    info.runs_host_functions = false;
  }
  return info;
}

class CheckDevice final : public Device {
public:
  /// It stands in for whichever device the program looks for.
  uint64_t type() const override {
    return CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
  }
  const DeviceInfo& info() override { return info_; }

  Address allocate(uint64_t size) override {
    return reinterpret_cast<Address>(try_allocate(size)->begin());
  }

  void free(Address address, uint64_t /*size*/) noexcept override { memory_.free(address); }

  std::shared_ptr<void> allocate_host(uint64_t size, HostMemory purpose) override {
    if (purpose != HostMemory::shared || info_.shares_host_memory)
      return nullptr;
    const std::shared_ptr<Allocation> allocation = try_allocate(size);
    allocation->shadow.written.mark_from_host(0, size);
    return {allocation->begin(),
            [this](void* begin) { memory_.free(reinterpret_cast<Address>(begin)); }};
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
    try {
      SerialThread& thread = thread_.get("weft-kernels", 0);
      thread.reserve();
      thread.post([this, &task] { carry_out(task); });
    } catch (const std::exception& error) {
      task.finished({CL_OUT_OF_RESOURCES, error.what()});
    }
    return std::nullopt;
  }

  void assist(const std::atomic<int32_t>& /*status*/) noexcept override {}

private:
  std::shared_ptr<Allocation> try_allocate(uint64_t size) {
    try {
      return memory_.allocate(size);
    } catch (const std::bad_alloc&) {
      throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                  fmt::format("{} has no room for {} more bytes", info_.name, size));
    }
  }

  void carry_out(Task& task) {
    task.started();
    Outcome outcome{.start_ns = now_ns()};
    try {
      std::visit([&](const auto& operation) { run(operation); }, task.operation);
    } catch (const std::exception&) {
      outcome.status = CL_OUT_OF_RESOURCES;
      outcome.message = no_memory_;
      report_loss(no_memory_.c_str());
    }
    outcome.end_ns = now_ns();
    task.finished(outcome);
  }

  void run(const Copy& copy) { memory_.run(copy); }
  void run(const Fill& fill) { memory_.run(fill); }
  static void run(const HostCall& call) { call.function(); }

  void run(const Launch& launch) {
    const LaunchPlan plan = plan_launch(launch);
    const uint64_t threads =
        info_.target.debugged ? 1 : std::min<uint64_t>(info_.compute_units, plan.group_count());
    groups_.resize(std::max<size_t>(groups_.size(), threads));
    std::atomic<uint64_t> next = 0;
    // They inherit this thread's signal mask, and each future waits for its thread when it ends.
    std::vector<std::future<void>> helpers;
    for (size_t index = 1; index < threads; ++index)
      helpers.push_back(
          std::async(std::launch::async, [&, index] { groups_[index].run(plan, next); }));
    groups_[0].run(plan, next);
    for (std::future<void>& helper : helpers)
      helper.get();
  }

  LaunchPlan plan_launch(const Launch& launch) {
    const Range& range = launch.range;
    const auto& kernel = static_cast<const LoadedKernel&>(*launch.executable);
    LaunchPlan plan{.launch = launch,
                    .kernel = kernel,
                    .memory = memory_,
                    // The program's constructor has no description.
                    .sub_group_size = std::max(kernel.info.sub_group_size, 1U),
                    .group_items = range.local[0] * range.local[1] * range.local[2]};
    for (size_t axis = 0; axis < 3; ++axis)
      plan.groups[axis] = divide_up(range.global[axis], range.local[axis]);

    const uint64_t items = plan.group_count() * plan.group_items;
    plan.finds_races = checking() && items < UINT32_MAX;
    if (!plan.finds_races)
      return plan;
    if (next_item_ + items > UINT32_MAX) {
      next_item_ = 1;
      ++numbering_;
    }
    plan.first_item = std::exchange(next_item_, next_item_ + items);
    plan.numbering = numbering_;
    return plan;
  }

  const DeviceInfo info_ = describe();
  const std::string no_memory_ =
      "there is not enough memory to check or debug a kernel" + note_on_memory_limit();
  Memory memory_;

  PerProcess<SerialThread> thread_;

  // Only the serving thread uses these.
  std::deque<Group> groups_;
  uint64_t next_item_ = 1;
  uint64_t numbering_ = 0;
};

} // namespace

std::unique_ptr<Device> make_device() {
  report_start();
  return std::make_unique<CheckDevice>();
}

} // namespace weft::check
