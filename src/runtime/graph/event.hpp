// The nodes of a context's dependency graph.
#pragma once

#include "runtime/core/context.hpp"

#include <memory_resource>

namespace weft {

class Command;
class Queue;
class RaceWatch;
class ReadyList;

/// By itself a user event. Every other event is a Command.
class Event : public Object<_cl_event, Tag::event> {
public:
  using Callback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

  struct Times {
    uint64_t queued = 0;
    uint64_t submitted = 0;
    uint64_t started = 0;
    uint64_t ended = 0;
  };

  explicit Event(Context& context);
  ~Event() override;

  Context& context() const { return context_; }
  Queue* queue() const { return queue_.get(); }
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_.get(); }
  /// Only for a complete command whose queue profiles.
  const Times& times() const { return times_; }
  bool profiled() const { return profiled_; }

  /// Null unless `weft check` looks for races, and for Weft's own commands.
  RaceWatch* race_watch() const { return race_watch_.get(); }

  /// The status, which the application is about to learn.
  cl_int reveal_status() const;
  /// Returns the final status.
  cl_int wait();
  void add_callback(cl_int trigger, Callback callback, void* user_data);
  /// False if the status was set before.
  bool set_user_status(cl_int status);

protected:
  Event(Context& context, Queue* queue, Device& device, cl_command_type type);

  /// To CL_SUBMITTED or CL_RUNNING.
  void progress(cl_int status);
  /// Sets the final status and moves the commands that can now go on to `ready`.
  void settle(cl_int status, ReadyList& ready);
  /// Lets the commands that wait for this one on the same device start early.
  void publish(Ticket ticket, ReadyList& ready);

  /// Room for the short lists of a usual command, so that it takes one allocation. Once the command
  /// is in the graph, only the holder of the graph's mutex allocates from it.
  std::pmr::memory_resource* arena() { return &arena_; }
  Device& device() const { return *device_; }

  Times times_;

private:
  friend class Command;
  friend class Queue;

  struct Edge {
    Command* dependant;
    bool blocks; ///< The dependant can't start yet
  };
  struct Registration {
    cl_int trigger;
    Callback callback;
    void* user_data;
  };

  bool is_gate() const { return type_ == CL_COMMAND_USER || type_ == CL_COMMAND_NATIVE_KERNEL; }
  void post_due_callbacks();

  Context& context_;
  Ref<Context> context_owner_; ///< Only if there is no queue to keep the context alive
  Ref<Queue> queue_;
  Device* device_ = nullptr;
  cl_command_type type_ = CL_COMMAND_USER;
  bool profiled_ = false;
  Status status_{CL_SUBMITTED};
  std::atomic<bool> has_callbacks_ = false;
  std::atomic<bool> user_status_set_ = false;
  std::unique_ptr<RaceWatch> race_watch_;

  alignas(16) std::array<std::byte, 320> room_;
  std::pmr::monotonic_buffer_resource arena_{room_.data(), room_.size()};

  // Guarded by the graph's mutex.
  std::pmr::vector<Edge> edges_{&arena_};
  std::optional<Ticket> ticket_;
  std::vector<Registration> registrations_;
};

} // namespace weft
