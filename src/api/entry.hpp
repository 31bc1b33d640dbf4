// The wrapper round every entry point, and the checks of handles.
#pragma once

#include "api/misuse.hpp"
#include "runtime/code/kernel.hpp"
#include "runtime/core/require.hpp"
#include "runtime/graph/queue.hpp"
#include "support/trace.hpp"

/// For the few entry points that a loader finds by name.
#define WEFT_EXPORT __attribute__((visibility("default")))

namespace weft {

/// One call of the API. It is made from the handle whose context should hear about a failure.
struct Call {
  Call(const Handle* subject, const char* name = __builtin_FUNCTION())
      : subject(subject), name(name) {}

  const Handle* subject;
  const char* name;
};

/// Reports the exception that is being handled, and returns its code.
cl_int report_failure(const Call& call) noexcept;

template <class Body>
cl_int entry(const Call& call, Body body) noexcept {
  const TracedCall traced(call.name);
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return report_failure(call);
  }
}

/// For an entry point that returns a pointer, or the handle of the Ref that `body` makes.
template <class Body>
auto entry(const Call& call, cl_int* errcode_ret, Body body) noexcept {
  decltype(body()) result{};
  const cl_int code = entry(call, [&] { result = body(); });
  if (errcode_ret)
    *errcode_ret = code;
  if constexpr (std::is_pointer_v<decltype(result)>)
    return result;
  else
    return result ? hand_out(result.leak(), call.name)->handle() : nullptr;
}

template <class T>
bool is_a(const Handle* handle) {
  return handle && handle->dispatch == &dispatch_table && handle->tag == T::expected_tag;
}

template <class T, class Base>
T& checked(Base* handle, cl_int code, const char* argument, const char* kind) {
  if (!is_a<T>(handle)) [[unlikely]]
    reject_handle(handle, code, argument, kind);
  return *static_cast<T*>(handle);
}

inline DeviceHandle& checked(cl_device_id handle, const char* argument = "device") {
  return checked<DeviceHandle>(handle, CL_INVALID_DEVICE, argument, "device");
}
inline Context& checked(cl_context handle) {
  return checked<Context>(handle, CL_INVALID_CONTEXT, "context", "context");
}
inline Queue& checked(cl_command_queue handle) {
  return checked<Queue>(handle, CL_INVALID_COMMAND_QUEUE, "command_queue", "queue");
}
inline Memory& checked(cl_mem handle, const char* argument = "memobj") {
  return checked<Memory>(handle, CL_INVALID_MEM_OBJECT, argument, "memory object");
}
inline Sampler& checked(cl_sampler handle, const char* argument = "sampler") {
  return checked<Sampler>(handle, CL_INVALID_SAMPLER, argument, "sampler");
}
inline Program& checked(cl_program handle, const char* argument = "program") {
  return checked<Program>(handle, CL_INVALID_PROGRAM, argument, "program");
}
inline Kernel& checked(cl_kernel handle) {
  return checked<Kernel>(handle, CL_INVALID_KERNEL, "kernel", "kernel");
}
inline Event& checked(cl_event handle, const char* argument = "event") {
  return checked<Event>(handle, CL_INVALID_EVENT, argument, "event");
}

/// A null platform stands for Weft.
Platform& checked(cl_platform_id handle);

inline void require_pointer(const void* pointer, const char* argument) {
  require(pointer != nullptr, CL_INVALID_VALUE, "{} is null", argument);
}

template <class Function>
void require_callback(Function* function) {
  require(function != nullptr, CL_INVALID_VALUE, "pfn_notify is null");
}

template <class Function>
void check_optional_callback(Function* function, const void* user_data) {
  require(function || !user_data, CL_INVALID_VALUE, "user_data is given without pfn_notify");
}

inline void require_same_context(const Context& a, const Context& b, const char* argument) {
  require(&a == &b, CL_INVALID_CONTEXT, "{} belongs to another context", argument);
}

/// Without repeats. Checks the handles, but not `count` against `handles`.
std::vector<Ref<DeviceHandle>> checked_devices(cl_uint count, const cl_device_id* handles);

/// Calls `visit(name, value)` for each pair of a list that ends with zero, and returns a copy of
/// it.
template <class T, class Visit>
std::vector<T> read_properties(const T* list, cl_int repeat_code, Visit visit) {
  if (!list)
    return {};
  size_t end = 0;
  for (; list[end] != 0; end += 2) {
    for (size_t earlier = 0; earlier < end; earlier += 2)
      require(list[earlier] != list[end], repeat_code, "properties has {:#x} twice", list[end]);
    visit(list[end], list[end + 1]);
  }
  return {list, list + end + 1};
}

} // namespace weft
