#pragma once

#include "runtime/graph/convoy.hpp"
#include "runtime/graph/event.hpp"
#include "runtime/memory/memory.hpp"

namespace weft {

struct Link;

/// An event that Weft completes. In order, it waits for its predecessors, has the bytes it needs
/// brought to where it uses them, gives its task (if it has one) to the device, and settles.
///
/// It need not wait for predecessors that have tickets of its own device, but it never settles
/// before they do. By itself it has no task, which makes it a marker.
class Command : public Event, private Task {
public:
  using Operation = decltype(Task::operation);

  struct Access {
    Ref<Memory> memory;
    Interval bytes; ///< In the storage
    Use use;
    Location location;
  };

  Command(Queue& queue, cl_command_type type);

  /// Declares that the command uses these bytes of `memory` at `location`, and returns their
  /// address there. Throws if they can't be allocated.
  Address use(Memory& memory, Interval bytes, Use use, Location location);
  /// Declares that it may reach these addresses through a pointer, not through a memory object.
  void point_at(Interval addresses) { pointed_at_.push_back(addresses); }
  void set_task(Operation task);
  /// Says that the application has no event for the command, and does not block on it.
  void leave_unwatched() { watched = !chains_; }

  /// Reports to `weft check` if it uses bytes that the application has mapped.
  void check_mappings() const;

  /// Null unless it is a launch that could gain from being part of a chain, and has been asked.
  const Link* link() const { return link_; }
  /// Only while it and its followers are held.
  void lead(std::unique_ptr<Convoy> convoy);

  /// Starts a command that belongs to no queue.
  void schedule(std::span<const Ref<Event>> predecessors);

protected:
  Command(Context& context, Device& device);

  /// Called once at most, if it might become part of a chain, to let it call set_link().
  virtual void offer_link() {}
  /// Called before bytes are moved, perhaps more than once.
  virtual void prepare() {}
  /// Called after each task that succeeds. True if it has set another.
  virtual bool continue_after(const Outcome& /*outcome*/) { return false; }
  /// Called before the command settles, to act on the host and to let go of what it holds.
  virtual void conclude(cl_int /*status*/) noexcept {}
  /// For messages and traces.
  virtual std::string_view kernel_name() const { return "native kernel"; }

  /// For a command that acts on the host: it neither starts early nor lets others do so.
  void forbid_chaining() { chains_ = false; }
  /// Fails the command, at the latest from conclude().
  void fault(cl_int status, std::string_view cause) noexcept;
  void set_link(const Link& link) { link_ = &link; }
  bool uses_pointers() const { return !pointed_at_.empty(); }
  void measure() { timed = true; }
  Operation& task() { return operation; }

  std::pmr::vector<Access> accesses_{arena()};

private:
  friend class Event;
  friend class Queue;
  friend class ReadyList;

  enum class Step : uint8_t { gather, run, settle };
  enum class State : uint8_t {
    blocked, ///< Until `blockers_` is zero
    active,  ///< With a thread or a device
    parked,  ///< Until `predecessors_` is zero
  };

  void started() noexcept override;
  void finished(const Outcome& outcome) noexcept override;

  void advance(ReadyList& ready) noexcept;
  bool gather();
  bool run(ReadyList& ready);
  void note_submission();
  void note_success(const Outcome& outcome);
  void share_success(const Outcome& outcome);
  void finish(ReadyList& ready);
  void finish_race_watch(cl_int status) noexcept;
  std::span<Command* const> followers() const;
  template <class Visit>
  void for_each_access(Visit visit) const;
  bool park();
  bool runs_kernel() const;
  void record_span(const Outcome& outcome);

  // These need the graph's mutex.
  void add_predecessor(Event& predecessor);
  void inherit_past(const Event& settled);
  void enter_graph(ReadyList& ready);
  /// The same, but it stays blocked until one more unblock(), or until its leader settles it.
  void enter_held();
  bool follow(const Event& predecessor);
  void unblock(ReadyList& ready);
  void predecessor_settled(cl_int status, bool blocked, ReadyList& ready);

  Step step_ = Step::gather;
  bool has_task_ = false;
  bool chains_ = true;
  std::atomic<cl_int> error_ = CL_SUCCESS;
  std::pmr::vector<Interval> pointed_at_{arena()};
  std::vector<Ref<Event>> transfers_;
  Command* next_ready_ = nullptr;
  const Link* link_ = nullptr;
  std::unique_ptr<Convoy> convoy_;

  // Changed under the graph's mutex.
  State state_ = State::blocked;
  uint32_t blockers_ = 0;
  std::atomic<uint32_t> predecessors_ = 0;
  std::pmr::vector<Ticket> after_{arena()};
  Command* earlier_ = nullptr; ///< In the queue's list of unsettled commands
  Command* later_ = nullptr;
  bool follows_all_earlier_ = false;
};

/// Has a device carry out one task, outside any queue, and waits for it. Throws if it fails.
void run_now(Context& context, Device& device, Command::Operation task);

} // namespace weft
