#include "devices/cpu/scheduler.hpp"

#include "devices/cpu/launch_job.hpp"
#include "devices/cpu/memory_jobs.hpp"
#include "devices/cpu/sequence_job.hpp"
#include "devices/cpu/tiled_job.hpp"
#include "support/os/thread.hpp"

#include <CL/cl.h>

namespace weft::cpu {
namespace {

class HostCallJob final : public Job {
public:
  HostCallJob(Task& task, const HostCall& call) : Job(task), call_(call) {}

private:
  void run(uint64_t /*begin*/, uint64_t /*end*/, Arena& /*arena*/) override { call_.function(); }

  const HostCall& call_;
};

/// False also on a coroutine's stack, whose size is unknown.
bool has_stack_to_lend() {
  constexpr uintptr_t needed = 48 << 10;
  static thread_local StackExtent stack;
  if (stack.top == 0)
    stack = own_stack();
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return here < stack.top && here > stack.bottom + needed;
}

/// Serves whichever thread runs a short job at the moment.
struct SharedArena {
  std::mutex mutex;
  Arena arena;
};

/// Runs the whole job here and now, unless that could overflow the stack or would have to wait.
bool run_directly(Job& job) {
  // Finishing a job may submit the next one of a long chain.
  static thread_local unsigned depth = 0;
  static PerProcess<SharedArena> arenas;
  if (depth > 4 || !has_stack_to_lend())
    return false;
  SharedArena& shared = arenas.get();
  std::unique_lock lock(shared.mutex, std::try_to_lock);
  if (!lock)
    return false;
  job.begin_timing();
  job.advance(shared.arena, 0);
  lock.unlock();
  ++depth;
  job.finish();
  --depth;
  return true;
}

} // namespace

Scheduler::Scheduler(const DeviceInfo& device, Scheduler* parent)
    : device_(device), parent_(parent),
      quota_(std::make_shared<Quota>(device.compute_units, parent ? parent->quota_ : nullptr)) {}

template <class SomeJob, class... Arguments>
void Scheduler::schedule(Arguments&... arguments) {
  if (SomeJob job(arguments...); job.threads() == Job::Threads::submitting && run_directly(job))
    return;
  hand_over(std::make_unique<SomeJob>(arguments...));
}

void Scheduler::submit_sequence(Task& task, const Sequence& sequence) {
  std::unique_ptr<Job> job;
  if (sequence.tiling)
    job = std::make_unique<TiledJob>(task, sequence, device_);
  else
    job = std::make_unique<SequenceJob>(task, sequence, device_);
  if (job->threads() != Job::Threads::submitting || !run_directly(*job))
    hand_over(std::move(job));
}

void Scheduler::hand_over(std::unique_ptr<Job> job) {
  job->quota = quota_;
  pool().submit(std::move(job));
}

void Scheduler::submit(Task& task) noexcept {
  try {
    if (const auto* launch = std::get_if<Launch>(&task.operation))
      schedule<LaunchJob>(task, *launch, device_);
    else if (const auto* copy = std::get_if<Copy>(&task.operation))
      schedule<CopyJob>(task, *copy, device_.cache_size);
    else if (const auto* fill = std::get_if<Fill>(&task.operation))
      schedule<FillJob>(task, *fill, device_.cache_size);
    else if (const auto* call = std::get_if<HostCall>(&task.operation))
      schedule<HostCallJob>(task, *call);
    else
      submit_sequence(task, std::get<Sequence>(task.operation));
  } catch (const std::exception& error) {
    task.finished({.status = CL_OUT_OF_RESOURCES, .message = error.what()});
  }
}

void Scheduler::assist(const std::atomic<int32_t>& status) noexcept {
  if (has_stack_to_lend())
    pool().assist(status);
}

} // namespace weft::cpu
