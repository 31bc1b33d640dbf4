// Which commands the specification promises to be complete before which others, whatever order they
// ran in. A command's past is that of the events that it waits for, of the commands that its queue
// puts before it, and all that the application had learnt to be complete when it was enqueued.
// The application's threads count as one, since it cannot be seen how they synchronise.
//
// None of this exists unless finds_races().
#pragma once

#include "runtime/races/history.hpp"

namespace weft::races {

inline bool finds_races() {
  return checking() && !checking_on_card() && !settings().check_bounds_only;
}

/// Only its context's Order changes either of these.
struct EventState {
  Label label;
  CommandSet past; ///< Whole once it runs. It holds the command itself once that has finished
};

struct QueueState {
  uint64_t number = 0;
  CommandId first = 0;
  CommandId next = 0;
  CommandSet finished; ///< With their pasts
  CommandSet barriers; ///< The same for barriers alone
};

/// Of one context. It is thread-safe. If memory runs out it says that the check is not complete.
class Order {
public:
  Order() = default;
  Order(const Order&) = delete;
  ~Order();

  void open(QueueState& queue);
  void close(const QueueState& queue) noexcept;

  /// Gives the command its id, and what is known of its past.
  void enqueue(EventState& command, QueueState& queue, bool follows_all_earlier) noexcept;
  /// For a predecessor that has finished, or a user event that has been set.
  void follow(EventState& command, const EventState& predecessor) noexcept;
  void finish(EventState& command, QueueState& queue, bool is_barrier) noexcept;
  void set_by_host(EventState& user_event) noexcept;

  /// The application learns that an event's past, or a queue's finished commands, are complete.
  void reveal(const CommandSet& complete) noexcept;
  void reveal_all_finished() noexcept { reveal(finished_); }

  /// SVM, unified shared memory, the program's variables and the application's own memory.
  History pointers;

private:
  template <class Change>
  void locked(const Change& change) noexcept;

  std::mutex mutex_;
  CommandSet host_; ///< What the application knows to be complete
  CommandSet finished_;
  uint64_t queues_ = 0;
  uint64_t commands_ = 0;
  uint64_t lanes_ = 0;
  std::vector<CommandId> free_lanes_; ///< The next id in each
};

/// For a failure to allocate.
void give_up() noexcept;

} // namespace weft::races
