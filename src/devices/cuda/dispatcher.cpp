#include "devices/cuda/dispatcher.hpp"

#include "devices/cuda/loaded_kernel.hpp"

#include <CL/cl.h>
#include <fmt/ranges.h>

#include <set>
#include <thread>

namespace weft::cuda {
namespace {

/// The driver takes a copy of a pageable write up to this size and returns at once.
constexpr uint64_t inline_write_limit = 64 << 10;

const LoadedKernel& kernel_of(const Launch& launch) {
  return static_cast<const LoadedKernel&>(*launch.executable);
}

bool runs_kernels(const Task& task) {
  return std::holds_alternative<Launch>(task.operation) ||
         std::holds_alternative<Sequence>(task.operation);
}

/// After a fault the driver no longer tells how far the card got, so all these are suspects.
std::string suspects(const std::vector<const Task*>& tasks) {
  std::set<std::string> names;
  const auto add = [&](const Launch& launch) {
    names.insert("'" + kernel_of(launch).name() + "'");
  };
  for (const Task* task : tasks)
    if (const auto* launch = std::get_if<Launch>(&task->operation))
      add(*launch);
    else if (const auto* sequence = std::get_if<Sequence>(&task->operation))
      std::ranges::for_each(sequence->launches, add);
  if (names.empty())
    return "the GPU failed";
  return fmt::format("{} {} faulted on the GPU",
                     names.size() == 1 ? "kernel" : "one of the kernels", fmt::join(names, ", "));
}

} // namespace

Dispatcher::Dispatcher(ContextHandle context)
    : context_(context),
      stager_(context, mover_,
              [this](Task& task, const Outcome& outcome) { finish_unqueued(task, outcome); }),
      releaser_(context, [this] { return streams_.is_empty(); }),
      poller_({.poll = [this](bool waited_for) { return poll(waited_for); },
               .is_idle = [this] { return streams_.is_empty() && unqueued_ == 0; },
               .rest = [this] { releaser_.flush(); }}) {}

std::optional<Ticket> Dispatcher::submit(Task& task, std::span<const Ticket> after) noexcept {
  const bool watched = task.watched;
  std::optional<Ticket> ticket;
  std::optional<Error> error;
  try {
    if (lost_)
      throw Error(CL_OUT_OF_RESOURCES, loss_);
    const CurrentContext current(context_);
    ticket = enqueue(task, after);
  } catch (const Error& refusal) {
    error = refusal;
  } catch (const std::exception& failure) {
    error = Error(CL_OUT_OF_HOST_MEMORY, failure.what());
  }
  if (!ticket)
    hold({&task, {after.begin(), after.end()}, std::move(error)});
  poller_.wake(watched || !ticket);
  return ticket;
}

/// No ticket means that the task needs the stager, or that a launch should wait for its turn.
std::optional<Ticket> Dispatcher::enqueue(Task& task, std::span<const Ticket> after) {
  if (const auto* launch = std::get_if<Launch>(&task.operation)) {
    const LoadedKernel& kernel = kernel_of(*launch);
    const LoadedKernel::Choice choice = kernel.choose(*launch);
    if (choice.should_wait && !streams_.are_retired(after))
      return std::nullopt;
    return streams_.add({&task}, after,
                        [&](StreamHandle stream) { kernel.enqueue(*launch, choice, stream); });
  }
  if (const auto* sequence = std::get_if<Sequence>(&task.operation))
    return enqueue_sequence(task, sequence->launches, after);
  if (const auto* fill = std::get_if<Fill>(&task.operation)) {
    if (!card_reaches(fill->to, fill->extent))
      return std::nullopt;
    return streams_.add({&task}, after, [&](StreamHandle stream) { mover_.fill(*fill, stream); });
  }
  const Copy& copy = std::get<Copy>(task.operation);
  // The driver copies between two places on the host on the caller's thread.
  if (!copy.to.on_device && !copy.from.on_device)
    return std::nullopt;
  if (!card_reaches(copy.to, copy.extent) || !card_reaches(copy.from, copy.extent))
    return enqueue_pageable(task, flatten(copy), after);
  return streams_.add({&task}, after, [&](StreamHandle stream) { mover_.copy(copy, stream); });
}

std::optional<Ticket> Dispatcher::enqueue_sequence(Task& task, std::span<const Launch> launches,
                                                   std::span<const Ticket> after) {
  std::vector<LoadedKernel::Choice> choices;
  choices.reserve(launches.size());
  for (const Launch& launch : launches)
    choices.push_back(kernel_of(launch).choose(launch));
  if (std::ranges::any_of(choices, &LoadedKernel::Choice::should_wait) &&
      !streams_.are_retired(after))
    return std::nullopt;
  return streams_.add({&task}, after,
                      [&](StreamHandle stream) { graphs_.enqueue(launches, choices, stream); });
}

std::optional<Ticket> Dispatcher::enqueue_pageable(Task& task, const Copy& copy,
                                                   std::span<const Ticket> after) {
  const uint64_t bytes = volume(copy.extent);
  const bool writes = copy.to.on_device;
  // A write takes its data now, which is too soon if it may follow a read into the same memory.
  if (bytes > BlockPool::block_size || (writes && deliveries_ > 0 && !streams_.are_retired(after)))
    return std::nullopt;
  if (writes && bytes == copy.extent[0] && bytes <= inline_write_limit)
    return streams_.add({&task}, after, [&](StreamHandle stream) { mover_.copy(copy, stream); });

  Streams::Entry entry{.task = &task, .block = blocks_.take()};
  if (!entry.block)
    return std::nullopt;
  const Place staged = packed(entry.block, copy.extent);
  const Copy into_block{staged, copy.from, copy.extent}, out_of_block{copy.to, staged, copy.extent};
  if (writes) {
    copy_on_host(into_block);
  } else {
    entry.delivery = out_of_block;
    ++deliveries_;
  }
  return streams_.add(std::move(entry), after, [&](StreamHandle stream) {
    mover_.copy(writes ? out_of_block : into_block, stream);
  });
}

void Dispatcher::hold(Held held) {
  ++unqueued_;
  if (streams_.are_retired(held.after))
    return start_held(held);
  const std::lock_guard lock(held_mutex_);
  held_.push_back(std::move(held));
}

void Dispatcher::start_held(Held& held) {
  try {
    if (!held.error && !lost_)
      return runs_kernels(*held.task) ? start_launch(*held.task) : stager_.start(*held.task);
  } catch (const Error& refusal) {
    held.error = refusal;
  } catch (const std::exception& failure) {
    held.error = Error(CL_OUT_OF_HOST_MEMORY, failure.what());
  }
  finish_unqueued(*held.task, held.error ? Outcome{held.error->code(), held.error->what()}
                                         : Outcome{CL_OUT_OF_RESOURCES, loss_});
}

void Dispatcher::start_launch(Task& task) {
  const CurrentContext current(context_);
  enqueue(task, {});
  --unqueued_;
  poller_.wake(true);
}

void Dispatcher::finish_unqueued(Task& task, Outcome outcome) {
  if (outcome.status != CL_COMPLETE && lost_)
    outcome.message = loss_;
  task.finished(outcome);
  --unqueued_;
}

void Dispatcher::assist(const std::atomic<int32_t>& status) noexcept {
  poller_.assist(status);
}

bool Dispatcher::poll(bool waited_for) {
  if (polling_.exchange(true, std::memory_order_acquire)) {
    std::this_thread::yield();
    return false;
  }
  const CurrentContext current(context_);
  const Result result = lost_ ? Result::success : streams_.collect(collected_, !waited_for);
  const size_t succeeded = collected_.size();
  if (result != Result::success)
    lose(result);
  if (lost_)
    streams_.abandon(collected_);
  for (size_t index = 0; index < collected_.size(); ++index)
    finish(collected_[index], index < succeeded);
  const bool progressed = !collected_.empty();
  collected_.clear();

  std::list<Held> ready;
  if (unqueued_ > 0) {
    const std::lock_guard lock(held_mutex_);
    for (auto held = held_.begin(); held != held_.end();)
      if (const auto candidate = held++; streams_.are_retired(candidate->after))
        ready.splice(ready.end(), held_, candidate);
  }
  for (Held& held : ready)
    start_held(held);
  polling_.store(false, std::memory_order_release);
  return progressed || !ready.empty();
}

void Dispatcher::finish(const Streams::Entry& entry, bool succeeded) {
  if (entry.delivery) {
    if (succeeded)
      copy_on_host(*entry.delivery);
    --deliveries_;
  }
  if (entry.block)
    blocks_.give_back(entry.block);
  const Outcome times = streams_.retire(entry, succeeded);
  entry.task->finished(succeeded ? times : Outcome{CL_OUT_OF_RESOURCES, loss_});
}

void Dispatcher::lose(Result cause) {
  loss_ = fmt::format("{}: {}. The card cannot be used again until this process exits",
                      suspects(streams_.tasks()), describe(cause));
  lost_ = true;
}

void Dispatcher::require_health() {
  if (lost_)
    throw Error(CL_OUT_OF_RESOURCES, loss_);
}

} // namespace weft::cuda
