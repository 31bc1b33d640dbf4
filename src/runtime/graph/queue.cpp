#include "runtime/graph/queue.hpp"

#include "runtime/core/require.hpp"
#include "runtime/graph/flush_timer.hpp"
#include "runtime/graph/link.hpp"
#include "runtime/graph/race_watch.hpp"
#include "runtime/graph/ready_list.hpp"
#include "support/clock.hpp"
#include "support/log.hpp"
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
  if (context.order) {
    race_state_ = std::make_unique<races::QueueState>();
    context.order->open(*race_state_);
  }
  const std::lock_guard lock(context_->graph_mutex);
  context_->queues.push_back(this);
}

Queue::~Queue() {
  if (has_held_)
    FlushTimer::instance().forget(*this);
  if (race_state_)
    context_->order->close(*race_state_);
  const std::lock_guard lock(context_->graph_mutex);
  std::erase(context_->queues, this);
}

void Queue::enqueue(Command& command, std::span<const cl_event> wait_list) {
  flush_others(wait_list);
  const bool may_hold = planner && is_in_order() && (held_.wants_next() || holds_launches());
  if (may_hold)
    command.offer_link();
  const bool holds = command.link() != nullptr;
  if (holds || (!may_hold && command.runs_kernel()))
    held_.count_launch();
  else
    held_.end_burst();

  Lock lock(context_->graph_mutex);
  while (holds_launches() && !extends_chain(command, wait_list)) {
    let_go(lock);
    lock.lock();
  }
  const bool extends = holds_launches();
  if (holds)
    held_.add(command, command.link()->expected_ns);
  if (extends) {
    command.follows_all_earlier_ = true;
    append(command);
  } else {
    order(command, wait_list);
  }
  ReadyList ready;
  if (holds)
    command.enter_held();
  else
    command.enter_graph(ready);
  const Ref<Command> awaited = unsettled_ % backlog_limit == 0 ? backlog_midpoint() : nullptr;
  if (held_.size() == Planner::longest_chain)
    let_go(lock);
  else
    lock.unlock();

  ready.run();
  if (holds && !extends)
    watch_held();
  if (awaited)
    hold_back_for(*awaited);
}

void Queue::enqueue_in_order(std::span<const Ref<Command>> commands,
                             std::span<const cl_event> wait_list) {
  std::vector<Command*> list(commands.size());
  std::ranges::transform(commands, list.begin(), &Ref<Command>::get);
  if (planner)
    std::ranges::for_each(list, &Command::offer_link);
  flush_others(wait_list);
  flush();
  Ref<Command> awaited;
  {
    const std::lock_guard lock(context_->graph_mutex);
    const size_t before = unsettled_;
    order(*list.front(), wait_list);
    for (Command* command : std::span(list).subspan(1)) {
      command->follows_all_earlier_ = list.front()->follows_all_earlier_;
      append(*command);
    }
    for (Command* command : list)
      command->enter_held();
    if (unsettled_ / backlog_limit != before / backlog_limit)
      awaited = backlog_midpoint();
  }
  start_in_order(list);
  if (awaited)
    hold_back_for(*awaited);
}

/// A chain runs as a whole, so only its first launch may wait for anything outside it. And once
/// that has failed, later launches must not fail with it, since it would have settled by now.
bool Queue::extends_chain(const Command& command, std::span<const cl_event> wait_list) const {
  const auto is_implied = [&](cl_event handle) {
    const Event& event = *static_cast<Event*>(handle);
    return event.status() == CL_COMPLETE || (event.status() > 0 && event.queue() == this);
  };
  return command.link() && held_.first().error_ == CL_SUCCESS &&
         std::ranges::all_of(wait_list, is_implied);
}

void Queue::flush_others(std::span<const cl_event> wait_list) {
  for (const cl_event handle : wait_list)
    if (const Event& event = *static_cast<Event*>(handle);
        event.queue() && event.queue() != this && event.status() == CL_QUEUED)
      event.queue()->flush();
}

void Queue::watch_held() try {
  has_held_ = true;
  FlushTimer::instance().watch(*this);
} catch (const std::exception&) {
  flush();
}

Ref<Queue> Queue::if_due() {
  const std::lock_guard lock(context_->graph_mutex);
  // Held launches keep the queue alive.
  return holds_launches() && held_.are_due(now_ns(), held_.first().predecessors_ > 0) ? this
                                                                                      : nullptr;
}

void Queue::flush() {
  held_.end_burst();
  if (!holds_launches())
    return;
  Lock lock(context_->graph_mutex);
  let_go(lock);
}

/// Leaves the mutex unlocked.
void Queue::let_go(Lock& lock) {
  const std::vector<Command*> launches = held_.take();
  lock.unlock();
  start_in_order(launches);
}

/// They are held, and only the first has its edges.
void Queue::start_in_order(std::span<Command* const> commands) {
  form_convoys(commands);
  ReadyList ready;
  {
    const std::lock_guard lock(context_->graph_mutex);
    for (size_t index = 0; index < commands.size();
         index += 1 + commands[index]->followers().size()) {
      if (index > 0)
        commands[index]->add_predecessor(*commands[index - 1]);
      commands[index]->unblock(ready);
    }
  }
  ready.run();
}

// Without a plan, each launch runs by itself.
void Queue::form_convoys(std::span<Command* const> commands) noexcept try {
  while (commands.size() > 1) {
    const auto some = commands.first(std::min(commands.size(), Planner::longest_chain));
    const size_t links = std::ranges::find(some, nullptr, &Command::link) - some.begin();
    if (links > 1)
      planner->form_convoys(some.first(links));
    commands = commands.subspan(std::max<size_t>(links, 1));
  }
} catch (...) {
  log(current_error().what());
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

void Queue::order(Command& command, std::span<const cl_event> wait_list) {
  for (const cl_event event : wait_list)
    command.add_predecessor(*static_cast<Event*>(event));
  const bool is_barrier = command.type() == CL_COMMAND_BARRIER;
  command.follows_all_earlier_ =
      is_in_order() || (wait_list.empty() && (is_barrier || command.type() == CL_COMMAND_MARKER));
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
  append(command);
}

void Queue::append(Command& command) {
  if (race_state_) [[unlikely]]
    context_->order->enqueue(*command.race_watch_, *race_state_, command.follows_all_earlier_);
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
  flush();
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
  if (race_state_) [[unlikely]]
    context_->order->reveal(race_state_->finished);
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
  if (context.order)
    context.order->reveal_all_finished();
}

// A lone in-order queue has no races, but programs often make another just after they have begun.
bool Queue::may_race(uint64_t work_items) const {
  constexpr uint64_t first_commands = 16, small_launch = 1 << 16;
  const std::lock_guard lock(context_->graph_mutex);
  return !is_in_order() || context_->queues.size() > 1 ||
         (race_state_->next - race_state_->first < first_commands && work_items <= small_launch);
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
