#include "api/command_buffer_api.hpp"
#include "chain_fixture.hpp"

namespace weft::test {
namespace {

#define KHR(name)                                                                                  \
  reinterpret_cast<decltype(&khr::name)>(                                                          \
      clGetExtensionFunctionAddressForPlatform(platform(), #name))

class CommandBuffers : public ChainFixture {
protected:
  CommandBuffers() {
    const cl_command_queue raw = queue;
    const std::array<cl_properties, 3> properties{khr::buffer_flags, khr::flag_mutable, 0};
    commands = KHR(clCreateCommandBufferKHR)(1, &raw, properties.data(), Checked());
  }
  ~CommandBuffers() override { KHR(clReleaseCommandBufferKHR)(commands); }

  khr::CommandHandle record(size_t size) const {
    khr::CommandHandle handle = nullptr;
    check(KHR(clCommandNDRangeKernelKHR)(commands, nullptr, nullptr, step, 1, nullptr, &size,
                                         nullptr, 0, nullptr, nullptr, &handle));
    return handle;
  }

  cl_int enqueue(cl_command_queue on = nullptr, cl_event after = nullptr,
                 cl_event* event = nullptr) const {
    return KHR(clEnqueueCommandBufferKHR)(on ? 1 : 0, on ? &on : nullptr, commands, after ? 1 : 0,
                                          after ? &after : nullptr, event);
  }

  cl_int update(const std::vector<khr::DispatchConfig>& configs) const {
    const std::vector<cl_uint> types(configs.size(), khr::update_dispatch);
    auto pointers =
        table<const void*>(configs.size(), [&](size_t index) { return &configs[index]; });
    return KHR(clUpdateMutableCommandsKHR)(commands, configs.size(), types.data(), pointers.data());
  }

  void finalize() const { check(KHR(clFinalizeCommandBufferKHR)(commands)); }
  cl_uint state() const {
    return info<cl_uint>(KHR(clGetCommandBufferInfoKHR), commands, khr::buffer_state);
  }

  khr::BufferHandle commands;
  const Kernel step = kernel(
      "kernel void k(global int* p, int k) { size_t i = get_global_id(0); p[i] = 10 * p[i] + k; }");
  const Buffer<int> data = filled<int>(4), other = filled<int>(4);
};

TEST_F(CommandBuffers, ReplayLaunchesCopiesAndFillsInOrder) {
  const int seven = 7;
  khr::SyncPoint filled_at = 0;
  check(KHR(clCommandFillBufferKHR)(commands, nullptr, nullptr, data, &seven, 4, 0, 4, 0, nullptr,
                                    &filled_at, nullptr));
  for (const int k : {1, 2}) {
    set_arguments(step, data, k);
    record(2);
  }
  check(KHR(clCommandCopyBufferKHR)(commands, nullptr, nullptr, data, other, 0, 8, 8, 1, &filled_at,
                                    nullptr, nullptr));
  set_arguments(step, other, 9);
  finalize();
  EXPECT_EQ(read(data), std::vector(4, 0));
  check(enqueue());
  check(enqueue());
  EXPECT_EQ(read(other), (std::vector{0, 0, 712, 1212}));
  EXPECT_EQ(take_story().find("2 launches of k") != std::string::npos, fusion_setting() != "0");
}

TEST_F(CommandBuffers, HaveOneEventOnAnyQueue) {
  set_arguments(step, data, 3);
  record(4);
  record(4);
  finalize();
  const Queue unordered =
      make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
  const Event gate(clCreateUserEvent(context, Checked()));
  cl_event raw = nullptr;
  check(enqueue(unordered, gate, &raw));
  const Event event(raw);
  EXPECT_EQ(status_of(event), CL_QUEUED);
  EXPECT_EQ(info<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), 0x12A8U);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clWaitForEvents(1, &raw));
  EXPECT_EQ(read(data), std::vector(4, 33));
  EXPECT_LT(info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START),
            info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END));
}

TEST_F(CommandBuffers, AnUpdateChangesOnlyLaterInstancesAndIsAllOrNone) {
  set_argument(step, 0, data);
  const khr::CommandHandle launch = record(4);
  finalize();
  EXPECT_EQ(state(), khr::state_finalized);
  EXPECT_EQ(enqueue(), CL_INVALID_OPERATION);

  int k = 1;
  const size_t two = 2;
  const khr::DispatchValue argument{1, sizeof k, &k};
  const khr::DispatchConfig set_k{.command = launch, .num_args = 1, .arg_list = &argument};
  check(update({set_k}));
  EXPECT_EQ(state(), khr::state_executable);
  const Event gate(clCreateUserEvent(context, Checked()));
  check(enqueue(nullptr, gate));
  k = 2;
  check(update({set_k, {.command = launch, .global_work_size = &two}}));
  k = 3;
  EXPECT_EQ(update({set_k, {.command = launch, .work_dim = 2}}), CL_INVALID_OPERATION);
  check(enqueue());
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read(data), (std::vector{12, 12, 1, 1}));
}

TEST_F(CommandBuffers, NameWhatIsWrong) {
  const auto barrier = [&](khr::BufferHandle into, khr::SyncPoint after) {
    return KHR(clCommandBarrierWithWaitListKHR)(into, nullptr, nullptr, 1, &after, nullptr,
                                                nullptr);
  };
  EXPECT_EQ(barrier(nullptr, 1), -1138);
  EXPECT_EQ(barrier(commands, 1), -1139);
  EXPECT_SAYS(take_messages(), "clCommandBarrierWithWaitListKHR: 1 is not a sync point");
  EXPECT_EQ(enqueue(), CL_INVALID_OPERATION);
  EXPECT_SAYS(take_messages(), "has not been finalized");
  finalize();
  EXPECT_EQ(barrier(commands, 1), CL_INVALID_OPERATION);
  EXPECT_EQ(update({{.command = nullptr}}), -1141);
}

} // namespace
} // namespace weft::test
