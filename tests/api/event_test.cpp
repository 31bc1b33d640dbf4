#include "helpers.hpp"

#include <atomic>
#include <future>

namespace weft::test {
namespace {

class Events : public Fixture {
protected:
  Event user_event() const { return Event(clCreateUserEvent(context, Checked())); }

  Event fill(cl_command_queue on, int value, const std::vector<cl_event>& after = {}) const {
    return enqueue_after(after, clEnqueueFillBuffer, on, word, &value, 4, 0, 4);
  }

  Buffer<int> word = filled<int>(1);
};

TEST_F(Events, AFailureSpreadsToDependantsButNotToLaterWork) {
  const Event gate = user_event();
  const Event first = fill(queue, 1, {gate});
  const Event second = fill(queue, 2);
  check(clSetUserEventStatus(gate, -7));
  EXPECT_EQ(wait_for(second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(status_of(first), 0);
  EXPECT_EQ(wait_for(fill(queue, 3, {gate})), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(read(word)[0], 0);
  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
}

TEST_F(Events, OutOfOrderWorkPassesABlockedCommandButNotABarrier) {
  const Queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Event gate = user_event();
  const Event blocked = fill(loose, 1, {gate});
  check(wait_for(fill(loose, 2)));
  check(clEnqueueBarrier(loose));
  const Event last = fill(loose, 3);
  EXPECT_EQ(read(word)[0], 2);
  EXPECT_EQ(status_of(last), CL_QUEUED);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(loose));
  EXPECT_EQ(read(word)[0], 3);
}

TEST_F(Events, AVeryLongBlockedChainNeitherBlocksNorOverflowsTheStack) {
  const Event gate = user_event();
  fill(queue, 1, {gate});
  for (int count = 0; count < 50'000; ++count)
    check(clEnqueueBarrier(queue));
  fill(queue, 2);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read(word)[0], 2);
}

TEST_F(Events, ACallbackMayBlockOnTheSameQueue) {
  std::packaged_task<int()> task([this] { return read(word)[0]; });
  std::future<int> seen = task.get_future();
  const Event gate = user_event();
  const auto call = [](cl_event, cl_int, void* pointer) {
    auto own = std::move(*static_cast<decltype(task)*>(pointer));
    own();
  };
  check(clSetEventCallback(fill(queue, 1, {gate}), CL_COMPLETE, call, &task));
  fill(queue, 2);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(seen.get(), 2);
}

TEST_F(Events, EachCallbackRunsOnceWithItsStatus) {
  static std::atomic<int> seen = 0;
  const Event gate = user_event();
  const Event done = fill(queue, 1, {gate});
  for (const cl_int status : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED})
    check(clSetEventCallback(
        done, status, [](cl_event, cl_int now, void*) { seen += 1 << 4 * now; }, nullptr));
  EXPECT_EQ(seen, 0);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_TRUE(eventually([] { return seen == 0x111; }));
}

TEST_F(Events, ProfiledTimesAreInOrder) {
  const Event timed = fill(make_queue(CL_QUEUE_PROFILING_ENABLE), 1);
  check(wait_for(timed));
  cl_ulong previous = 1;
  for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; ++name)
    EXPECT_LE(std::exchange(previous, info<cl_ulong>(clGetEventProfilingInfo, timed, name)),
              info<cl_ulong>(clGetEventProfilingInfo, timed, name));
  EXPECT_EQ(clGetEventProfilingInfo(fill(queue, 1), CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST_F(Events, BadWaitListsGetTheirCodes) {
  const Session other;
  const Event foreign(clCreateUserEvent(other.context, Checked()));
  const cl_event wrong_kind = reinterpret_cast<cl_event>(word.get()), wrong_context = foreign;
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &wrong_kind, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &wrong_context, nullptr), CL_INVALID_CONTEXT);
}

TEST_F(Events, ThreadsShareAQueue) {
  const Program program = build("kernel void k(global int* count) { ++*count; }");
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] {
      const Kernel increment(clCreateKernel(program, "k", Checked()));
      set_arguments(increment, word);
      for (int count = 0; count < 3000; ++count) {
        check(clEnqueueTask(queue, increment, 0, nullptr, nullptr));
        if (count % 500 == 0)
          check(clFinish(queue));
      }
    });
  threads.clear();
  EXPECT_EQ(read(word)[0], 12000);
}

TEST_F(Events, TheBacklogOfAQueueIsBounded) {
  const auto data = filled<int>(1 << 16);
  const Kernel increment = kernel("kernel void k(global int* p) { ++p[get_global_id(0)]; }");
  set_arguments(increment, data);
  constexpr int launches = 20'000;
  cl_uint most = 0;
  for (int count = 0; count < launches; ++count) {
    check(clEnqueueNDRangeKernel(queue, increment, 1, nullptr, &data.count, nullptr, 0, nullptr,
                                 nullptr));
    // Each command holds a reference to its queue.
    most = std::max(most, info<cl_uint>(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT));
  }
  EXPECT_LT(most, 5000U);
  EXPECT_EQ(read(data), std::vector(data.count, launches));
}

TEST_F(Events, ANativeKernelGetsItsBufferAndACopyOfItsArguments) {
  if (!(info<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_EXECUTION_CAPABILITIES) &
        CL_EXEC_NATIVE_KERNEL))
    GTEST_SKIP();
  struct Arguments {
    int* target;
    int value;
  } arguments{nullptr, 5};
  const auto store = [](void* block) {
    const auto [target, value] = *static_cast<Arguments*>(block);
    *target = value;
  };
  const cl_mem handle = word;
  const void* place = static_cast<const void*>(&arguments.target);
  const Event gate = user_event();
  enqueue_after({gate}, clEnqueueNativeKernel, queue, store, &arguments, sizeof arguments, 1,
                &handle, &place);
  arguments.value = 6;
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read(word)[0], 5);
}

} // namespace
} // namespace weft::test
