// Command queues.
#include "api/capabilities.hpp"
#include "api/entry.hpp"
#include "api/info.hpp"
#include "runtime/chains/planner.hpp"

using namespace weft;

namespace {

void check_flags(cl_command_queue_properties flags) {
  if (flags & ~(host_queue_flags | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT))
    throw Error::unknown(CL_INVALID_VALUE,
                         fmt::format("the queue properties {:#x} have unknown bits", flags));
  require(!(flags & CL_QUEUE_ON_DEVICE) || flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
          CL_INVALID_VALUE, "CL_QUEUE_ON_DEVICE needs out-of-order execution");
  require(!(flags & CL_QUEUE_ON_DEVICE_DEFAULT) || flags & CL_QUEUE_ON_DEVICE, CL_INVALID_VALUE,
          "CL_QUEUE_ON_DEVICE_DEFAULT needs CL_QUEUE_ON_DEVICE");
  require(!(flags & CL_QUEUE_ON_DEVICE), CL_INVALID_QUEUE_PROPERTIES,
          "the device has no on-device queues");
}

Ref<Queue> create_queue(cl_context context_handle, cl_device_id device_handle,
                        cl_command_queue_properties flags, const cl_queue_properties* list) {
  Context& context = checked(context_handle);
  DeviceHandle& device = checked(device_handle);
  require(context.contains(device), CL_INVALID_DEVICE, "device is not in the context");
  bool sized = false;
  auto properties = read_properties(list, CL_INVALID_VALUE, [&](uint64_t name, uint64_t value) {
    if (name == CL_QUEUE_PROPERTIES)
      flags = value;
    else if (name != CL_QUEUE_SIZE)
      throw Error::unknown(CL_INVALID_VALUE,
                           fmt::format("{:#x} is not a property of queues", name));
    sized |= name == CL_QUEUE_SIZE;
  });
  check_flags(flags);
  require(!sized, CL_INVALID_VALUE, "CL_QUEUE_SIZE is only for on-device queues");
  Ref<Queue> queue = make<Queue>(context, device, flags, std::move(properties));
  queue->planner = chains::make_planner(*queue);
  return queue;
}

} // namespace

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* errcode_ret) {
  return entry(context, errcode_ret,
               [&] { return create_queue(context, device, properties, nullptr); });
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] { return create_queue(context, device, 0, properties); });
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  return entry(queue, [&] { retain_for_application(checked(queue)); });
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  return entry(queue, [&] {
    checked(queue).flush();
    release_for_application(checked(queue));
  });
}

cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info param_name, size_t size,
                             void* value, size_t* size_ret) {
  return entry(handle, [&] {
    const Queue& queue = checked(handle);
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_QUEUE_CONTEXT:
      return info.put<cl_context>(&queue.context());
    case CL_QUEUE_DEVICE:
      return info.put<cl_device_id>(&queue.device());
    case CL_QUEUE_REFERENCE_COUNT:
      return info.put<cl_uint>(queue.references());
    case CL_QUEUE_PROPERTIES:
      return info.put<cl_command_queue_properties>(queue.flags());
    case CL_QUEUE_PROPERTIES_ARRAY:
      return info.list(queue.properties());
    case CL_QUEUE_DEVICE_DEFAULT:
      return info.put<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE:
      fail(CL_INVALID_COMMAND_QUEUE, "CL_QUEUE_SIZE is only for on-device queues");
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clSetCommandQueueProperty(cl_command_queue handle, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties* old_properties) {
  return entry(handle, [&] {
    Queue& queue = checked(handle);
    check_flags(properties);
    if (old_properties)
      *old_properties = queue.flags();
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
      queue.finish();
    queue.set_flags(enable ? queue.flags() | properties : queue.flags() & ~properties);
  });
}

cl_int clFlush(cl_command_queue queue) {
  return entry(queue, [&] { checked(queue).flush(); });
}

cl_int clFinish(cl_command_queue handle) {
  return entry(handle, [&] {
    Queue& queue = checked(handle);
    queue.finish();
    queue.throw_fault();
  });
}
