#pragma once

#include "runtime/graph/command.hpp"
#include "support/error.hpp"

namespace weft {

/// Adds commands to the context's graph, with the edges that the queue's order implies. Commands
/// start as soon as they can, so there is nothing to flush.
class Queue : public Object<_cl_command_queue, Tag::queue> {
public:
  Queue(Context& context, DeviceHandle& device, cl_command_queue_properties flags,
        std::vector<cl_queue_properties> properties);
  ~Queue() override;

  Context& context() const { return *context_; }
  DeviceHandle& device() const { return *device_; }
  Location location() const { return location_; }
  cl_command_queue_properties flags() const { return flags_; }
  void set_flags(cl_command_queue_properties flags) { flags_ = flags; }
  bool profiles() const { return flags_ & CL_QUEUE_PROFILING_ENABLE; }
  const std::vector<cl_queue_properties>& properties() const { return properties_; }

  void enqueue(Command& command, std::span<const cl_event> wait_list);
  /// Waits for every command that is in the queue now.
  void finish();
  /// Waits for the commands, in any queue, that may reach these addresses through a pointer.
  static void finish_users(Context& context, Interval addresses);

  /// Keeps a device's failure for the next blocking call, which would otherwise report success.
  void record_fault(const Error& error);
  void throw_fault();

  /// The queue keeps one spare, since freeing a device's memory may stall it.
  Ref<Memory> take_printf_buffer();
  void return_printf_buffer(Ref<Memory> buffer);

private:
  friend class Event;

  void hold_back_for(Command& command);

  // These need the graph's mutex.
  void order(Command& command, bool has_wait_list);
  void unlink(Command& command);
  Ref<Command> backlog_midpoint() const;

  Ref<Context> context_;
  Ref<DeviceHandle> device_;
  Location location_;
  std::atomic<cl_command_queue_properties> flags_;
  std::vector<cl_queue_properties> properties_;
  std::atomic<bool> has_fault_ = false;

  // Guarded by the graph's mutex.
  Command* oldest_ = nullptr; ///< Of the unsettled commands
  Command* newest_ = nullptr;
  Command* barrier_ = nullptr;
  size_t unsettled_ = 0;
  std::atomic<uint64_t> settled_ = 0;             ///< Read without the mutex
  std::atomic<uint64_t> stalled_at_ = UINT64_MAX; ///< `settled_` when the backlog last gave way
  std::optional<Error> fault_;
  Ref<Memory> spare_printf_buffer_;
};

} // namespace weft
