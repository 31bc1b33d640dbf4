#include "devices/cuda/mover.hpp"

#include "devices/cuda/box.hpp"
#include "devices/cuda/grid.hpp"
#include "devices/cuda/module.hpp"
#include "devices/cuda/mover_kernel.hpp"
#include "devices/cuda/pointers.hpp"

#include <bit>
#include <cstring>

namespace weft::cuda {
namespace {

/// The most that the copy engines accept.
constexpr uint64_t max_pitch = (1ULL << 31) - 1;

template <class Value>
Value first_of(const decltype(Fill::pattern)& pattern) {
  Value value;
  std::memcpy(&value, pattern.data(), sizeof value);
  return value;
}

/// The shortest run of bytes that the pattern repeats.
uint32_t period(const Fill& fill) {
  uint32_t size = fill.pattern_size;
  while (size > 1 && !std::memcmp(fill.pattern.data(), fill.pattern.data() + size / 2, size / 2))
    size /= 2;
  return size;
}

} // namespace

bool card_reaches(const Place& place, const Size3& extent) {
  if (place.on_device)
    return true;
  const std::optional<DriverMemory> known = identify(place.address);
  return known && place.address + span(place, extent) <= known->end;
}

void Mover::copy(const Copy& given, StreamHandle stream) {
  const Copy copy = flatten(given);
  const auto& [bytes, rows, slices] = copy.extent;
  if (rows * slices <= 1 || bytes == 0)
    return check(
        driver().cuMemcpyAsync(copy.to.address, copy.from.address, volume(copy.extent), stream),
        "copy");
  // Within the card, the driver may refuse a pitch that it did not choose.
  const auto [narrow, wide] = std::minmax(copy.to.row_pitch, copy.from.row_pitch);
  if ((copy.to.on_device && copy.from.on_device) || wide > max_pitch || narrow < bytes)
    return run_kernel(copy, {}, stream);
  for (uint64_t slice = 0; slice < slices; ++slice) {
    const auto side = [&](const Place& place) -> Copy2d::Side {
      return {.address = place.address + slice * place.slice_pitch, .pitch = place.row_pitch};
    };
    const Copy2d plane{.from = side(copy.from), .to = side(copy.to), .bytes = bytes, .rows = rows};
    check(driver().cuMemcpy2DAsync_v2(&plane, stream), "copy a rectangle");
  }
}

void Mover::fill(const Fill& fill, StreamHandle stream) {
  Copy box = flatten({.to = fill.to, .from = fill.to, .extent = fill.extent});
  box.from = {};
  Pattern pattern;
  for (size_t at = 0; at < pattern.size(); ++at)
    pattern[at] = fill.pattern[at & (fill.pattern_size - 1)];

  const Address to = box.to.address;
  const uint64_t bytes = volume(box.extent), size = period(fill);
  if (bytes != box.extent[0] || size > sizeof(uint32_t) || to % size != 0)
    run_kernel(box, pattern, stream);
  else if (size == 1)
    check(driver().cuMemsetD8Async(to, first_of<uint8_t>(pattern), bytes, stream), "fill");
  else if (size == 2)
    check(driver().cuMemsetD16Async(to, first_of<uint16_t>(pattern), bytes / 2, stream), "fill");
  else
    check(driver().cuMemsetD32Async(to, first_of<uint32_t>(pattern), bytes / 4, stream), "fill");
}

void Mover::run_kernel(const Copy& copy, const Pattern& pattern, StreamHandle stream) {
  constexpr uint64_t widest = 16, threads = 256, most_blocks = 1 << 16;
  const auto &to = copy.to, &from = copy.from;
  const unsigned width =
      std::countr_zero(widest | copy.extent[0] | to.address | to.row_pitch | to.slice_pitch |
                       from.address | from.row_pitch | from.slice_pitch);
  MoverParameters parameters{pattern,          to.address,
                             to.row_pitch,     to.slice_pitch,
                             from.address,     from.row_pitch,
                             from.slice_pitch, copy.extent[0] >> width,
                             copy.extent[1],   volume(copy.extent) >> width};
  std::unique_lock lock(mutex_);
  if (!kernels_[width])
    kernels_[width] = load_entry(mover_ptx(1 << width), mover_entry).function;
  lock.unlock();

  void* parameter = &parameters;
  const uint64_t blocks =
      std::clamp<uint64_t>(divide_up(parameters.elements, threads), 1, most_blocks);
  check(driver().cuLaunchKernel(kernels_[width], blocks, 1, 1, threads, 1, 1, 0, stream, &parameter,
                                nullptr),
        "copy or fill");
}

} // namespace weft::cuda
