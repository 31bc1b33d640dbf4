// A command buffer keeps each command as the application described it, and makes it anew for every
// enqueue. So its instances share nothing, an update disturbs none that is under way, and a kernel
// gets better code as it runs. The queue then treats the launches like any other chain.
#pragma once

#include "api/command_buffer_api.hpp"
#include "api/recordable.hpp"

#include <functional>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): Khronos's names
struct _cl_command_buffer_khr : weft::Handle {};
struct _cl_mutable_command_khr : weft::Handle {};
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace weft {

class CommandBuffer;

/// A recorded launch.
class Dispatch : public Object<_cl_mutable_command_khr, Tag::dispatch> {
public:
  /// What an update can change.
  struct State {
    Ref<Kernel> kernel; ///< A copy of the application's
    cl_uint work_dim = 1;
    Size3 offset{};
    Size3 global{};
    std::optional<Size3> local{};

    /// Takes those that are not null.
    void resize(const LaunchSizes& sizes);
    LaunchSizes sizes() const {
      return {work_dim, offset.data(), global.data(), local ? local->data() : nullptr};
    }
  };

  Dispatch(CommandBuffer& buffer, Kernel& kernel) : buffer(buffer), original(&kernel) {}

  CommandBuffer& buffer;
  const Ref<Kernel> original;
  std::vector<cl_properties> properties;
  cl_bitfield updatable = khr::all_fields;
  State state; ///< Guarded by the buffer's mutex
};

class CommandBuffer : public Object<_cl_command_buffer_khr, Tag::command_buffer> {
public:
  /// Empty for a barrier.
  using Maker = std::function<Ref<Command>(Queue&)>;

  explicit CommandBuffer(Queue& queue) : queue(&queue) {}

  Context& context() const { return queue->context(); }
  /// Needs the mutex.
  cl_uint state() const;

  const Ref<Queue> queue;
  std::vector<cl_properties> properties;
  cl_bitfield flags = 0;
  cl_bitfield asserts = 0;

  mutable std::mutex mutex; ///< Guards the rest
  bool is_finalized = false;
  /// They run in this order, which satisfies every sync point. A sync point is a position here,
  /// counted from 1.
  std::vector<Maker> commands;
  std::vector<Ref<Dispatch>> dispatches;
};

inline CommandBuffer& checked(khr::BufferHandle handle) {
  return checked<CommandBuffer>(handle, khr::invalid_command_buffer, "command_buffer",
                                "command buffer");
}

/// The handle whose context hears of a failed call.
inline const Handle* subject_of(khr::BufferHandle handle) {
  return is_a<CommandBuffer>(handle) ? static_cast<CommandBuffer*>(handle)->queue.get() : nullptr;
}

/// Returns the value of a property that is a bitfield.
cl_bitfield checked_bits(cl_properties name, cl_properties value, cl_bitfield known);

} // namespace weft
