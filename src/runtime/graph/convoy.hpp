// Launches that reach the device as one task.
#pragma once

#include "runtime/device/task.hpp"

#include <memory>
#include <string>
#include <vector>

namespace weft {

class Command;
class Queue;

/// It belongs to its first launch, which alone is in the graph: that one waits for the others'
/// bytes too, runs `task` in place of its own, and then settles the others in order.
struct Convoy {
  virtual ~Convoy() = default;

  std::vector<Command*> followers;
  decltype(Task::operation) task;
  std::string description; ///< For `weft trace`
};

/// Decides how a queue's chains run.
class Planner {
public:
  /// The most launches that it is given at once. Short periods divide it, so that the chains of a
  /// loop look alike.
  static constexpr size_t longest_chain = 96;

  virtual ~Planner() = default;

  /// Makes some launches lead those after them. Each has a Link, and all but the first wait for
  /// nothing but the one before. It is thread-safe, and leaves whole convoys even if it throws.
  virtual void form_convoys(std::span<Command* const> launches) = 0;
};

} // namespace weft
