// The host writes SVM and host and shared allocations unseen. So they start with a pattern, another
// for each word, and a word that no longer holds it has been written.
#pragma once

#include "devices/check/shadow.hpp"

namespace weft::check {

/// For new memory, aligned to a word, whose last word may be filled whole. It is not thread-safe.
void expect_host_writes(Shadow& shadow, std::span<std::byte> bytes);
/// Marks all that the host has written so far. It is not thread-safe.
void notice_host_writes(Shadow& shadow);
/// Whether the host may have written these bytes, of which some are not marked. Since it may write
/// the pattern's own value by chance, part of a word counts as written if anything near it is.
bool host_may_have_written(Shadow& shadow, uint64_t offset, uint64_t size);

} // namespace weft::check
