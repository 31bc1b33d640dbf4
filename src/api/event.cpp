// Events, markers, barriers and profiling.
#include "api/enqueue.hpp"
#include "api/info.hpp"

using namespace weft;

namespace {

void check_event_list(cl_uint count, const cl_event* events) {
  require(events && count > 0, CL_INVALID_VALUE, "event_list is empty");
  for (const cl_event handle : std::span(events, count)) {
    const char* const argument = "an entry of event_list";
    require_same_context(checked(handle, argument).context(), checked(events[0]).context(),
                         argument);
  }
}

void enqueue_marker(cl_command_type type, cl_command_queue queue, cl_uint wait_count,
                    const cl_event* wait_list, cl_event* event) {
  const Enqueue call(queue, wait_count, wait_list, event);
  call.submit(make<Command>(call.queue, type));
}

} // namespace

cl_event clCreateUserEvent(cl_context context, cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] { return make<Event>(checked(context)); });
}

cl_int clSetUserEventStatus(cl_event handle, cl_int execution_status) {
  return entry(handle, [&] {
    Event& event = checked(handle);
    require(event.type() == CL_COMMAND_USER, CL_INVALID_EVENT, "event is not a user event");
    require(execution_status <= CL_COMPLETE, CL_INVALID_VALUE,
            "execution_status is {}, not CL_COMPLETE or negative", execution_status);
    require(event.set_user_status(execution_status), CL_INVALID_OPERATION,
            "the event's status has been set before");
  });
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event* event_list) {
  return entry(num_events > 0 && event_list ? event_list[0] : nullptr, [&] {
    check_event_list(num_events, event_list);
    cl_int worst = CL_COMPLETE;
    for (const cl_event handle : std::span(event_list, num_events))
      worst = std::min(worst, Ref(&checked(handle))->wait()); // A callback may release it.
    require(worst == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "an event of event_list failed with status {}", worst);
  });
}

cl_int clGetEventInfo(cl_event handle, cl_event_info param_name, size_t size, void* value,
                      size_t* size_ret) {
  return entry(handle, [&] {
    const Event& event = checked(handle);
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_EVENT_COMMAND_QUEUE:
      return info.put<cl_command_queue>(event.queue());
    case CL_EVENT_CONTEXT:
      return info.put<cl_context>(&event.context());
    case CL_EVENT_COMMAND_TYPE:
      return info.put<cl_command_type>(event.type());
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      // Many programs poll without a flush.
      if (event.status() == CL_QUEUED)
        event.queue()->flush();
      return info.put<cl_int>(event.reveal_status());
    case CL_EVENT_REFERENCE_COUNT:
      return info.put<cl_uint>(event.references());
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int type, Event::Callback pfn_notify,
                          void* user_data) {
  return entry(handle, [&] {
    Event& event = checked(handle);
    require_callback(pfn_notify);
    require(type == CL_SUBMITTED || type == CL_RUNNING || type == CL_COMPLETE, CL_INVALID_VALUE,
            "command_exec_callback_type is {}, not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE", type);
    event.add_callback(type, pfn_notify, user_data);
  });
}

cl_int clRetainEvent(cl_event event) {
  return entry(event, [&] { retain_for_application(checked(event)); });
}

cl_int clReleaseEvent(cl_event event) {
  return entry(event, [&] { release_for_application(checked(event)); });
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info param_name, size_t size,
                               void* value, size_t* size_ret) {
  return entry(handle, [&] {
    const Event& event = checked(handle);
    require(event.profiled(), CL_PROFILING_INFO_NOT_AVAILABLE,
            "the event does not belong to a queue with CL_QUEUE_PROFILING_ENABLE");
    require(event.reveal_status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
            "the command is not complete");
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_PROFILING_COMMAND_QUEUED:
      return info.put<cl_ulong>(event.times().queued);
    case CL_PROFILING_COMMAND_SUBMIT:
      return info.put<cl_ulong>(event.times().submitted);
    case CL_PROFILING_COMMAND_START:
      return info.put<cl_ulong>(event.times().started);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
      return info.put<cl_ulong>(event.times().ended);
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                   const cl_event* wait_list, cl_event* event) {
  return entry(queue,
               [&] { enqueue_marker(CL_COMMAND_MARKER, queue, wait_count, wait_list, event); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                    const cl_event* wait_list, cl_event* event) {
  return entry(queue,
               [&] { enqueue_marker(CL_COMMAND_BARRIER, queue, wait_count, wait_list, event); });
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return entry(queue, [&] {
    checked(queue);
    require(event != nullptr, CL_INVALID_VALUE, "event is null");
    enqueue_marker(CL_COMMAND_MARKER, queue, 0, nullptr, event);
  });
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
  return entry(queue, [&] { enqueue_marker(CL_COMMAND_BARRIER, queue, 0, nullptr, nullptr); });
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint num_events,
                              const cl_event* event_list) {
  return entry(queue, [&] {
    checked(queue);
    check_event_list(num_events, event_list);
    enqueue_marker(CL_COMMAND_BARRIER, queue, num_events, event_list, nullptr);
  });
}
