// Runs a program on the host, a group at a time and in lockstep. It shares no code with Weft.
#pragma once

#include "work_item.hpp"

namespace weft::random {

/// Work-items of one group that come to an Action::planted together.
struct Passage {
  unsigned group = 0;
  size_t group_size = 0;
  std::vector<uint64_t> ids; ///< Global and linear
};

/// What each global object holds afterwards; empty for one that the launch did not touch.
/// Throws Undefined.
std::vector<Bytes> evaluate(const Program& program, const Launch& launch,
                            std::vector<Passage>* passages = nullptr);

} // namespace weft::random
