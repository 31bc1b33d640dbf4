#include "runtime/graph/queue.hpp"

#include "runtime/graph/ready_list.hpp"
#include "support/clock.hpp"
#include <algorithm>

namespace weft {
namespace {

/// An application that gets this far ahead of the device is held back, which bounds memory.
constexpr size_t backlog_limit = 4096;
/// It is let go when no command has finished for this long, since a kernel may be waiting for it.
constexpr uint64_t patience_ns = 100'000'000;
/// For the next times that it is held back, while the same command runs.
constexpr uint64_t lesser_patience_ns = 5'000'000;

} // namespace

Queue::Queue(Context& context, DeviceHandle& device, cl_command_queue_properties flags,
             std::vector<cl_queue_properties> properties)
    : context_(&context), device_(&device), location_(context.location_of(device)), flags_(flags),
      properties_(std::move(properties)) {
  const std::lock_guard lock(context_->graph_mutex);
  context_->queues.push_back(this);
}

Queue::~Queue() {
  const std::lock_guard lock(context_->graph_mutex);
  std::erase(context_->queues, this);
}

void Queue::enqueue(Command& command, std::span<const cl_event> wait_list) {
  ReadyList ready;
  Ref<Command> awaited;
  {
    const std::lock_guard lock(context_->graph_mutex);
    for (const cl_event event : wait_list)
      command.add_predecessor(*static_cast<Event*>(event));
    order(command, !wait_list.empty());
    command.enter_graph(ready);
    if (unsettled_ % backlog_limit == 0)
      awaited = backlog_midpoint();
  }
  ready.run();
  if (awaited)
    hold_back_for(*awaited);
}

void Queue::hold_back_for(Command& command) {
  const ReadyList::Suspension suspension;
  uint64_t seen = settled_, since = now_ns();
  uint64_t patience = seen == stalled_at_ ? lesser_patience_ns : patience_ns;
  while (!command.status_.settled()) {
    command.status_.nap(patience);
    if (const uint64_t settled = settled_; std::exchange(seen, settled) != settled) {
      since = now_ns();
      patience = patience_ns;
    } else if (now_ns() - since >= patience) {
      stalled_at_ = seen;
      return;
    }
  }
}

void Queue::order(Command& command, bool has_wait_list) {
  const bool is_barrier = command.type() == CL_COMMAND_BARRIER;
  const bool in_order = !(flags_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  command.follows_all_earlier_ =
      in_order || (!has_wait_list && (is_barrier || command.type() == CL_COMMAND_MARKER));
  if (command.follows_all_earlier_) {
    for (Command* earlier = newest_; earlier; earlier = earlier->earlier_) {
      command.add_predecessor(*earlier);
      if (earlier->follows_all_earlier_)
        break;
    }
  } else if (barrier_) {
    command.add_predecessor(*barrier_);
  }
  if (is_barrier)
    barrier_ = &command;
  command.earlier_ = newest_;
  (newest_ ? newest_->later_ : oldest_) = &command;
  newest_ = &command;
  ++unsettled_;
}

void Queue::unlink(Command& command) {
  (command.earlier_ ? command.earlier_->later_ : oldest_) = command.later_;
  (command.later_ ? command.later_->earlier_ : newest_) = command.earlier_;
  if (barrier_ == &command)
    barrier_ = nullptr;
  --unsettled_;
  settled_.store(settled_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

/// While anything may be waiting for the application, only a command that the device already has is
/// safe to wait for.
Ref<Command> Queue::backlog_midpoint() const {
  const bool gated = context_->gates > 0;
  Command* found = nullptr;
  Command* next = oldest_;
  for (size_t count = 0; count < backlog_limit / 2; ++count, next = next->later_) {
    if (gated && (next->status() == CL_QUEUED || next->is_gate()))
      break;
    found = next;
  }
  return found;
}

void Queue::finish() {
  Ref<Command> last;
  std::vector<Ref<Command>> others;
  {
    const std::lock_guard lock(context_->graph_mutex);
    Command* command = newest_;
    for (; command && !command->follows_all_earlier_; command = command->earlier_)
      others.emplace_back(command);
    last = command;
  }
  if (last)
    last->wait();
  for (; !others.empty(); others.pop_back())
    others.back()->wait();
}

void Queue::finish_users(Context& context, Interval addresses) {
  const auto overlaps = [&](Interval reached) { return reached.overlaps(addresses); };
  std::vector<Ref<Command>> users;
  {
    const std::lock_guard lock(context.graph_mutex);
    for (const Queue* queue : context.queues)
      for (Command* command = queue->newest_; command; command = command->earlier_)
        if (std::ranges::any_of(command->pointed_at_, overlaps))
          users.emplace_back(command);
  }
  for (const Ref<Command>& user : users)
    user->wait();
}

void Queue::record_fault(const Error& error) {
  const std::lock_guard lock(context_->graph_mutex);
  if (!fault_)
    fault_ = error;
  has_fault_ = true;
}

void Queue::throw_fault() {
  if (!has_fault_)
    return;
  const std::lock_guard lock(context_->graph_mutex);
  has_fault_ = false;
  if (const std::optional<Error> fault = std::exchange(fault_, std::nullopt))
    throw Error(CL_OUT_OF_RESOURCES, fault->what());
}

Ref<Memory> Queue::take_printf_buffer() {
  std::unique_lock lock(context_->graph_mutex);
  if (spare_printf_buffer_)
    return std::move(spare_printf_buffer_);
  lock.unlock();
  return make<Memory>(*context_, CL_MEM_READ_WRITE, sizeof(PrintfHeader) + printf_capacity,
                      nullptr);
}

void Queue::return_printf_buffer(Ref<Memory> buffer) {
  const std::lock_guard lock(context_->graph_mutex);
  std::swap(buffer, spare_printf_buffer_);
}

} // namespace weft
