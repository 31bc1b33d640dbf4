#include "card.hpp"

namespace weft::test {
namespace {

bool has_failed(cl_event event) {
  clWaitForEvents(1, &event);
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) < 0;
}

TEST(Failures, AFaultLosesTheCardButNotTheCpu) {
  IN_NEW_PROCESS({
    const Session card(gpu());
    const Kernel bad = card.kernel("kernel void fault_far_away(global int* p) { p[1L << 44] = 1; }",
                                   "", "fault_far_away");
    const auto data = card.filled<int>(1 << 20);
    set_arguments(bad, data);
    const size_t one = 1;
    std::vector<int> host(data.count);
    cl_event launch = nullptr, dependant = nullptr;
    check(clEnqueueNDRangeKernel(card.queue, bad, 1, nullptr, &one, nullptr, 0, nullptr, &launch));
    const cl_int accepted = clEnqueueReadBuffer(card.queue, data, CL_FALSE, 0, 4 * host.size(),
                                                host.data(), 1, &launch, &dependant);
    EXPECT_TRUE(has_failed(Event(launch)));
    EXPECT_TRUE(accepted != CL_SUCCESS || has_failed(Event(dependant)));

    // The context's callback may come later than the event's status.
    std::string messages;
    while (messages.find("kernel 'fault_far_away' faulted") == messages.npos)
      messages += take_messages();
    EXPECT_ANY_THROW({
      const Session later(gpu());
      later.run(later.kernel("kernel void k(global int* p) { *p = 1; }"), {1}, {},
                later.filled<int>(1));
    });

    const Session cpu(first_device(CL_DEVICE_TYPE_CPU));
    const auto answer = cpu.filled<int>(1);
    cpu.run(cpu.kernel("kernel void k(global int* p) { *p = 42; }"), {1}, {}, answer);
    EXPECT_EQ(cpu.read(answer)[0], 42);
  });
}

using Shortage = AnyCard;

TEST_F(Shortage, LeavesOtherBuffersWhole) {
  const size_t size = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 4 * 3;
  const auto touch = [&](cl_mem memory, int value) {
    return clEnqueueFillBuffer(queue, memory, &value, sizeof value, size - 1024, 1024, 0, nullptr,
                               nullptr);
  };
  std::vector<Memory> held;
  for (int value = 0; value < 2; ++value)
    check(
        touch(held.emplace_back(clCreateBuffer(context, 0, size, nullptr, Checked())), 10 + value));

  const Memory excess(clCreateBuffer(context, 0, size, nullptr, Checked()));
  EXPECT_EQ(touch(excess, 0), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  for (int index = 0; index < 2; ++index) {
    int value = 0;
    check(
        clEnqueueReadBuffer(queue, held[index], CL_TRUE, size - 4, 4, &value, 0, nullptr, nullptr));
    EXPECT_EQ(value, 10 + index);
  }
  held.pop_back();
  check(clFinish(queue));
  EXPECT_EQ(touch(excess, 0), CL_SUCCESS);
  check(clFinish(queue));
}

} // namespace
} // namespace weft::test
