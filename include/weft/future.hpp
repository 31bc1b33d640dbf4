#pragma once

#include <weft/detail/handle.hpp>

namespace weft {

/// A command that a device has accepted.
class Event {
public:
  /// One that is already done.
  Event() = default;
  /// Takes over the reference.
  explicit Event(cl_event raw) : handle_(detail::own(raw, clReleaseEvent)) {}

  /// Both throw if the command failed.
  bool is_ready() const {
    if (!handle_)
      return true;
    if (const auto queue =
            detail::info<cl_command_queue>(clGetEventInfo, raw(), CL_EVENT_COMMAND_QUEUE))
      check(clFlush(queue), "clFlush");
    const auto status =
        detail::info<cl_int>(clGetEventInfo, raw(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0)
      throw Error(status, "a command failed on the device");
    return status == CL_COMPLETE;
  }

  void wait() const {
    if (const cl_event event = raw())
      check(clWaitForEvents(1, &event), "clWaitForEvents");
  }

  cl_event raw() const { return handle_.get(); }

private:
  detail::Handle<cl_event> handle_;
};

/// An event with a result. Since the device writes into it, the last copy waits as it is destroyed.
template <class T>
class Future : public Event {
public:
  Future(const Event& event, std::unique_ptr<T> result)
      : Event(event), result_(result.release(), [event](T* unused) {
          if (const cl_event raw = event.raw())
            clWaitForEvents(1, &raw);
          delete unused;
        }) {}

  /// Waits, and moves the result out.
  T get() {
    wait();
    return std::move(*result_);
  }

private:
  std::shared_ptr<T> result_;
};

} // namespace weft
