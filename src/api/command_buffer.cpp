// Creating, enqueuing and asking about command buffers.
#include "api/command_buffer.hpp"

#include "api/info.hpp"

namespace weft {
namespace {

/// The last command of an enqueued buffer, whose event stands for them all.
class BufferEnd final : public Command {
public:
  explicit BufferEnd(Queue& queue) : Command(queue, khr::command_type) {}

  void start_with(Command& first) { first_ = &first; }

private:
  void conclude(cl_int /*status*/) noexcept override {
    if (const Ref<Command> first = std::move(first_); first && profiled()) {
      times_.submitted = first->times().submitted;
      times_.started = first->times().started;
    }
  }

  Ref<Command> first_;
};

Queue& checked_substitute(const CommandBuffer& buffer, cl_uint count,
                          const cl_command_queue* queues) {
  require((count == 0) == (queues == nullptr), CL_INVALID_VALUE, "num_queues and queues disagree");
  require(count <= 1, CL_INVALID_VALUE, "num_queues is {}, but the buffer has one queue", count);
  Queue& queue = queues ? checked(queues[0]) : *buffer.queue;
  require_same_context(queue.context(), buffer.context(), "the queue");
  require(&queue.device() == &buffer.queue->device(), CL_INVALID_DEVICE,
          "the queue has another device than the buffer was recorded for");
  return queue;
}

std::vector<Ref<Command>> make_commands(const CommandBuffer& buffer, Queue& queue) {
  const std::lock_guard lock(buffer.mutex);
  require(buffer.state() == khr::state_executable, CL_INVALID_OPERATION, "the command buffer {}",
          buffer.is_finalized ? "has a kernel with an argument that is not set"
                              : "has not been finalized");
  Ref<BufferEnd> end = make<BufferEnd>(queue);
  std::vector<Ref<Command>> commands;
  commands.reserve(buffer.commands.size() + 1);
  for (const CommandBuffer::Maker& maker : buffer.commands)
    if (maker)
      commands.push_back(maker(queue));
  if (!commands.empty())
    end->start_with(*commands.front());
  commands.emplace_back(std::move(end));
  return commands;
}

} // namespace

cl_uint CommandBuffer::state() const {
  if (!is_finalized)
    return khr::state_recording;
  const auto is_complete = [](const Ref<Dispatch>& dispatch) {
    return std::ranges::all_of(dispatch->state.kernel->arguments(), &Kernel::Argument::is_set);
  };
  return std::ranges::all_of(dispatches, is_complete) ? khr::state_executable
                                                      : khr::state_finalized;
}

cl_bitfield checked_bits(cl_properties name, cl_properties value, cl_bitfield known) {
  require((value & ~known) == 0, CL_INVALID_VALUE,
          "the value {:#x} of property {:#x} has unknown bits", value, name);
  return value;
}

khr::BufferHandle khr::clCreateCommandBufferKHR(cl_uint num_queues, const cl_command_queue* queues,
                                                const cl_properties* properties,
                                                cl_int* errcode_ret) {
  return entry(num_queues > 0 && queues ? queues[0] : nullptr, errcode_ret, [&] {
    require(num_queues == 1, CL_INVALID_VALUE, "num_queues is {}, not 1", num_queues);
    require_pointer(static_cast<const void*>(queues), "queues");
    Ref<CommandBuffer> buffer = make<CommandBuffer>(checked(queues[0]));
    buffer->properties =
        read_properties(properties, CL_INVALID_VALUE, [&](cl_properties name, cl_properties value) {
          if (name == buffer_flags)
            buffer->flags = checked_bits(name, value, flag_simultaneous_use | flag_mutable);
          else if (name == buffer_asserts)
            buffer->asserts = checked_bits(name, value, assert_no_additional_groups);
          else
            weft::fail(CL_INVALID_VALUE, "{:#x} is not a property of command buffers", name);
        });
    return buffer;
  });
}

cl_int khr::clFinalizeCommandBufferKHR(BufferHandle command_buffer) {
  return entry(subject_of(command_buffer), [&] {
    CommandBuffer& buffer = checked(command_buffer);
    const std::lock_guard lock(buffer.mutex);
    require(!std::exchange(buffer.is_finalized, true), CL_INVALID_OPERATION,
            "the command buffer has been finalized before");
  });
}

cl_int khr::clRetainCommandBufferKHR(BufferHandle command_buffer) {
  return entry(subject_of(command_buffer),
               [&] { retain_for_application(checked(command_buffer)); });
}

cl_int khr::clReleaseCommandBufferKHR(BufferHandle command_buffer) {
  return entry(subject_of(command_buffer),
               [&] { release_for_application(checked(command_buffer)); });
}

cl_int khr::clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue* queues,
                                      BufferHandle command_buffer, cl_uint wait_count,
                                      const cl_event* wait_list, cl_event* event) {
  return entry(subject_of(command_buffer), [&] {
    const CommandBuffer& buffer = checked(command_buffer);
    const Enqueue call(&checked_substitute(buffer, num_queues, queues), wait_count, wait_list,
                       event);
    call.submit_in_order(make_commands(buffer, call.queue));
  });
}

cl_int khr::clGetCommandBufferInfoKHR(BufferHandle command_buffer, cl_uint param_name, size_t size,
                                      void* value, size_t* size_ret) {
  return entry(subject_of(command_buffer), [&] {
    const CommandBuffer& buffer = checked(command_buffer);
    const InfoWriter info(size, value, size_ret);
    const std::lock_guard lock(buffer.mutex);
    switch (param_name) {
    case buffer_queues:
      return info.put<cl_command_queue>(buffer.queue.get());
    case buffer_num_queues:
      return info.put<cl_uint>(1);
    case buffer_reference_count:
      return info.put<cl_uint>(buffer.references());
    case buffer_state:
      return info.put<cl_uint>(buffer.state());
    case buffer_properties:
      return info.list(buffer.properties);
    case buffer_context:
      return info.put<cl_context>(&buffer.context());
    default:
      unknown_query(param_name);
    }
  });
}

} // namespace weft
