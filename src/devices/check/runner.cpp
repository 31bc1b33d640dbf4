#include "devices/check/runner.hpp"

#include "support/clock.hpp"

#include <CL/cl.h>

#include <future>
#include <utility>

namespace weft::check {

void Runner::submit(Task& task, unsigned device) noexcept {
  try {
    SerialThread& thread = thread_.get("weft-kernels", 0);
    thread.reserve();
    thread.post([this, &task, device] { carry_out(task, device); });
  } catch (const std::exception& error) {
    task.finished({CL_OUT_OF_RESOURCES, error.what()});
  }
}

void Runner::carry_out(Task& task, unsigned device) {
  task.started();
  Outcome outcome{.start_ns = now_ns()};
  try {
    if (const auto* launch = std::get_if<Launch>(&task.operation))
      run(*launch, device);
    else if (const auto* copy = std::get_if<Copy>(&task.operation))
      memory.run(*copy);
    else if (const auto* fill = std::get_if<Fill>(&task.operation))
      memory.run(*fill);
    else
      std::get<HostCall>(task.operation).function();
  } catch (const std::exception&) {
    outcome.status = CL_OUT_OF_RESOURCES;
    outcome.message = no_memory_;
    report_loss(no_memory_.c_str());
  }
  outcome.end_ns = now_ns();
  task.finished(outcome);
}

void Runner::run(const Launch& launch, unsigned device) {
  memory.notice_host_writes();
  const LaunchPlan plan = plan_launch(launch, device);
  Screens* const screens = plan.kernel.screens.get();
  if (screens != nullptr && screens->try_launch(plan, cores_, scratch_))
    return;
  const uint64_t start_ns = now_ns();
  const bool had_fault = run_on_fibers(plan);
  if (screens != nullptr)
    screens->charge_fibers(plan, now_ns() - start_ns, had_fault);
}

bool Runner::run_on_fibers(const LaunchPlan& plan) {
  const uint64_t threads = std::min<uint64_t>(threads_, plan.group_count());
  groups_.resize(std::max<size_t>(groups_.size(), threads));
  std::atomic<uint64_t> next = 0;
  // They inherit this thread's signal mask, and each future waits for its thread when it ends.
  std::vector<std::future<bool>> helpers;
  for (size_t index = 1; index < threads; ++index)
    helpers.push_back(
        std::async(std::launch::async, [&, index] { return groups_[index].run(plan, next); }));
  bool had_fault = groups_[0].run(plan, next);
  for (std::future<bool>& helper : helpers)
    had_fault |= helper.get();
  return had_fault;
}

LaunchPlan Runner::plan_launch(const Launch& launch, unsigned device) {
  const Range& range = launch.range;
  const auto& kernel = static_cast<const LoadedKernel&>(*launch.executable);
  LaunchPlan plan{.launch = launch,
                  .kernel = kernel,
                  .memory = memory,
                  .device = device,
                  .threads = threads_,
                  // The program's constructor has no description.
                  .sub_group_size = std::max(kernel.info.sub_group_size, 1U),
                  .group_items = range.local[0] * range.local[1] * range.local[2]};
  for (size_t axis = 0; axis < 3; ++axis)
    plan.groups[axis] = divide_up(range.global[axis], range.local[axis]);

  const uint64_t items = plan.group_count() * plan.group_items;
  plan.finds_races = checking() && !settings().check_bounds_only && items < UINT32_MAX;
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

} // namespace weft::check
