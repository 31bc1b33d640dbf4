#include "devices/cuda/stager.hpp"

#include "devices/cuda/grid.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/os/cores.hpp"
#include "support/os/thread.hpp"

#include <CL/cl.h>

#include <atomic>
#include <optional>
#include <utility>

namespace weft::cuda {
namespace {

constexpr uint64_t block_size = 1 << 20;
constexpr uint64_t smallest_piece = 256 << 10;
/// This many saturate the bus.
constexpr unsigned enough_threads = 16;

unsigned usable_threads() {
  return std::min(process_cores().count(), enough_threads);
}

/// A fill is one piece.
Pieces cut(const Task& task, unsigned threads) {
  const auto* copy = std::get_if<Copy>(&task.operation);
  if (!copy)
    return {{.extent = {1, 1, 1}}, 1};
  // With a few pieces for each thread, its memcpy overlaps its transfers.
  const uint64_t share = round_up(volume(copy->extent) / threads / 4, smallest_piece);
  return {flatten(*copy), std::clamp(share, smallest_piece, block_size)};
}

} // namespace

struct Stager::Job {
  Task& task;
  const Pieces pieces;
  std::atomic<uint64_t> next_piece = 0;
  const uint64_t start_ns = now_ns();
  // These are under the stager's mutex.
  unsigned helpers = 0;
  std::optional<Error> error{};
};

/// One thread's stream and its two blocks: it works on one while the other is in transit.
class Stager::Lane {
public:
  explicit Lane(Mover& mover) : mover_(mover) {}

  void write(const Copy& piece) {
    Block& block = next_block();
    const Place staged = packed(block.address, piece.extent);
    copy_on_host({staged, piece.from, piece.extent});
    send(block, {piece.to, staged, piece.extent});
  }

  void read(const Copy& piece) {
    Block& block = next_block();
    const Place staged = packed(block.address, piece.extent);
    send(block, {staged, piece.from, piece.extent});
    block.delivery = {piece.to, staged, piece.extent};
  }

  void finish() {
    settle(blocks_[turn_ % 2]);
    settle(blocks_[(turn_ + 1) % 2]);
  }

  /// After an error, nothing may touch the task's memory any more.
  void abandon() noexcept {
    if (stream_)
      driver().cuStreamSynchronize(stream_);
    for (Block& block : blocks_) {
      block.in_transit = false;
      block.delivery.reset();
    }
  }

private:
  struct Block {
    Address address = 0;
    EventHandle arrived = nullptr;
    bool in_transit = false;
    std::optional<Copy> delivery; ///< What the host does with it once it has arrived
  };

  Block& next_block() {
    Block& block = blocks_[turn_++ % 2];
    if (!stream_)
      stream_ = create_stream();
    if (!block.arrived)
      block.arrived = create_event(event_without_timing);
    if (!block.address) {
      void* memory = nullptr;
      check(driver().cuMemHostAlloc(&memory, block_size, 0), "pin memory for a transfer");
      block.address = reinterpret_cast<Address>(memory);
    }
    settle(block);
    return block;
  }

  void send(Block& block, const Copy& copy) {
    mover_.copy(copy, stream_);
    check(driver().cuEventRecord(block.arrived, stream_), "copy");
    block.in_transit = true;
  }

  static void settle(Block& block) {
    if (std::exchange(block.in_transit, false))
      check(driver().cuEventSynchronize(block.arrived), "copy");
    if (const std::optional<Copy> delivery = std::exchange(block.delivery, std::nullopt))
      copy_on_host(*delivery);
  }

  Mover& mover_;
  StreamHandle stream_ = nullptr;
  std::array<Block, 2> blocks_;
  uint64_t turn_ = 0;
};

Stager::Stager(ContextHandle context, Mover& mover, Report report)
    : context_(context), mover_(mover), report_(std::move(report)),
      most_threads_(usable_threads()) {}

void Stager::start(Task& task) {
  const auto job = std::make_shared<Job>(task, cut(task, most_threads_));
  const unsigned helpers = std::clamp<uint64_t>(job->pieces.size(), 1, most_threads_);
  job->helpers = helpers;
  std::unique_lock lock(mutex_);
  for (; threads_ < std::min<size_t>(most_threads_, busy_threads_ + jobs_.size() + helpers);
       ++threads_)
    start_thread("weft-transfer", 0, [this] { work(); });
  jobs_.insert(jobs_.end(), helpers, job);
  lock.unlock();
  for (unsigned helper = 0; helper < helpers; ++helper)
    wake_.notify_one();
}

void Stager::run(Job& job, Lane& lane) {
  for (uint64_t index = 0; (index = job.next_piece++) < job.pieces.size();) {
    const Copy piece = job.pieces[index];
    if (const auto* fill = std::get_if<Fill>(&job.task.operation))
      fill_on_host(*fill);
    else if (piece.to.on_device)
      lane.write(piece);
    else if (piece.from.on_device)
      lane.read(piece);
    else
      copy_on_host(piece);
  }
  lane.finish();
}

void Stager::work() {
  const CurrentContext current(context_);
  Lane lane(mover_);
  std::unique_lock lock(mutex_);
  for (;;) {
    wake_.wait(lock, [&] { return !jobs_.empty(); });
    const std::shared_ptr<Job> job = std::move(jobs_.front());
    jobs_.pop_front();
    ++busy_threads_;
    lock.unlock();
    try {
      run(*job, lane);
      lock.lock();
    } catch (const std::exception& error) {
      lane.abandon();
      lock.lock();
      job->error = Error(CL_OUT_OF_RESOURCES, error.what());
    }
    --busy_threads_;
    if (--job->helpers > 0)
      continue;
    lock.unlock();
    report_(job->task, job->error ? Outcome{job->error->code(), job->error->what()}
                                  : Outcome{.start_ns = job->start_ns, .end_ns = now_ns()});
    lock.lock();
  }
}

} // namespace weft::cuda
