#include "devices/cpu/launch_job.hpp"

#include <immintrin.h>

#include <algorithm>

namespace weft::cpu {
namespace {

/// Kernels round to nearest and trap on nothing, whatever the thread's owner has chosen.
class KernelFloatModes {
public:
  explicit KernelFloatModes(bool flush_denormals) {
    constexpr unsigned flush = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
    _mm_setcsr(_MM_MASK_MASK | (saved_ & _MM_EXCEPT_MASK) | (flush_denormals ? flush : 0));
  }
  ~KernelFloatModes() { _mm_setcsr(saved_); }
  KernelFloatModes(const KernelFloatModes&) = delete;
  KernelFloatModes& operator=(const KernelFloatModes&) = delete;

private:
  unsigned saved_ = _mm_getcsr();
};

/// About the instructions that a thread runs in the time that it takes to hand work to another.
constexpr uint64_t handover_cost = 4000;
/// An application's thread lends no more of its stack.
constexpr uint64_t borrowed_stack_bytes = 16 << 10;

uint64_t volume(const Size3& size) {
  return size[0] * size[1] * size[2];
}

} // namespace

LoadedKernel::LoadedKernel(const KernelInfo& kernel, const KernelCode& code)
    : object(code.image), entry(reinterpret_cast<CpuEntry*>(object.symbol(code.entry))),
      info(code.cpu), width(code.width), flushes_denormals(kernel.flushes_denormals) {}

LaunchJob::LaunchJob(Task& task, const Launch& launch, const DeviceInfo& device)
    : Job(task), kernel_(static_cast<const LoadedKernel&>(*launch.executable)),
      arguments_(launch.arguments) {
  const Range& range = launch.range;
  const CpuCodeInfo& info = kernel_.info;
  launch_.range = range;
  for (size_t d = 0; d < 3; ++d)
    launch_.groups[d] = divide_up(range.global[d], range.local[d]);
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
    grid_[d] = divide_up(extent_[d], tile_[d]);

  const uint64_t units = volume(grid_);
  const uint64_t unit_items = volume(info.ignores_groups ? tile_ : range.local);
  const uint64_t unit_cost = info.item_cost * divide_up(unit_items, kernel_.width);
  const uint64_t share = unit_cost ? handover_cost / unit_cost : 0;
  may_wait = info.may_wait;
  if (may_wait || info.stack_bytes > borrowed_stack_bytes)
    plan(Threads::workers, units, share);
  else
    plan(units <= share ? Threads::submitting : Threads::waiting, units, share);
}

void LaunchJob::choose_tiles(unsigned thread_count) {
  tile_ = kernel_.info.step;
  uint64_t tiles = 1;
  for (size_t d = 0; d < 3; ++d)
    tiles *= divide_up(extent_[d], tile_[d]);
  // A small range is better spread over the threads than run in the widest steps.
  if (tiles < thread_count && kernel_.info.item_cost == 0)
    tile_ = {kernel_.width, 1, 1};
}

void LaunchJob::run(uint64_t begin, uint64_t end, Arena& arena) {
  const uint64_t locals_offset = round_up(arguments_.size(), max_alignment) + arena_margin;
  const uint64_t frames_offset =
      locals_offset + round_up(launch_.local_bytes, max_alignment) + arena_margin;
  std::byte* const memory = arena.reserve(frames_offset + launch_.frame_bytes + arena_margin);
  std::ranges::copy(arguments_, memory);

  const KernelFloatModes modes(kernel_.flushes_denormals);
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
    kernel_.entry(&launch_, memory, memory + locals_offset, memory + frames_offset, &box);
    begin += volume(count);
  }
  if (launch_.streaming)
    _mm_sfence();
}

} // namespace weft::cpu
