#pragma once

#include "artifact/finding.hpp"
#include "runtime/device/footprint.hpp"
#include "runtime/races/command_set.hpp"

namespace weft::races {

/// What reports say of a command.
struct Label {
  CommandId id = 0;
  std::string name; ///< Of its kernel, or of the call that enqueued it
  bool is_kernel = false;
  uint64_t serial = 0;   ///< In its context
  uint64_t queue = 0;    ///< From 1, in the order in which the context's queues were made
  uint64_t position = 0; ///< From 1, in that queue

  Culprit culprit(const char* action, const SourceLine& line = {}) const {
    return {.action = action,
            .file = line.file,
            .line = line.line,
            .command = name,
            .position =
                "command " + std::to_string(position) + " of queue " + std::to_string(queue)};
  }
};

} // namespace weft::races
