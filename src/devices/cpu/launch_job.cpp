#include "devices/cpu/launch_job.hpp"

#include "support/arch/processor.hpp"
#include "support/clock.hpp"

#include <algorithm>

namespace weft::cpu {
namespace {

/// An application's thread lends no more of its stack.
constexpr uint64_t borrowed_stack_bytes = 16 << 10;

uint64_t volume(const Size3& size) {
  return size[0] * size[1] * size[2];
}

/// Most sizes are 1, and a division takes as long as much of a small launch.
uint64_t count_pieces(uint64_t size, uint64_t piece) {
  return size == 1 || piece == 1 ? size : divide_up(size, piece);
}

} // namespace

LoadedKernel::LoadedKernel(const KernelInfo& kernel, const KernelCode& code)
    : object(code.image), entry(reinterpret_cast<CpuEntry*>(object.symbol(code.entry))),
      info(code.cpu), width(code.width), flushes_denormals(kernel.flushes_denormals) {}

bool LoadedKernel::needs_worker() const {
  return info.may_wait || info.stack_bytes > borrowed_stack_bytes;
}

/// Has this thread ready to call a launch's code, for as long as it lives.
class BoundLaunch::Caller {
public:
  Caller(const BoundLaunch& bound, Arena& arena)
      : bound_(bound), modes_(bound.kernel_.flushes_denormals) {
    const uint64_t locals_offset = round_up(bound.arguments_.size(), max_alignment) + arena_margin;
    const uint64_t frames_offset =
        locals_offset + round_up(bound.launch_.local_bytes, max_alignment) + arena_margin;
    arguments_ = arena.reserve(frames_offset + bound.launch_.frame_bytes + arena_margin);
    locals_ = arguments_ + locals_offset;
    frames_ = arguments_ + frames_offset;
    std::ranges::copy(bound.arguments_, arguments_);
    if (bound.kernel_.successor)
      start_ns_ = now_ns();
  }
  ~Caller() {
    if (bound_.launch_.streaming)
      order_streamed_stores();
    if (Successor* successor = bound_.kernel_.successor)
      successor->charge(now_ns() - start_ns_);
  }
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

