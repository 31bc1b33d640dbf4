#include "support/byte_set.hpp"

#include <algorithm>
#include <bit>

namespace weft {

constexpr uint64_t whole_block = UINT64_MAX;

void ByteSet::append(uint64_t address, uint64_t size) {
  for (const uint64_t end = address + size; address < end;) {
    const uint64_t block = address / block_size, skipped = address % block_size;
    if (skipped == 0 && end - address >= block_size) {
      append_blocks({block, end / block_size, whole_block});
      address = end - end % block_size;
    } else {
      const uint64_t count = std::min(end - address, block_size - skipped);
      append_block(block, whole_block >> (block_size - count) << skipped);
      address += count;
    }
  }
}

void ByteSet::append_blocks(Run run) {
  if (run.mask == 0)
    return;
  if (!runs_.empty() && runs_.back().end > run.begin) {
    run.mask |= runs_.back().mask;
    if (--runs_.back().end == runs_.back().begin)
      runs_.pop_back();
  }
  if (!runs_.empty() && runs_.back().end == run.begin && runs_.back().mask == run.mask)
    runs_.back().end = run.end;
  else
    runs_.push_back(run);
}

void ByteSet::add(const ByteSet& other) {
  ByteSet sum;
  const std::vector<Run>* const sets[] = {&runs_, &other.runs_};
  size_t next[] = {0, 0};
  for (Run part{}; next[0] < runs_.size() || next[1] < other.runs_.size();) {
    part = {part.end, UINT64_MAX, 0};
    for (const size_t side : {0, 1}) {
      if (next[side] == sets[side]->size())
        continue;
      const Run& run = (*sets[side])[next[side]];
      const bool has_begun = run.begin <= part.begin;
      part.end = std::min(part.end, has_begun ? run.end : run.begin);
      part.mask |= has_begun ? run.mask : 0;
    }
    sum.append_blocks(part);
    for (const size_t side : {0, 1})
      next[side] += next[side] < sets[side]->size() && (*sets[side])[next[side]].end == part.end;
  }
  *this = std::move(sum);
}

void ByteSet::rebase(uint64_t base) {
  for (Run& run : runs_) {
    run.begin -= base / block_size;
    run.end -= base / block_size;
  }
}

uint64_t ByteSet::front() const {
  return runs_.front().begin * block_size + std::countr_zero(runs_.front().mask);
}

std::optional<ByteSet::Piece> ByteSet::first_shared_with(const ByteSet& other) const {
  if (empty() || other.empty() || runs_.back().end <= other.runs_.front().begin ||
      other.runs_.back().end <= runs_.front().begin)
    return std::nullopt;
  std::optional<Piece> piece;
  for (auto a = runs_.begin(), b = other.runs_.begin(); a != runs_.end() && b != other.runs_.end();
       ++(a->end < b->end ? a : b)) {
    const Run both{std::max(a->begin, b->begin), std::min(a->end, b->end), a->mask & b->mask};
    if (both.begin >= both.end || both.mask == 0)
      continue;
    const int skipped = std::countr_zero(both.mask);
    const uint64_t address = both.begin * block_size + skipped;
    if (!piece)
      piece = {address, 0};
    if (address != piece->address + piece->size)
      break;
    piece->size += both.mask == whole_block ? (both.end - both.begin) * block_size
                                            : std::countr_one(both.mask >> skipped);
    // A block that begins with its bytes and ends with them may follow itself.
    if (both.end - both.begin > 1 && piece->address + piece->size == (both.begin + 1) * block_size)
      return Piece{piece->address, piece->size + std::countr_one(both.mask)};
  }
  return piece;
}

} // namespace weft
