#include "runtime/graph/command.hpp"

#include "runtime/core/require.hpp"
#include "runtime/graph/link.hpp"
#include "runtime/graph/queue.hpp"
#include "runtime/graph/race_watch.hpp"
#include "runtime/graph/ready_list.hpp"
#include "runtime/graph/transfer.hpp"
#include "runtime/memory/mapped_regions.hpp"
#include "support/trace.hpp"

#include <algorithm>

namespace weft {
namespace {

std::string_view transfer_name(cl_command_type type) {
  switch (type) {
  case CL_COMMAND_READ_BUFFER:
  case CL_COMMAND_READ_BUFFER_RECT:
  case CL_COMMAND_READ_IMAGE:
    return "read";
  case CL_COMMAND_WRITE_BUFFER:
  case CL_COMMAND_WRITE_BUFFER_RECT:
  case CL_COMMAND_WRITE_IMAGE:
    return "write";
  case CL_COMMAND_FILL_BUFFER:
  case CL_COMMAND_FILL_IMAGE:
  case CL_COMMAND_SVM_MEMFILL:
    return "fill";
  case CL_COMMAND_MIGRATE_MEM_OBJECTS:
    return "migrate";
  default:
    return "copy";
  }
}

bool any_failed(const std::vector<Ref<Event>>& events) {
  return std::ranges::any_of(events, [](const Ref<Event>& event) { return event->status() < 0; });
}

} // namespace

Command::Command(Queue& queue, cl_command_type type)
    : Event(queue.context(), &queue, queue.device().device(), type) {
  timed = profiled() || tracing();
  if (profiled())
    times_.queued = now_ns();
  if (race_watch_) [[unlikely]] {
    race_watch_->label.name = call_name(type);
    race_watch_->may_race = queue.may_race(0);
  }
}

Command::Command(Context& context, Device& device)
    : Event(context, nullptr, device, CL_COMMAND_MIGRATE_MEM_OBJECTS), chains_(false) {
  timed = tracing();
}

Address Command::use(Memory& memory, Interval bytes, Use use, Location location) {
  const Interval stored{memory.offset() + bytes.begin, memory.offset() + bytes.end};
  const Address base = memory.storage().address(location);
  accesses_.push_back({&memory, stored, use, location});
  return base + stored.begin;
}

void Command::set_task(Operation task) {
  operation = std::move(task);
  has_task_ = true;
}

void Command::lead(std::unique_ptr<Convoy> convoy) {
  for (const Command* follower : convoy->followers) {
    timed |= follower->timed;
    watched |= follower->watched;
  }
  operation = convoy->task;
  convoy_ = std::move(convoy);
}

std::span<Command* const> Command::followers() const {
  return convoy_ ? convoy_->followers : std::span<Command* const>();
}

/// Its followers' too. A chain names a few buffers again and again, so most repeats are left out.
template <class Visit>
void Command::for_each_access(Visit visit) const {
  std::ranges::for_each(accesses_, visit);
  if (!convoy_)
    return;
  constexpr size_t remembered = 16;
  std::array<std::pair<const Memory*, Use>, remembered> recent{};
  size_t count = 0;
  for (const Command* follower : convoy_->followers)
    for (const Access& access : follower->accesses_)
      if (const decltype(recent)::value_type entry{access.memory.get(), access.use};
          std::ranges::find(recent, entry) == recent.end()) {
        recent[count++ % remembered] = entry;
        visit(access);
      }
}

void Command::check_mappings() const {
  if (!has_task_)
    return;
  for (const Access& access : accesses_) {
    const bool is_input = runs_kernel() && (access.memory->flags() & CL_MEM_READ_ONLY) != 0;
    check_not_mapped(*access.memory, access.bytes, access.use != Use::read && !is_input,
                     runs_kernel() ? kernel_name() : "");
  }
}

void Command::schedule(std::span<const Ref<Event>> predecessors) {
  ReadyList ready;
  {
    const std::lock_guard lock(context().graph_mutex);
    for (const Ref<Event>& predecessor : predecessors)
      add_predecessor(*predecessor);
    enter_graph(ready);
  }
  ready.run();
}

void Command::add_predecessor(Event& predecessor) {
  const cl_int status = predecessor.status();
  if (status < 0)
    error_ = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  if (status <= 0)
    return inherit_past(predecessor);
  const bool blocks = state_ == State::blocked && !follow(predecessor);
  predecessor.edges_.push_back({this, blocks});
  blockers_ += blocks;
  ++predecessors_;
}

void Command::inherit_past(const Event& settled) {
  if (race_watch_ && settled.race_watch_) [[unlikely]]
    context().order->follow(*race_watch_, *settled.race_watch_);
}

void Command::enter_graph(ReadyList& ready) {
  enter_held();
  unblock(ready);
}

void Command::enter_held() {
  retain(); // Until it settles
  ++blockers_;
}

bool Command::follow(const Event& predecessor) {
  if (!chains_ || !predecessor.ticket_ || predecessor.device_ != device_)
    return false;
  after_.push_back(*predecessor.ticket_);
  return true;
}

void Command::unblock(ReadyList& ready) {
  if (--blockers_ == 0) {
    state_ = State::active;
    ready.push(*this);
  }
}

void Command::predecessor_settled(cl_int status, bool blocked, ReadyList& ready) {
  if (status < 0)
    error_ = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  const bool last = --predecessors_ == 0;
  if (blocked) {
    unblock(ready);
  } else if (last && state_ == State::parked) {
    state_ = State::active;
    ready.push(*this);
  }
}

/// True if there are unsettled predecessors, the last of which will ready the command again.
bool Command::park() {
  if (predecessors_ == 0)
    return false;
  const std::lock_guard lock(context().graph_mutex);
  if (predecessors_ == 0)
    return false;
  state_ = State::parked;
  return true;
}

void Command::advance(ReadyList& ready) noexcept {
  try {
    if (step_ == Step::gather && !error_ && !gather())
      return;
    if (step_ == Step::run && !error_ && !run(ready))
      return;
  } catch (...) {
    const Error error = current_error();
    fault(error.code(), error.what());
  }
  step_ = Step::settle;
  if (!park())
    finish(ready);
}

/// Starts the transfers that the command needs. False if it has to wait.
bool Command::gather() {
  prepare();
  bool in_place = true;
  if (context().locations() > 1)
    for_each_access([&](const Access& access) {
      in_place =
          in_place && access.memory->storage().ready_for(access.location, access.bytes, access.use);
    });
  if (in_place) {
    step_ = Step::run;
    return true;
  }
  // A predecessor that is still running may be writing the bytes to be moved.
  if (park())
    return false;
  if (error_)
    return true;
  for_each_access([&](const Access& access) {
    const auto transfers = start_transfers(context(), access.memory->storage(), access.location,
                                           access.bytes, access.use);
    const std::lock_guard lock(context().graph_mutex);
    for (const Ref<Event>& transfer : transfers)
      add_predecessor(*transfers_.emplace_back(transfer));
  });
  step_ = Step::run;
  return !park();
}

void Command::note_submission() {
  if (status() != CL_QUEUED)
    return;
  if (profiled())
    times_.submitted = now_ns();
  progress(CL_SUBMITTED);
}

/// False if the device now has the command.
bool Command::run(ReadyList& ready) {
  for_each_access([](const Access& access) {
    if (access.use != Use::read)
      access.memory->storage().written(access.location, access.bytes);
  });
  note_submission();
  for (Command* follower : followers()) {
    follower->times_.submitted = times_.submitted;
    follower->progress(CL_SUBMITTED);
  }
  if (!has_task_) {
    if (after_.size() == 1)
      publish(after_.front(), ready);
    return true;
  }
  const Ref<Command> alive(this);
  // It may have settled by the time that submit() returns. Later commands follow only the last one,
  // unless they name another's event.
  const Ref<Command> last(followers().empty() ? nullptr : followers().back());
  if (context().order) [[unlikely]]
    note_task(*this, races::Moment::before);
  const std::optional<Ticket> ticket = device().submit(*this, after_);
  if (ticket && chains_)
    publish(*ticket, ready);
  if (ticket && last)
    last->publish(*ticket, ready);
  return false;
}

void Command::started() noexcept {
  progress(CL_RUNNING);
}

void Command::finished(const Outcome& outcome) noexcept {
  if (context().order) [[unlikely]]
    note_task(*this, races::Moment::after);
  step_ = Step::settle;
  if (outcome.status < 0) {
    fault(outcome.status, outcome.message);
  } else {
    try {
      if (convoy_)
        share_success(outcome);
      else
        note_success(outcome);
    } catch (...) {
      const Error error = current_error();
      fault(error.code(), error.what());
    }
  }
  ReadyList::resume(*this);
}

void Command::note_success(const Outcome& outcome) {
  if (times_.started == 0)
    times_.started = outcome.start_ns;
  times_.ended = outcome.end_ns;
  if (tracing())
    record_span(outcome);
  if (continue_after(outcome))
    step_ = Step::run;
}

/// The launches of a convoy have no times of their own, so they divide its time equally.
void Command::share_success(const Outcome& outcome) {
  if (!timed)
    return;
  // A device's clock is only matched to the host's.
  const uint64_t start = std::max(outcome.start_ns, times_.submitted);
  const uint64_t length = std::max(outcome.end_ns, outcome.start_ns) - outcome.start_ns;
  const uint64_t count = followers().size() + 1;
  for (uint64_t index = 0; index < count; ++index)
    (index == 0 ? this : followers()[index - 1])
        ->note_success({.start_ns = start + length * index / count,
                        .end_ns = start + length * (index + 1) / count});
  if (tracing())
    trace({SpanKind::chain, convoy_->description, start, start + length, device().info().name});
}

bool Command::runs_kernel() const {
  return type() == CL_COMMAND_NDRANGE_KERNEL || type() == CL_COMMAND_TASK ||
         type() == CL_COMMAND_NATIVE_KERNEL;
}

void Command::record_span(const Outcome& outcome) {
  Span span{SpanKind::kernel, kernel_name(), outcome.start_ns, outcome.end_ns,
            device().info().name};
  const auto as_transfer = [&](Size3 extent) {
    span.kind = SpanKind::transfer;
    span.name = transfer_name(type());
    span.bytes = extent[0] * extent[1] * extent[2];
  };
  if (const auto* const copy = std::get_if<Copy>(&operation))
    as_transfer(copy->extent);
  else if (const auto* const fill = std::get_if<Fill>(&operation))
    as_transfer(fill->extent);
  // A kernel's printf buffer is no transfer of the application's.
  if (runs_kernel() == (span.kind == SpanKind::kernel))
    trace(span);
}

void Command::fault(cl_int status, std::string_view cause) noexcept try {
  cl_int none = CL_SUCCESS;
  if (!error_.compare_exchange_strong(none, status))
    return;
  const std::string message = runs_kernel()
                                  ? fmt::format("kernel '{}' failed: {}", kernel_name(), cause)
                                  : fmt::format("a transfer failed: {}", cause);
  context().report(message);
  if (queue())
    queue()->record_fault(Error(status, message));
} catch (...) { // NOLINT(bugprone-empty-catch): with no memory for a message, the status must do
}

void Command::finish(ReadyList& ready) {
  const cl_int status = error_;
  if (status != CL_COMPLETE && queue() && any_failed(transfers_))
    queue()->record_fault(Error(status, "a transfer between devices failed"));
  transfers_.clear();
  const std::unique_ptr<Convoy> convoy = std::move(convoy_);
  if (race_watch_) [[unlikely]]
    finish_race_watch(status);
  conclude(status);
  // First, so that a release after a wait is the last one and runs destructor callbacks at once.
  accesses_.clear();
  if (profiled()) {
    if (!has_task_) {
      times_.ended = now_ns();
      if (times_.started == 0)
        times_.started = times_.ended;
    }
    // A device's clock is only matched to the host's.
    if (times_.started < times_.submitted) {
      times_.ended += times_.submitted - times_.started;
      times_.started = times_.submitted;
    }
    times_.ended = std::max(times_.ended, times_.started);
  }
  settle(error_, ready);
  release();
  if (!convoy)
    return;
  for (Command* follower : convoy->followers) {
    if (status != CL_COMPLETE)
      follower->error_ = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    follower->finish(ready);
  }
}

void Command::finish_race_watch(cl_int status) noexcept {
  if (status == CL_COMPLETE)
    race_watch_->report_races(context());
  races::Order& order = *context().order;
  order.finish(*race_watch_, *queue()->race_state(), type() == CL_COMMAND_BARRIER);
  // The application may get the same addresses again.
  if (type() == CL_COMMAND_SVM_FREE)
    order.reveal(race_watch_->past);
}

void trace_unfused(std::string_view kernel, std::string_view reason, Device& device) {
  if (!tracing())
    return;
  const uint64_t now = now_ns();
  trace({SpanKind::unfused, fmt::format("{} {}", kernel, reason), now, now, device.info().name});
}

void run_now(Context& context, Device& device, Command::Operation task) {
  struct Errand : Command {
    Errand(Context& context, Device& device) : Command(context, device) {}
  };
  const Ref<Errand> errand = make<Errand>(context, device);
  errand->set_task(std::move(task));
  errand->schedule({});
  const cl_int status = errand->wait();
  require(status == CL_COMPLETE, CL_OUT_OF_RESOURCES, "the device failed with status {}", status);
}

} // namespace weft
