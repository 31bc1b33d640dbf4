#pragma once

#include "devices/cuda/card_clock.hpp"
#include "runtime/device/task.hpp"

#include <atomic>
#include <deque>
#include <optional>

namespace weft::cuda {

/// A card's streams and the tasks in them. It knows which tasks the card has finished, at the cost
/// of an event only where somebody needs to tell one task's end from the next one's.
/// Methods are thread-safe and need the card's context to be current.
class Streams {
public:
  struct Entry {
    Task* task = nullptr;
    /// A pinned block that the task uses, and what the host copies from it afterwards.
    Address block = 0;
    std::optional<Copy> delivery{};

    Ticket ticket{};
    std::vector<Ticket> after{}; ///< Predecessors in other streams
    EventHandle start = nullptr; ///< If the task is timed
    EventHandle end = nullptr;
  };

  /// Calls `enqueue` with a stream in which its work will follow `after`. Throws Error.
  template <class Enqueue>
  Ticket add(Entry entry, std::span<const Ticket> after, Enqueue enqueue) {
    const std::lock_guard lock(adding_);
    Stream& stream = prepare(entry, after);
    enqueue(stream.handle);
    return commit(stream, std::move(entry));
  }

  /// Moves the entries that the card has finished to `done`, predecessors first. One thread at a
  /// time may do so. With `mark`, the tasks that are in the streams now will be found finished
  /// even if more keep coming. Returns the error of a card that has failed.
  Result collect(std::vector<Entry>& done, bool mark);
  /// The same for all entries, after a failure.
  void abandon(std::vector<Entry>& done);

  /// The last step for a collected entry: from now on, its successors need not wait.
  Outcome retire(const Entry& entry, bool succeeded);
  bool are_retired(std::span<const Ticket> tickets) const;

  bool is_empty() const { return entries_ == 0; }
  /// The error of a card that has failed.
  Result health() const;
  /// The tasks in the streams, for as long as nobody collects.
  std::vector<const Task*> tasks() const;

private:
  /// An event that follows the task at `position`.
  struct Mark {
    EventHandle event;
    uint64_t position;
    bool is_stamp; ///< It belongs to the task's entry
  };

  struct Stream {
    StreamHandle handle = nullptr;
    std::atomic<uint64_t> added = 0; ///< The position of the last task; the first has 1
    std::atomic<uint64_t> retired = 0;
    uint64_t finished = 0; ///< These two belong to the thread that collects
    uint64_t collected = 0;
    std::deque<Entry> entries;
    std::deque<Mark> marks;
  };

  Stream& choose(std::span<const Ticket> after);
  Stream& prepare(Entry& entry, std::span<const Ticket> after);
  Ticket commit(Stream& stream, Entry entry);
  EventHandle mark_for(Ticket ticket);
  Result advance(Stream& stream, bool mark);
  bool take_finished(Stream& stream, std::vector<Entry>& done);

  /// Held across the driver's calls, which block while a stream is full.
  std::mutex adding_;
  /// Guards the queues, and is never held for long.
  mutable std::mutex mutex_;
  /// By default the card has eight hardware queues, so more would not be independent.
  std::array<Stream, 8> streams_;
  std::atomic<uint64_t> entries_ = 0;
  EventPool events_{event_without_timing};
  CardClock clock_;
  StreamHandle probe_ = create_stream();
};

} // namespace weft::cuda
