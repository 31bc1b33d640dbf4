#include "card.hpp"

#include <dlfcn.h>

#include <array>
#include <cstring>
#include <random>

namespace weft::test {
namespace {

using Transfers = AnyCard;
using Data = std::vector<uint8_t>;
using Three = std::array<size_t, 3>;

Data random_data(size_t size, unsigned seed) {
  Data data(size);
  std::minstd_rand random(seed);
  const size_t period = std::min<size_t>(size, 100'003);
  std::generate_n(data.begin(), period, [&] { return random() >> 8; });
  for (size_t at = period; at < size; at += period)
    std::memcpy(&data[at], data.data(), std::min(period, size - at));
  return data;
}

// Each size takes another path: the driver's own copy, one pinned block, one thread, or several.
TEST_F(Transfers, KeepTheirOrderAtEverySize) {
  for (const size_t size : {1, 5000, 100'000, 262'145, 9'000'001}) {
    const Data data = random_data(size, size);
    const auto first = filled<uint8_t>(size), second = filled<uint8_t>(size);
    Data between(size);
    check(clEnqueueWriteBuffer(queue, first, CL_FALSE, 0, size, data.data(), 0, nullptr, nullptr));
    check(
        clEnqueueReadBuffer(queue, first, CL_FALSE, 0, size, between.data(), 0, nullptr, nullptr));
    check(clEnqueueWriteBuffer(queue, second, CL_FALSE, 0, size, between.data(), 0, nullptr,
                               nullptr));
    EXPECT_TRUE(read(second) == data) << size;
  }
}

TEST_F(Transfers, OutlastThePinnedBlocks) {
  const Data data = random_data(500, 1);
  const auto source = filled<uint8_t>(data.size());
  check(clEnqueueWriteBuffer(queue, source, CL_TRUE, 0, data.size(), data.data(), 0, nullptr,
                             nullptr));
  Data got(data.size());
  for (size_t at = 0; at < got.size(); ++at)
    check(clEnqueueReadBuffer(queue, source, CL_FALSE, at, 1, &got[at], 0, nullptr, nullptr));
  check(clFinish(queue));
  EXPECT_EQ(got, data);
}

TEST_F(Transfers, ReuseTheMemoryOfShortLivedBuffers) {
  const auto allocations =
      reinterpret_cast<size_t (*)()>(dlsym(RTLD_DEFAULT, "mock_cuda_allocations"));
  const size_t before = allocations ? allocations() : 0;
  for (size_t size = 1; size < 40'000; size += 37) {
    const Data data = random_data(size, size);
    const auto shortlived = buffer(data);
    auto* const mapped = static_cast<uint8_t*>(clEnqueueMapBuffer(
        queue, shortlived, CL_TRUE, CL_MAP_READ, 0, size, 0, nullptr, nullptr, Checked()));
    ASSERT_TRUE(std::equal(data.begin(), data.end(), mapped)) << size;
    check(clEnqueueUnmapMemObject(queue, shortlived, mapped, 0, nullptr, nullptr));
    check(clEnqueueMigrateMemObjects(queue, 1, std::array{shortlived.get()}.data(), 0, 0, nullptr,
                                     nullptr));
    check(clFinish(queue));
  }
  if (allocations)
    EXPECT_LT(allocations() - before, 200U);
}

TEST_F(Transfers, MoveRectangles) {
  for (const Three& region :
       {Three{3, 5, 2}, Three{48, 7, 3}, Three{1001, 300, 4}, Three{300'001, 2, 2}}) {
    const size_t row = region[0] + 16, slice = row * (region[1] + 1),
                 size = slice * (region[2] + 1);
    const Three zero{}, inside{16, 1, 1};
    const Data data = random_data(region[0] * region[1] * region[2], 3);
    const auto first = filled<uint8_t>(size), second = filled<uint8_t>(size, 7);
    check(clEnqueueWriteBufferRect(queue, first, CL_FALSE, zero.data(), zero.data(), region.data(),
                                   row, slice, 0, 0, data.data(), 0, nullptr, nullptr));
    check(clEnqueueCopyBufferRect(queue, first, second, zero.data(), inside.data(), region.data(),
                                  row, slice, row, slice, 0, nullptr, nullptr));
    Data got(data.size());
    check(clEnqueueReadBufferRect(queue, second, CL_TRUE, inside.data(), zero.data(), region.data(),
                                  row, slice, 0, 0, got.data(), 0, nullptr, nullptr));
    EXPECT_TRUE(got == data) << region[0];

    Data expected(size, 7);
    for (size_t line = 0; line < region[1] * region[2]; ++line)
      std::memcpy(&expected[16 + (line % region[1] + 1) * row + (line / region[1] + 1) * slice],
                  &data[line * region[0]], region[0]);
    EXPECT_TRUE(read(second) == expected) << region[0];
  }
}

TEST_F(Transfers, FillWithEveryPatternSize) {
  for (size_t size = 1; size <= 128; size *= 2) {
    const Data pattern = random_data(size, size);
    const auto target = filled<uint8_t>(100 * size);
    check(clEnqueueFillBuffer(queue, target, pattern.data(), size, size, 98 * size, 0, nullptr,
                              nullptr));
    const auto expected = [&](size_t at) {
      return at < size || at >= 99 * size ? 0 : pattern[at % size];
    };
    EXPECT_EQ(read(target), table<uint8_t>(target.count, expected));
  }
}

// A random graph of copies on an out-of-order queue, which the device spreads over its streams.
TEST_F(Transfers, FollowEventsAcrossStreams) {
  const Queue unordered =
      make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
  std::vector<Buffer<int>> buffers(24);
  std::vector<int> model(buffers.size());
  std::vector<Event> last_use(buffers.size());
  const auto fill = [&](size_t index, int value) {
    const cl_event before = last_use[index];
    cl_event done = nullptr;
    check(clEnqueueFillBuffer(unordered, buffers[index], &value, sizeof value, 0, 4096,
                              before != nullptr, before ? &before : nullptr, &done));
    last_use[index] = Event(done);
    model[index] = value;
  };
  for (size_t index = 0; index < buffers.size(); ++index) {
    buffers[index] = filled<int>(1024);
    fill(index, index);
  }
  std::mt19937 random(4);
  for (int step = 0; step < 3000; ++step) {
    const size_t from = random() % buffers.size(), to = random() % buffers.size();
    if (from == to || step % 3 == 0) {
      fill(to, step);
      continue;
    }
    const std::array<cl_event, 2> before{last_use[from], last_use[to]};
    cl_event done = nullptr;
    check(clEnqueueCopyBuffer(unordered, buffers[from], buffers[to], 0, 0, 4096, 2, before.data(),
                              &done));
    last_use[from] = last_use[to] = Event(done);
    model[to] = model[from];
  }
  check(clFinish(unordered));
  for (size_t index = 0; index < buffers.size(); ++index) {
    EXPECT_EQ(read(buffers[index]), std::vector<int>(1024, model[index]));
    const auto time = [&](cl_profiling_info which) {
      return info<cl_ulong>(clGetEventProfilingInfo, last_use[index].get(), which);
    };
    EXPECT_LE(time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_START));
    EXPECT_LT(time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END));
  }
}

TEST_F(Transfers, EndWithoutAnybodyWaiting) {
  const auto target = filled<int>(1 << 20);
  const Data data(1 << 20);
  const int value = 1;
  cl_event handle = nullptr;
  check(clEnqueueFillBuffer(queue, target, &value, sizeof value, 0, 4 << 20, 0, nullptr, nullptr));
  check(clEnqueueWriteBuffer(queue, target, CL_FALSE, 0, data.size(), data.data(), 0, nullptr,
                             &handle));
  const Event done(handle);
  check(clFlush(queue));
  cl_int status = CL_QUEUED;
  while (status > CL_COMPLETE)
    status = info<cl_int>(clGetEventInfo, handle, CL_EVENT_COMMAND_EXECUTION_STATUS);
  EXPECT_EQ(status, CL_COMPLETE);
}

} // namespace
} // namespace weft::test
