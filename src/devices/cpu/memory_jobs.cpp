#include "devices/cpu/memory_jobs.hpp"

#include "support/arch/processor.hpp"
#include "support/bytes.hpp"

#include <algorithm>
#include <cstring>

namespace weft::cpu {
namespace {

/// A multiple of every fill pattern's size.
constexpr uint64_t piece_bytes = 64 << 10;

std::byte* locate(const Place& place, const Size3& position) {
  return reinterpret_cast<std::byte*>(place.address + position[0] + position[1] * place.row_pitch +
                                      position[2] * place.slice_pitch);
}

/// Writes whole cache lines without reading them first. The C library does so too, but it judges
/// by the size of one call and cannot know that this is a piece of a large copy.
void copy_past_caches(std::byte* to, const std::byte* from, uint64_t bytes) {
  const uint64_t head = std::min(bytes, -reinterpret_cast<uintptr_t>(to) % streamed_line_bytes);
  const uint64_t tail = bytes - (bytes - head) % streamed_line_bytes;
  std::memcpy(to, from, head);
  stream_lines(to + head, from + head, tail - head);
  std::memcpy(to + tail, from + tail, bytes - tail);
}

} // namespace

RowJob::RowJob(Task& task, const Size3& extent, uint64_t cache_size)
    : Job(task), extent_(extent),
      pieces_per_row_(std::max<uint64_t>(divide_up(extent[0], piece_bytes), 1)),
      streaming_(extent[0] * extent[1] * extent[2] > cache_size / 2) {
  const uint64_t units = pieces_per_row_ * extent[1] * extent[2];
  const uint64_t share = piece_bytes / std::clamp(extent[0], streamed_line_bytes, piece_bytes);
  plan(units <= share ? Threads::submitting : Threads::waiting, units, share);
}

void RowJob::run(uint64_t begin, uint64_t end, Arena& /*arena*/) {
  while (begin < end) {
    const uint64_t row = begin / pieces_per_row_;
    const uint64_t first = begin % pieces_per_row_;
    const uint64_t pieces = std::min(end - begin, pieces_per_row_ - first);
    run_piece({first * piece_bytes, row % extent_[1], row / extent_[1]},
              std::min(pieces * piece_bytes, extent_[0] - first * piece_bytes));
    begin += pieces;
  }
  if (streaming_)
    order_streamed_stores();
}

void CopyJob::run_piece(const Size3& position, uint64_t bytes) const {
  std::byte* const to = locate(copy_.to, position);
  const std::byte* const from = locate(copy_.from, position);
  if (to == from)
    return;
  if (streaming())
    copy_past_caches(to, from, bytes);
  else
    std::memmove(to, from, bytes);
}

void FillJob::run_piece(const Size3& position, uint64_t bytes) const {
  std::array<std::byte, 2048> block; // NOLINT(*-member-init): filled as far as it is read
  const uint64_t block_bytes = std::min<uint64_t>(block.size(), bytes);
  std::memcpy(block.data(), fill_.pattern.data(), fill_.pattern_size);
  for (uint64_t size = fill_.pattern_size; size < block_bytes; size *= 2)
    std::memcpy(block.data() + size, block.data(), size);

  std::byte* const to = locate(fill_.to, position);
  for (uint64_t done = 0; done < bytes; done += block_bytes) {
    const uint64_t size = std::min(block_bytes, bytes - done);
    if (streaming())
      copy_past_caches(to + done, block.data(), size);
    else
      std::memcpy(to + done, block.data(), size);
  }
}

} // namespace weft::cpu
