#include "devices/cuda/streams.hpp"

#include "support/error.hpp"

#include <algorithm>

namespace weft::cuda {

bool Streams::are_retired(std::span<const Ticket> tickets) const {
  return std::ranges::all_of(
      tickets, [&](Ticket ticket) { return ticket.position <= streams_[ticket.stream].retired; });
}

/// A chain of tasks stays in one stream. Others take the emptiest, to run beside what is there.
Streams::Stream& Streams::choose(std::span<const Ticket> after) {
  for (const Ticket ticket : after)
    if (Stream& stream = streams_[ticket.stream]; stream.added == ticket.position)
      return stream;
  return *std::ranges::min_element(
      streams_, {}, [](const Stream& stream) { return stream.added - stream.retired; });
}

/// An event that follows the ticket's task, or null if that has finished.
EventHandle Streams::mark_for(Ticket ticket) {
  Stream& stream = streams_[ticket.stream];
  {
    const std::lock_guard lock(mutex_);
    if (stream.entries.empty() || stream.entries.front().ticket.position > ticket.position)
      return nullptr;
    const auto mark = std::ranges::lower_bound(stream.marks, ticket.position, {}, &Mark::position);
    if (mark != stream.marks.end())
      return mark->event;
  }
  EventHandle event = events_.record(stream.handle);
  const std::lock_guard lock(mutex_);
  stream.marks.push_back({event, stream.added, false});
  return event;
}

Streams::Stream& Streams::prepare(Entry& entry, std::span<const Ticket> after) {
  Stream& stream = choose(after);
  if (!stream.handle)
    stream.handle = create_stream();
  for (const Ticket ticket : after) {
    if (&streams_[ticket.stream] == &stream)
      continue;
    // Even if the event is given back meanwhile, only this thread could record it again.
    if (EventHandle event = mark_for(ticket)) {
      check(driver().cuStreamWaitEvent(stream.handle, event, 0), "order two commands");
      entry.after.push_back(ticket);
    }
  }
  if (entry.task->timed) {
    if (is_empty())
      clock_.synchronise();
    entry.start = clock_.stamp(stream.handle);
  }
  return stream;
}

Ticket Streams::commit(Stream& stream, Entry entry) {
  const Ticket ticket{static_cast<uint64_t>(&stream - streams_.data()), stream.added + 1};
  entry.ticket = ticket;
  if (entry.task->timed)
    entry.end = clock_.stamp(stream.handle);
  EventHandle event = entry.end;
  if (!event && entry.task->watched)
    event = events_.record(stream.handle);

  const std::lock_guard lock(mutex_);
  if (event)
    stream.marks.push_back({event, ticket.position, entry.task->timed});
  stream.entries.push_back(std::move(entry));
  ++entries_;
  stream.added = ticket.position;
  return ticket;
}

/// Asks the driver how far a stream has got.
Result Streams::advance(Stream& stream, bool mark) {
  const uint64_t added = stream.added;
  std::unique_lock lock(mutex_);
  while (!stream.marks.empty()) {
    const Mark first = stream.marks.front();
    lock.unlock();
    if (const Result result = driver().cuEventQuery(first.event); result != Result::success)
      return result;
    stream.finished = std::max(stream.finished, first.position);
    lock.lock();
    stream.marks.pop_front();
    if (!first.is_stamp)
      events_.give_back(first.event);
    // Marks that came during this call can wait, so that it ends.
    if (first.position >= added)
      return Result::success;
  }
  lock.unlock();

  const Result result = driver().cuStreamQuery(stream.handle);
  if (result == Result::success)
    stream.finished = std::max(stream.finished, added);
  if (result != Result::not_ready || !mark)
    return result;
  const std::unique_lock adding(adding_, std::try_to_lock);
  try {
    if (adding)
      mark_for({static_cast<uint64_t>(&stream - streams_.data()), stream.added});
    return result;
  } catch (const Error&) {
    return health();
  }
}

bool Streams::take_finished(Stream& stream, std::vector<Entry>& done) {
  const auto is_collected = [&](Ticket ticket) {
    return ticket.position <= streams_[ticket.stream].collected;
  };
  const uint64_t before = stream.collected;
  while (stream.collected < stream.finished &&
         std::ranges::all_of(stream.entries.front().after, is_collected)) {
    done.push_back(std::move(stream.entries.front()));
    stream.entries.pop_front();
    ++stream.collected;
  }
  return stream.collected != before;
}

Result Streams::collect(std::vector<Entry>& done, bool mark) {
  Result failure = Result::success;
  for (Stream& stream : streams_) {
    if (stream.finished == stream.added)
      continue;
    const Result result = advance(stream, mark);
    if (result != Result::success && result != Result::not_ready)
      failure = result;
  }
  const std::lock_guard lock(mutex_);
  for (bool more = true; more;) {
    more = false;
    for (Stream& stream : streams_)
      more |= take_finished(stream, done);
  }
  return failure;
}

void Streams::abandon(std::vector<Entry>& done) {
  {
    const std::lock_guard lock(mutex_);
    for (Stream& stream : streams_)
      stream.finished = stream.added;
  }
  collect(done, false);
}

Outcome Streams::retire(const Entry& entry, bool succeeded) {
  const Outcome outcome = entry.end && succeeded ? clock_.read(entry.start, entry.end) : Outcome{};
  streams_[entry.ticket.stream].retired = entry.ticket.position;
  --entries_;
  return outcome;
}

Result Streams::health() const {
  const Result result = driver().cuStreamQuery(probe_);
  return result == Result::not_ready ? Result::success : result;
}

std::vector<const Task*> Streams::tasks() const {
  const std::lock_guard lock(mutex_);
  std::vector<const Task*> tasks;
  for (const Stream& stream : streams_)
    for (const Entry& entry : stream.entries)
      tasks.push_back(entry.task);
  return tasks;
}

} // namespace weft::cuda
