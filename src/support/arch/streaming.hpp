// For this folder's own use.
#pragma once

#include "support/arch/processor.hpp"

#include <cstring>

namespace weft {

/// stream_lines(), in the instructions that the caller may use.
[[gnu::always_inline]] inline void stream_inline(std::byte* to, const std::byte* from,
                                                 uint64_t bytes) {
  using Line [[gnu::vector_size(streamed_line_bytes)]] = int64_t;
  constexpr uint64_t lookahead = 2048;
  for (uint64_t done = 0; done < bytes; done += streamed_line_bytes) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(from + done) + lookahead));
    Line line;
    std::memcpy(&line, from + done, streamed_line_bytes);
    __builtin_nontemporal_store(line, reinterpret_cast<Line*>(to + done));
  }
}

} // namespace weft
