// Others' code in a forked child, where it may crash or hang. Failures to fork throw
// std::system_error.
#pragma once

#include "support/bytes.hpp"

#include <functional>
#include <string>

namespace weft {

struct ProbeResult {
  bool succeeded = false;
  std::string text; ///< What the probe returned, or how it failed
};

/// Runs `body` in a child process, so that a driver that throws, crashes or hangs does no harm.
ProbeResult probe(const std::function<std::string()>& body);

struct ChildOutput {
  bool succeeded = false;
  Bytes bytes;
  std::string death; ///< How it was ended, if it did not return
};

/// Gives what `body` writes to stderr and to the descriptor that it is passed. It must not throw,
/// and gets so many seconds of processor time.
ChildOutput collect_from_child(unsigned seconds, const std::function<bool(int output)>& body);

} // namespace weft
