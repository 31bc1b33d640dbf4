#include "runtime/graph/command.hpp"

#include "runtime/core/require.hpp"
#include "runtime/graph/queue.hpp"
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
    return;
  const bool blocks = state_ == State::blocked && !follow(predecessor);
  predecessor.edges_.push_back({this, blocks});
  blockers_ += blocks;
  ++predecessors_;
}

void Command::enter_graph(ReadyList& ready) {
  retain(); // Until it settles
  ++blockers_;
  unblock(ready);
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
  const auto in_place = [](const Access& access) {
    return access.memory->storage().ready_for(access.location, access.bytes, access.use);
  };
  if (context().locations() == 1 || std::ranges::all_of(accesses_, in_place)) {
    step_ = Step::run;
    return true;
  }
  // A predecessor that is still running may be writing the bytes to be moved.
  if (park())
    return false;
  if (error_)
    return true;
  for (const Access& access : accesses_) {
    const auto transfers = start_transfers(context(), access.memory->storage(), access.location,
                                           access.bytes, access.use);
    const std::lock_guard lock(context().graph_mutex);
    for (const Ref<Event>& transfer : transfers)
      add_predecessor(*transfers_.emplace_back(transfer));
  }
  step_ = Step::run;
  return !park();
}

/// False if the device now has the command.
bool Command::run(ReadyList& ready) {
  for (const Access& access : accesses_)
    if (access.use != Use::read)
      access.memory->storage().written(access.location, access.bytes);
  if (status() == CL_QUEUED) {
    if (profiled())
      times_.submitted = now_ns();
    progress(CL_SUBMITTED);
  }
  if (!has_task_) {
    if (after_.size() == 1)
      publish(after_.front(), ready);
    return true;
  }
  const Ref<Command> alive(this);
  const std::optional<Ticket> ticket = device().submit(*this, after_);
  if (ticket && chains_)
    publish(*ticket, ready);
  return false;
}

void Command::started() noexcept {
  progress(CL_RUNNING);
}

void Command::finished(const Outcome& outcome) noexcept {
  step_ = Step::settle;
  if (outcome.status < 0) {
    fault(outcome.status, outcome.message);
  } else {
    if (times_.started == 0)
      times_.started = outcome.start_ns;
    times_.ended = outcome.end_ns;
    try {
      if (tracing())
        record_span(outcome);
      if (continue_after(outcome))
        step_ = Step::run;
    } catch (...) {
      const Error error = current_error();
      fault(error.code(), error.what());
    }
  }
  ReadyList::resume(*this);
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
  conclude(status);
  // First, so that a release after a wait is the last one and runs destructor callbacks at once.
  accesses_.clear();
  if (profiled()) {
    if (!has_task_)
      times_.started = now_ns();
    // A device's clock is only matched to the host's.
    if (times_.started < times_.submitted) {
      times_.ended += times_.submitted - times_.started;
      times_.started = times_.submitted;
    }
    times_.ended = std::max(times_.ended, times_.started);
  }
  settle(error_, ready);
  release();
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
