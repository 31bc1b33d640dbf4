#include "devices/cuda/box.hpp"

#include "support/bytes.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace weft::cuda {
namespace {

Address address_of(const Place& place, const Size3& at) {
  return place.address + at[0] + at[1] * place.row_pitch + at[2] * place.slice_pitch;
}

std::byte* row_of(const Place& place, uint64_t row, uint64_t slice) {
  return reinterpret_cast<std::byte*>(address_of(place, {0, row, slice}));
}

} // namespace

Copy flatten(Copy copy) {
  auto& [bytes, rows, slices] = copy.extent;
  const auto join_rows = [&] {
    if (copy.to.row_pitch == bytes && copy.from.row_pitch == bytes)
      bytes *= std::exchange(rows, 1);
  };
  join_rows();
  if (rows == 1) {
    copy.to.row_pitch = copy.to.slice_pitch;
    copy.from.row_pitch = copy.from.slice_pitch;
    std::swap(rows, slices);
    join_rows();
  } else if (copy.to.slice_pitch == rows * copy.to.row_pitch &&
             copy.from.slice_pitch == rows * copy.from.row_pitch) {
    rows *= std::exchange(slices, 1);
  }
  return copy;
}

Place packed(Address address, const Size3& extent) {
  return {.address = address, .row_pitch = extent[0], .slice_pitch = extent[0] * extent[1]};
}

uint64_t span(const Place& place, const Size3& extent) {
  return address_of(place, {extent[0], extent[1] - 1, extent[2] - 1}) - place.address;
}

Pieces::Pieces(const Copy& copy, uint64_t limit) : copy_(copy) {
  for (size_t axis = 0; axis < 3; ++axis) {
    extent_[axis] = std::max<uint64_t>(1, std::min(copy.extent[axis], limit));
    counts_[axis] = divide_up(copy.extent[axis], extent_[axis]);
    limit /= extent_[axis];
  }
}

Copy Pieces::operator[](uint64_t index) const {
  Copy piece = copy_;
  Size3 origin;
  for (size_t axis = 0; axis < 3; ++axis) {
    origin[axis] = index % counts_[axis] * extent_[axis];
    index /= counts_[axis];
    piece.extent[axis] = std::min(extent_[axis], copy_.extent[axis] - origin[axis]);
  }
  piece.to.address = address_of(copy_.to, origin);
  piece.from.address = address_of(copy_.from, origin);
  return piece;
}

void copy_on_host(const Copy& copy) {
  for (uint64_t slice = 0; slice < copy.extent[2]; ++slice)
    for (uint64_t row = 0; row < copy.extent[1]; ++row)
      std::memmove(row_of(copy.to, row, slice), row_of(copy.from, row, slice), copy.extent[0]);
}

void fill_on_host(const Fill& fill) {
  std::array<std::byte, 4096> run;
  for (size_t at = 0; at < run.size(); ++at)
    run[at] = fill.pattern[at & (fill.pattern_size - 1)];
  for (uint64_t slice = 0; slice < fill.extent[2]; ++slice)
    for (uint64_t row = 0; row < fill.extent[1]; ++row)
      for (uint64_t at = 0; at < fill.extent[0]; at += run.size())
        std::memcpy(row_of(fill.to, row, slice) + at, run.data(),
                    std::min(run.size(), fill.extent[0] - at));
}

} // namespace weft::cuda
