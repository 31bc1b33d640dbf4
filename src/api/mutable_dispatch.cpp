// Changing and asking about a recorded launch.
#include "api/command_buffer.hpp"
#include "api/info.hpp"

namespace weft {
namespace {

Dispatch& checked(khr::CommandHandle handle) {
  return weft::checked<Dispatch>(handle, khr::invalid_mutable_command, "command",
                                 "mutable command");
}

std::span<const khr::DispatchValue> checked_list(const khr::DispatchValue* list, cl_uint count,
                                                 const char* name) {
  require((count == 0) == (list == nullptr), CL_INVALID_VALUE, "{} and its length disagree", name);
  return {list, count};
}

void check_fields(const Dispatch& dispatch, const khr::DispatchConfig& config) {
  const auto allow = [&](bool changes, cl_bitfield field, const char* what) {
    require(!changes || (dispatch.updatable & field) != 0, CL_INVALID_OPERATION,
            "the launch was not recorded with updatable {}", what);
  };
  allow(config.global_work_offset != nullptr, khr::field_global_offset, "offsets");
  allow(config.global_work_size != nullptr, khr::field_global_size, "global sizes");
  allow(config.local_work_size != nullptr, khr::field_local_size, "local sizes");
  allow(config.num_args != 0 || config.num_svm_args != 0, khr::field_arguments, "arguments");
  allow(config.num_exec_infos != 0, khr::field_exec_info, "execution information");
  require(config.work_dim == 0 || config.work_dim == dispatch.state.work_dim, CL_INVALID_OPERATION,
          "work_dim is {}, but the launch was recorded with {}", config.work_dim,
          dispatch.state.work_dim);
}

bool has_uniform_groups(const Dispatch::State& state) {
  for (cl_uint axis = 0; state.local && axis < state.work_dim; ++axis)
    if (const uint64_t local = (*state.local)[axis]; local != 0 && state.global[axis] % local != 0)
      return false;
  return true;
}

Dispatch::State updated(const Dispatch& dispatch, const khr::DispatchConfig& config) {
  check_fields(dispatch, config);
  Dispatch::State state = dispatch.state;
  state.kernel = make<Kernel>(*state.kernel);
  const cl_kernel kernel = state.kernel.get();
  for (const auto& [index, size, value] :
       checked_list(config.arg_list, config.num_args, "arg_list"))
    set_argument(kernel, index, size, value);
  for (const auto& [index, size, value] :
       checked_list(config.arg_svm_list, config.num_svm_args, "arg_svm_list"))
    set_pointer(kernel, index, value);
  for (const auto& [name, size, value] :
       checked_list(config.exec_info_list, config.num_exec_infos, "exec_info_list"))
    set_exec_info(kernel, name, size, value);

  state.resize(
      {state.work_dim, config.global_work_offset, config.global_work_size, config.local_work_size});
  require(has_uniform_groups(state) == has_uniform_groups(dispatch.state), CL_INVALID_OPERATION,
          "the new sizes change whether the work-groups are uniform");
  check_launch(*dispatch.buffer.queue, *state.kernel, state.sizes());
  return state;
}

/// All or none. Later ones build on earlier ones.
void update(CommandBuffer& buffer, std::span<const cl_uint> types, const void** configs) {
  std::vector<std::pair<Dispatch*, Dispatch::State>> replaced;
  replaced.reserve(types.size());
  try {
    for (size_t index = 0; index < types.size(); ++index) {
      require(types[index] == khr::update_dispatch, CL_INVALID_VALUE,
              "config_types[{}] is {}, which is no type of update", index, types[index]);
      require_pointer(configs[index], "an entry of configs");
      const auto& config = *static_cast<const khr::DispatchConfig*>(configs[index]);
      Dispatch& dispatch = checked(config.command);
      require(&dispatch.buffer == &buffer, khr::invalid_mutable_command,
              "the command belongs to another command buffer");
      replaced.emplace_back(&dispatch, std::exchange(dispatch.state, updated(dispatch, config)));
    }
  } catch (...) {
    for (; !replaced.empty(); replaced.pop_back())
      replaced.back().first->state = std::move(replaced.back().second);
    throw;
  }
}

} // namespace

void Dispatch::State::resize(const LaunchSizes& sizes) {
  if (sizes.offset)
    std::copy_n(sizes.offset, work_dim, offset.begin());
  if (sizes.global)
    std::copy_n(sizes.global, work_dim, global.begin());
  if (sizes.local)
    std::copy_n(sizes.local, work_dim, local.emplace().begin());
}

cl_int khr::clUpdateMutableCommandsKHR(BufferHandle command_buffer, cl_uint num_configs,
                                       const cl_uint* config_types, const void** configs) {
  return entry(subject_of(command_buffer), [&] {
    CommandBuffer& buffer = checked(command_buffer);
    const std::lock_guard lock(buffer.mutex);
    require(buffer.is_finalized, CL_INVALID_OPERATION, "the command buffer has not been finalized");
    require((buffer.flags & flag_mutable) != 0, CL_INVALID_OPERATION,
            "the command buffer was not created with CL_COMMAND_BUFFER_MUTABLE_KHR");
    require((num_configs == 0) == !config_types && !config_types == !configs, CL_INVALID_VALUE,
            "num_configs, config_types and configs disagree");
    update(buffer, {config_types, num_configs}, configs);
  });
}

cl_int khr::clGetMutableCommandInfoKHR(CommandHandle command, cl_uint param_name, size_t size,
                                       void* value, size_t* size_ret) {
  return entry(is_a<Dispatch>(command) ? subject_of(&checked(command).buffer) : nullptr, [&] {
    const Dispatch& dispatch = checked(command);
    const InfoWriter info(size, value, size_ret);
    const std::lock_guard lock(dispatch.buffer.mutex);
    const Dispatch::State& state = dispatch.state;
    const auto put_sizes = [&](const Size3& sizes) {
      info.bytes(sizes.data(), state.work_dim * sizeof(size_t));
    };
    switch (param_name) {
    case mutable_queue:
      return info.put<cl_command_queue>(dispatch.buffer.queue.get());
    case mutable_buffer:
      return info.put<BufferHandle>(&dispatch.buffer);
    case mutable_type:
      return info.put<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL);
    case mutable_properties:
      return info.list(dispatch.properties);
    case mutable_kernel:
      return info.put<cl_kernel>(dispatch.original.get());
    case mutable_dimensions:
      return info.put<cl_uint>(state.work_dim);
    case mutable_global_offset:
      return put_sizes(state.offset);
    case mutable_global_size:
      return put_sizes(state.global);
    case mutable_local_size:
      return put_sizes(state.local.value_or(Size3{}));
    default:
      unknown_query(param_name);
    }
  });
}

} // namespace weft
