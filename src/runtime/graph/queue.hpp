#pragma once

#include "runtime/graph/command.hpp"
#include "runtime/graph/held_launches.hpp"
#include "support/error.hpp"

namespace weft {

namespace races {
struct QueueState;
}

/// Adds commands to the context's graph, with the edges that the queue's order implies. Commands
/// start as soon as they can, but for launches that may begin a chain: those are held until the
/// chain ends, the application flushes or waits, or a moment has passed.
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
  /// The first follows the wait list and the queue's order, and each other the one before it.
  void enqueue_in_order(std::span<const Ref<Command>> commands,
                        std::span<const cl_event> wait_list);
  /// Lets the held launches go.
  void flush();
  bool holds_launches() const { return !held_.is_empty(); }
  /// Null unless it is time to flush. The queue may be in its destructor.
  Ref<Queue> if_due();
  /// Waits for every command that is in the queue now.
  void finish();
  /// Waits for the commands, in any queue, that may reach these addresses through a pointer.
  static void finish_users(Context& context, Interval addresses);

  /// For `weft check`: whether it is worth finding the bytes that its next command uses.
  bool may_race(uint64_t work_items) const;
  races::QueueState* race_state() const { return race_state_.get(); }

  /// Keeps a device's failure for the next blocking call, which would otherwise report success.
  void record_fault(const Error& error);
  void throw_fault();

  /// The queue keeps one spare, since freeing a device's memory may stall it.
  Ref<Memory> take_printf_buffer();
  void return_printf_buffer(Ref<Memory> buffer);

  std::unique_ptr<Planner>
      planner; ///< Set before the first command. Without it there are no chains

private:
  friend class Event;

  using Lock = std::unique_lock<BriefMutex>;

  void flush_others(std::span<const cl_event> wait_list);
  void watch_held();
  void let_go(Lock& lock);
  void start_in_order(std::span<Command* const> commands);
  void form_convoys(std::span<Command* const> commands) noexcept;
  void hold_back_for(Command& command);

  // These need the graph's mutex.
  bool is_in_order() const { return !(flags_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }
  bool extends_chain(const Command& command, std::span<const cl_event> wait_list) const;
  void order(Command& command, std::span<const cl_event> wait_list);
  void append(Command& command);
  void unlink(Command& command);
  Ref<Command> backlog_midpoint() const;

  Ref<Context> context_;
  Ref<DeviceHandle> device_;
  Location location_;
  std::atomic<cl_command_queue_properties> flags_;
  std::vector<cl_queue_properties> properties_;
  std::atomic<bool> has_fault_ = false;
  std::atomic<bool> has_held_ = false;            ///< At any time
  std::unique_ptr<races::QueueState> race_state_; ///< If the context has an order

  // Guarded by the graph's mutex.
  Command* oldest_ = nullptr; ///< Of the unsettled commands
  Command* newest_ = nullptr;
  Command* barrier_ = nullptr;
  HeldLaunches held_;
  size_t unsettled_ = 0;
  std::atomic<uint64_t> settled_ = 0;             ///< Read without the mutex
  std::atomic<uint64_t> stalled_at_ = UINT64_MAX; ///< `settled_` when the backlog last gave way
  std::optional<Error> fault_;
  Ref<Memory> spare_printf_buffer_;
};

} // namespace weft
