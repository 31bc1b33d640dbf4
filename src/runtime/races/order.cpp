#include "runtime/races/order.hpp"

#include "runtime/races/host_sources.hpp"

namespace weft::races {

void give_up() noexcept {
  report_loss("there is not enough memory to find races between commands");
}

template <class Change>
void Order::locked(const Change& change) noexcept try {
  const std::lock_guard lock(mutex_);
  change();
} catch (const std::exception&) {
  give_up();
}

Order::~Order() {
  forget_sources(*this);
}

// Reusing lanes keeps the sets small in a program that makes queue after queue.
void Order::open(QueueState& queue) {
  const std::lock_guard lock(mutex_);
  if (free_lanes_.empty())
    free_lanes_.push_back(lanes_++ << lane_shift);
  queue.number = ++queues_;
  queue.first = queue.next = free_lanes_.back();
  free_lanes_.pop_back();
}

void Order::close(const QueueState& queue) noexcept {
  locked([&] { free_lanes_.push_back(queue.next); });
}

void Order::enqueue(EventState& command, QueueState& queue, bool follows_all_earlier) noexcept {
  locked([&] {
    command.label.id = queue.next++;
    command.label.serial = commands_++;
    command.label.queue = queue.number;
    command.label.position = queue.next - queue.first;
    command.past.add(host_);
    command.past.add(follows_all_earlier ? queue.finished : queue.barriers);
  });
}

void Order::follow(EventState& command, const EventState& predecessor) noexcept {
  locked([&] { command.past.add(predecessor.past); });
}

void Order::finish(EventState& command, QueueState& queue, bool is_barrier) noexcept {
  locked([&] {
    command.past.add(command.label.id);
    queue.finished.add(command.past);
    finished_.add(command.past);
    if (is_barrier)
      queue.barriers.add(command.past);
  });
}

void Order::set_by_host(EventState& user_event) noexcept {
  locked([&] { user_event.past = host_; });
}

void Order::reveal(const CommandSet& complete) noexcept {
  locked([&] {
    host_.add(complete);
    release_sources(*this, host_);
  });
}

} // namespace weft::races