  void run(const Box& box) const {
    bound_.kernel_.entry(&bound_.launch_, arguments_, locals_, frames_, &box);
  }

private:
  const BoundLaunch& bound_;
  KernelFloatModes modes_;
  std::byte* arguments_;
  std::byte* locals_;
  std::byte* frames_;
  uint64_t start_ns_ = 0;
};

BoundLaunch::BoundLaunch(const Launch& launch, const DeviceInfo& device)
    : kernel_(static_cast<const LoadedKernel&>(*launch.executable)), arguments_(launch.arguments) {
  const Range& range = launch.range;
  const CpuCodeInfo& info = kernel_.info;
  launch_.range = range;
  for (size_t d = 0; d < 3; ++d)
    launch_.groups[d] = count_pieces(range.global[d], range.local[d]);
  launch_.program_variables = launch.program_variables;
  launch_.printf_buffer = launch.printf_buffer;
  launch_.local_bytes = info.local_bytes + launch.dynamic_local_memory;
  launch_.frame_items = info.group_frames ? frame_items_for_group(volume(range.local))
                                          : std::max<uint64_t>(volume(info.step), kernel_.width);
  launch_.frame_bytes = launch_.frame_items * info.item_bytes;
  launch_.streaming = info.streamed_bytes * volume(range.global) > device.cache_size;

  extent_ = info.ignores_groups ? range.global : launch_.groups;
  if (info.ignores_groups && info.swaps_axes)
    std::swap(extent_[0], extent_[1]);
  if (info.ignores_groups)
    choose_tiles(device.compute_units);
  for (size_t d = 0; d < 3; ++d)
    grid_[d] = count_pieces(extent_[d], tile_[d]);
}

uint64_t BoundLaunch::unit_cost() const {
  const uint64_t items = volume(kernel_.info.ignores_groups ? tile_ : launch_.range.local);
  return kernel_.info.item_cost * divide_up(items, kernel_.width);
}

/// The dimension of a Box that an axis of the range has.
size_t BoundLaunch::side_of(size_t axis) const {
  return kernel_.info.ignores_groups && kernel_.info.swaps_axes && axis < 2 ? 1 - axis : axis;
}

uint64_t BoundLaunch::grain(size_t axis) const {
  return kernel_.info.ignores_groups ? tile_[side_of(axis)] : launch_.range.local[axis];
}

void BoundLaunch::choose_tiles(unsigned thread_count) {
  tile_ = kernel_.info.step;
  uint64_t tiles = 1;
  for (size_t d = 0; d < 3; ++d)
    tiles *= count_pieces(extent_[d], tile_[d]);
  // A small range is better spread over the threads than run in the widest steps.
  if (tiles < thread_count && kernel_.info.item_cost == 0)
    tile_ = {kernel_.width, 1, 1};
}

void BoundLaunch::run_units(uint64_t begin, uint64_t end, Arena& arena) const {
  run_units_with(*this, begin, end, arena);
}

bool BoundLaunch::can_share_units(const LoadedKernel& other) const {
  return (!kernel_.info.ignores_groups || tile_[0] % other.width == 0) &&
         (kernel_.needs_worker() || !other.needs_worker());
}

void BoundLaunch::run_units_with(const BoundLaunch& code, uint64_t begin, uint64_t end,
                                 Arena& arena) const {
  const Caller caller(code, arena);
  if (end - begin == units())
    return caller.run({.end = extent_});
  while (begin < end) {
    const uint64_t row = begin / grid_[0];
    const Size3 first{begin % grid_[0], row % grid_[1], row / grid_[1]};
    Size3 count{std::min(end - begin, grid_[0] - first[0]), 1, 1};
    if (count[0] == grid_[0])
      count[1] = std::min((end - begin) / grid_[0], grid_[1] - first[1]);

    Box box;
    for (size_t d = 0; d < 3; ++d) {
      box.begin[d] = first[d] * tile_[d];
      box.end[d] = std::min((first[d] + count[d]) * tile_[d], extent_[d]);
    }
    caller.run(box);
    begin += volume(count);
  }
}

void BoundLaunch::run_rows(size_t axis, uint64_t begin, uint64_t end, Arena& arena) const {
  const size_t side = side_of(axis);
  const uint64_t scale = kernel_.info.ignores_groups ? 1 : grain(axis);
  Box box{.end = extent_};
  box.begin[side] = begin / scale;
  box.end[side] = std::min(end / scale, extent_[side]);
  if (box.begin[side] < box.end[side])
    Caller(*this, arena).run(box);
}

LaunchJob::LaunchJob(Task& task, const Launch& launch, const DeviceInfo& device)
    : Job(task), given_(launch), device_(device), launch_(launch, device) {
  const uint64_t units = launch_.units(), unit_cost = launch_.unit_cost();
  const uint64_t share = unit_cost ? handover_cost / unit_cost : 0;
  may_wait = launch_.kernel().info.may_wait;
  if (launch_.kernel().needs_worker())
    plan(Threads::workers, units, share);
  else
    plan(units <= share ? Threads::submitting : Threads::waiting, units, share);
}

/// Quick code runs in pieces, between which its successor may take over.
void LaunchJob::run(uint64_t begin, uint64_t end, Arena& arena) {
  constexpr uint64_t short_piece_ns = 200'000;
  const Successor* const successor = launch_.kernel().successor;
  if (!successor || launch_.unit_cost() != 0)
    return launch_.run_units(begin, end, arena);
  for (uint64_t piece = 1; begin < end;) {
    if (const auto* best = static_cast<const LoadedKernel*>(successor->executable());
        best && launch_.can_share_units(*best)) {
      Launch better = given_;
      better.executable = best;
      return launch_.run_units_with(BoundLaunch(better, device_), begin, end, arena);
    }
    const uint64_t start_ns = now_ns(), next = std::min(begin + piece, end);
    launch_.run_units(std::exchange(begin, next), next, arena);
    if (now_ns() - start_ns < short_piece_ns)
      piece *= 2;
  }
}

} // namespace weft::cpu
