#include "devices/check/host_writes.hpp"

#include "support/bytes.hpp"

#include <algorithm>
#include <cstring>

namespace weft::check {
namespace {

constexpr uint64_t word_size = 4;
/// The pattern would make the system provide all pages of a larger allocation.
constexpr uint64_t most_bytes = 256 << 20;
/// Among more words, one of the host's values may well be the pattern's.
constexpr uint64_t most_words_to_judge_singly = 1 << 18;
constexpr uint64_t words_at_once = 1 << 14;
constexpr uint64_t words_of_doubt = 16;

/// It follows the address, so a copy from other memory that nothing wrote counts as a write.
uint32_t pattern_at(const std::byte* word) {
  const uint64_t mixed = reinterpret_cast<uintptr_t>(word) * 0x9e3779b97f4a7c15;
  return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 >> 32;
}

class Words {
public:
  explicit Words(Shadow& shadow)
      : shadow_(shadow), count_(divide_up(shadow.shared_with_host.size(), word_size)) {}

  uint64_t count() const { return count_; }

  bool is_changed(uint64_t word) const {
    return differs(word) || (count_ > most_words_to_judge_singly && word - 1 < count_ - 2 &&
                             differs(word - 1) && differs(word + 1));
  }

  bool any_changed(uint64_t first, uint64_t end) const {
    for (uint64_t word = first; word < std::min(end, count_); ++word)
      if (is_changed(word))
        return true;
    return false;
  }

  /// Returns whether all are written.
  bool mark_changed(uint64_t first, uint64_t end) const {
    bool all = true;
    for (end = std::min(end, count_); first < end; ++first) {
      const uint64_t start = first;
      while (first < end && is_changed(first))
        ++first;
      shadow_.written.mark(start * word_size, (first - start) * word_size);
      all &= first == end;
    }
    return all;
  }

private:
  bool differs(uint64_t word) const {
    const std::byte* const address = shadow_.shared_with_host.data() + word * word_size;
    uint32_t value = 0;
    std::memcpy(&value, address, sizeof value);
    return value != pattern_at(address);
  }

  Shadow& shadow_;
  uint64_t count_;
};

} // namespace

void expect_host_writes(Shadow& shadow, std::span<std::byte> bytes) {
  if (bytes.size() > most_bytes)
    return shadow.written.mark_from_host(0, bytes.size());
  shadow.shared_with_host = bytes;
  for (uint64_t offset = 0; offset < bytes.size(); offset += word_size) {
    const uint32_t pattern = pattern_at(&bytes[offset]);
    std::memcpy(&bytes[offset], &pattern, sizeof pattern);
  }
}

void notice_host_writes(Shadow& shadow) {
  const Words words(shadow);
  if (!shadow.written.everything() && words.mark_changed(0, words.count()))
    shadow.written.mark_from_host(0, shadow.shared_with_host.size());
}

bool host_may_have_written(Shadow& shadow, uint64_t offset, uint64_t size) {
  if (shadow.shared_with_host.empty())
    return false;
  const Words words(shadow);
  const uint64_t first = offset / word_size, end = divide_up(offset + size, word_size);
  bool is_written = true;
  for (uint64_t word = first; word < end; ++word) {
    if (shadow.written.whole_word(word))
      continue;
    const uint64_t bytes =
        std::min(offset + size, (word + 1) * word_size) - std::max(offset, word * word_size);
    if (words.is_changed(word))
      words.mark_changed(word - word % words_at_once, word - word % words_at_once + words_at_once);
    else if (bytes == word_size ||
             !words.any_changed(word - std::min(word, words_of_doubt), word + words_of_doubt))
      is_written = false;
  }
  return is_written;
}

} // namespace weft::check
