#pragma once

#include "devices/cuda/block_pool.hpp"
#include "devices/cuda/graphs.hpp"
#include "devices/cuda/poller.hpp"
#include "devices/cuda/releaser.hpp"
#include "devices/cuda/stager.hpp"
#include "devices/cuda/streams.hpp"
#include "support/error.hpp"

#include <list>

namespace weft::cuda {

/// Takes each task of one card from its submission to its end. It has threads of its own, so it is
/// never destroyed. It is made with the card's context current.
class Dispatcher {
public:
  explicit Dispatcher(ContextHandle context);

  /// As Device's methods of these names.
  std::optional<Ticket> submit(Task& task, std::span<const Ticket> after) noexcept;
  void assist(const std::atomic<int32_t>& status) noexcept;

  Releaser& releaser() { return releaser_; }

  /// Throws Error if a fault has made the card unusable.
  void require_health();

private:
  /// A task that waits on the host for its predecessors, and then is staged, is launched or fails.
  struct Held {
    Task* task;
    std::vector<Ticket> after;
    std::optional<Error> error;
  };

  std::optional<Ticket> enqueue(Task& task, std::span<const Ticket> after);
  std::optional<Ticket> enqueue_sequence(Task& task, std::span<const Launch> launches,
                                         std::span<const Ticket> after);
  std::optional<Ticket> enqueue_pageable(Task& task, const Copy& copy,
                                         std::span<const Ticket> after);
  void hold(Held held);
  void start_held(Held& held);
  void start_launch(Task& task);
  void finish_unqueued(Task& task, Outcome outcome);

  bool poll(bool waited_for);
  void finish(const Streams::Entry& entry, bool succeeded);
  void lose(Result cause);

  ContextHandle context_;
  Streams streams_;
  Graphs graphs_; ///< Used only inside Streams::add
  Mover mover_;
  BlockPool blocks_;
  Stager stager_;
  Releaser releaser_;

  std::atomic<uint64_t> unqueued_ = 0;   ///< Tasks that are held or being staged
  std::atomic<uint64_t> deliveries_ = 0; ///< Reads whose data has yet to reach pageable memory
  std::mutex held_mutex_;
  std::list<Held> held_;

  std::atomic<bool> polling_ = false;
  std::vector<Streams::Entry> collected_;
  std::atomic<bool> lost_ = false;
  std::string loss_; ///< Set once, before `lost_`

  Poller poller_;
};

} // namespace weft::cuda
