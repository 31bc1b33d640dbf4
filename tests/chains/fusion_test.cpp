// What is joined, tiled and replayed, and that the results are those of separate launches.
#include "chain_fixture.hpp"

#include <cmath>
#include <dlfcn.h>
#include <thread>

namespace weft::test {
namespace {

constexpr int n = 1000;

constexpr const char* kernels = R"(
  #define ID int i = get_global_id(0); if (i >= n) return
  kernel void triple(global uint* out, global const uint* in, int n) { ID; out[i] = 3 * in[i]; }
  kernel void add(global uint* out, global const uint* in, uint k, int n) { ID; out[i] += in[i] + k; }
  kernel void smooth(global uint* out, global const uint* in, int n) {
    ID; out[i] = in[max(i - 1, 0)] + 5 * in[i + 1 < n ? i + 1 : n - 1];
  }
  kernel void rotate_by_one(global uint* out, global const uint* in, int n) { ID; out[i] = in[(i + 1) % n]; }
  kernel void count(global uint* out, global const uint* in, int n) { ID; atomic_add(out, in[i]); }
  kernel void stride(global uint* out, global const uint* in, long n) {
    int size = get_global_size(0), first = get_local_size(0) * get_group_id(0), own = get_local_id(0);
    for (long i = first + own; i < n; i += size) out[i] = in[i] + 7;
  }
  kernel void stride_sum(global uint* out, global const uint* in, int n) {
    uint sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = sum += in[i];
  }
  kernel void plate(global uint* out, global const uint* in, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    uint sum = 0;
    for (int d = -2; d <= 2; ++d) sum = 3 * sum + in[clamp(y + d, 0, h - 1) * w + x];
    out[y * w + x] = sum;
  })";

class Chains : public ChainFixture {
protected:
  Kernel named(const char* name) const { return Kernel(clCreateKernel(program, name, Checked())); }

  const Program program = build(kernels);
  const Kernel triple = named("triple"), add = named("add");
  const std::vector<cl_uint> input = table<cl_uint>(n, [](size_t i) { return i * i + 1; });
  const Buffer<cl_uint> a = buffer(input), b = filled<cl_uint>(n), c = filled<cl_uint>(n);
};

class Fusion : public Chains {
protected:
  /// Runs the launches twice, from the same data: first to have their kernels compiled.
  template <class Launches>
  std::string story_of(Launches launches) const {
    for (int round = 0; round < 2; ++round) {
      const std::vector<cl_uint> zeros(n);
      for (const auto& [target, data] : {std::pair{&a, &input}, {&b, &zeros}, {&c, &zeros}})
        check(clEnqueueWriteBuffer(queue, *target, CL_TRUE, 0, n * sizeof(cl_uint), data->data(), 0,
                                   nullptr, nullptr));
      take_story();
      launches();
      check(clFinish(queue));
    }
    return take_story();
  }
};

TEST_F(Fusion, JoinsLaunchesAndWritesEveryBuffer) {
  const std::string story = story_of([&] {
    start(triple, {1024}, {64}, b, a, n);
    start(add, {1024}, {}, c, b, 5U, n);
    start(add, {1024}, {32}, a, c, 9U, n);
  });
  EXPECT_EQ(story, "joined: 3 launches of triple, add\n");
  EXPECT_EQ(read(b), table<cl_uint>(n, [&](size_t i) { return 3 * input[i]; }));
  EXPECT_EQ(read(c), table<cl_uint>(n, [&](size_t i) { return 3 * input[i] + 5; }));
  EXPECT_EQ(read(a), table<cl_uint>(n, [&](size_t i) { return 4 * input[i] + 14; }));
}

TEST_F(Fusion, JoinsGridStrideLoopsByElement) {
  const Kernel stride = named("stride");
  const std::string story = story_of([&] {
    start(stride, {64}, {32}, b, a, cl_long{n - 1});
    start(stride, {96}, {8}, c, b, cl_long{n - 1});
  });
  EXPECT_EQ(story, "joined: 2 launches of stride\n");
  EXPECT_EQ(read(c), table<cl_uint>(n, [&](size_t i) { return i < n - 1 ? input[i] + 14 : 0; }));
}

TEST_F(Fusion, LeavesALoopThatCarriesAValue) {
  const Kernel sum = named("stride_sum");
  const std::string story = story_of([&] {
    start(sum, {n / 2}, {}, b, a, n);
    start(triple, {n}, {}, c, b, n);
  });
  EXPECT_SILENT(story, "joined:");
  EXPECT_EQ(read(c)[n - 1], 3 * (input[n / 2 - 1] + input[n - 1]));
}

TEST_F(Fusion, TilesStencilsOnTheCpuAndReplaysThemOnACard) {
  const Kernel smooth = named("smooth");
  const std::string story = story_of([&] {
    for (int step = 0; step < 6; ++step)
      start(smooth, {1024}, {64}, step % 2 ? a : b, step % 2 ? b : a, n);
  });
  EXPECT_SAYS(story, is_card() ? "replayed: 6 launches" : "tiled: 6 launches");
  EXPECT_SAYS(story, "not fused: smooth shares bytes with other work-items");
  std::vector<cl_uint> want = input;
  for (int step = 0; step < 6; ++step)
    want = table<cl_uint>(
        n, [&](int i) { return want[std::max(i - 1, 0)] + 5 * want[std::min(i + 1, n - 1)]; });
  EXPECT_EQ(read(a), want);
}

TEST_F(Fusion, TilesAWindowInTwoDimensions) {
  constexpr int w = 10, h = n / w;
  const Kernel plate = named("plate");
  const std::string story = story_of([&] {
    for (int step = 0; step < 4; ++step)
      start(plate, {16, h + 4}, {}, step % 2 ? a : b, step % 2 ? b : a, w, h);
  });
  EXPECT_TRUE(is_card() || story.find("tiled: 4 launches") != story.npos) << story;
  std::vector<cl_uint> want = input;
  for (int step = 0; step < 4; ++step)
    want = table<cl_uint>(n, [&](int i) {
      cl_uint sum = 0;
      for (int d = -2; d <= 2; ++d)
        sum = 3 * sum + want[std::clamp(i / w + d, 0, h - 1) * w + i % w];
      return sum;
    });
  EXPECT_EQ(read(a), want);
}

TEST_F(Fusion, ReplaysWithTheArgumentsOfEachRound) {
  const Kernel rotate = named("rotate_by_one");
  std::vector<cl_uint> want = input;
  for (int round = 0; round < 6; ++round) {
    const int size = n - round / 2;
    for (int step = 0; step < 8; ++step) {
      start(rotate, {n}, {}, step % 2 ? a : b, step % 2 ? b : a, size);
      std::rotate(want.begin(), want.begin() + 1, want.begin() + size);
    }
    EXPECT_EQ(read(a), want) << round;
  }
  EXPECT_SAYS(take_story(), "launches of rotate_by_one");
  if (void* const count = dlsym(RTLD_DEFAULT, "mock_graph_launches"))
    EXPECT_GT(reinterpret_cast<int (*)()>(count)(), 0);
}

TEST_F(Fusion, LeavesOverlappingBuffersAndAtomicsUnjoined) {
  const cl_buffer_region region{128, (n - 32) * sizeof(cl_uint)};
  const Memory shifted(clCreateSubBuffer(b, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, Checked()));
  const Kernel count = named("count");
  const std::string story = story_of([&] {
    start(triple, {n - 32}, {}, b, a, n);
    start(triple, {n - 32}, {}, c, shifted, n);
    start(count, {n - 32}, {}, a, c, n);
  });
  EXPECT_SAYS(story, "not fused: triple has a buffer that overlaps another");
  EXPECT_SAYS(story, "not fused: count has atomic or volatile accesses");
  EXPECT_EQ(read(c),
            table<cl_uint>(n, [&](size_t i) { return i < n - 64 ? 9 * input[i + 32] : 0; }));
}

TEST_F(Fusion, LeavesSvmUnjoined) {
  void* const shared = clSVMAlloc(context, 0, n * sizeof(cl_uint), 0);
  const std::string story = story_of([&] {
    for (const bool fills : {true, false}) {
      set_arguments(triple, c, a, n);
      check(clSetKernelArgSVMPointer(triple, fills ? 0 : 1, shared));
      start(triple, {n}, {});
    }
  });
  EXPECT_SAYS(story, "not fused: triple is given a pointer in place of a buffer");
  EXPECT_EQ(read(c)[n - 1], 9 * input[n - 1]);
  clSVMFree(context, shared);
}

// Joined naively, the product would be contracted into the sum, and the conversion folded.
TEST_F(Fusion, KeepsTheBitsOfSeparateLaunches) {
  const Program floats = build(R"(
    #define K(name, code) kernel void name(global float* z, global float* x) { size_t i = get_global_id(0); code; }
    K(square, z[i] = x[i] * x[i])
    K(less_one, z[i] = x[i] - 1.0f)
    K(huge, z[i] = 1e20f)
    K(convert, z[i] = as_float((int)x[i])))",
                               "-cl-fast-relaxed-math");
  const auto make = [&](const char* name) {
    return Kernel(clCreateKernel(floats, name, Checked()));
  };
  const Kernel square = make("square"), less_one = make("less_one"), huge = make("huge"),
               convert = make("convert");
  const std::vector<float> near_one = table<float>(n, [](int i) { return 1 + std::ldexp(i, -20); });
  const Buffer<float> x = buffer(near_one), y = filled<float>(n);
  run(huge, {n}, {}, b, x);
  run(convert, {n}, {}, c, b);
  const std::vector<cl_uint> converted = read(c);
  const std::string story = story_of([&] {
    start(square, {n}, {}, y, x);
    start(less_one, {n}, {}, y, y);
    start(huge, {n}, {}, b, x);
    start(convert, {n}, {}, c, b);
  });
  EXPECT_SAYS(story, "joined: 4 launches");
  EXPECT_EQ(read(y), table<float>(n, [&](size_t i) {
              const volatile float product = near_one[i] * near_one[i];
              return product - 1;
            }));
  EXPECT_EQ(read(c), converted);
}

TEST_F(Fusion, NeedsNoBufferThatHasBeenReleased) {
  const Kernel stride = named("stride");
  constexpr cl_long size = 1 << 18;
  constexpr size_t items = 64;
  const Buffer<cl_uint> ones = filled<cl_uint>(size, 1), out = filled<cl_uint>(size);
  std::vector<cl_uint> on_host(size);
  const std::string story = story_of([&] {
    const Buffer<cl_uint> temporary = filled<cl_uint>(size);
    const Memory watched(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size * sizeof(cl_uint),
                                        on_host.data(), Checked()));
    start(stride, {items}, {}, temporary, ones, size);
    start(stride, {items}, {}, watched, temporary, size);
    start(stride, {items}, {}, out, watched, size);
  });
  EXPECT_SAYS(story, "joined: 3 launches");
  EXPECT_EQ(read(out), std::vector<cl_uint>(size, 22));
  EXPECT_TRUE(is_card() || on_host.back() == 15);
}

TEST_F(Fusion, GivesEachLaunchItsEventTimesAndCallbacks) {
  queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
  std::vector<Event> events;
  std::atomic<int> calls = 0;
  const std::string story = story_of([&] {
    events.clear();
    for (cl_uint step = 0; step < 5; ++step) {
      events.push_back(start(add, {n}, {}, b, a, step, n));
      check(clSetEventCallback(
          events.back(), CL_COMPLETE,
          [](cl_event, cl_int, void* count) { ++*static_cast<std::atomic<int>*>(count); }, &calls));
    }
  });
  EXPECT_SAYS(story, "joined: 5 launches");
  cl_ulong last_end = 0;
  for (const Event& event : events) {
    const auto time = [&](cl_uint which) {
      return info<cl_ulong>(clGetEventProfilingInfo, event, which);
    };
    EXPECT_LE(time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_SUBMIT));
    EXPECT_LE(time(CL_PROFILING_COMMAND_SUBMIT), time(CL_PROFILING_COMMAND_START));
    EXPECT_LT(time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END));
    EXPECT_TRUE(last_end == 0 || last_end == time(CL_PROFILING_COMMAND_START));
    last_end = time(CL_PROFILING_COMMAND_END);
  }
  while (calls < 10)
    std::this_thread::yield();
}

TEST_F(Fusion, FailsEachLaunchOfAChainAndNoLaterOne) {
  run(add, {n}, {}, c, a, 0U, n);
  const Event gate(clCreateUserEvent(context, Checked()));
  const cl_event raw = gate;
  check(clEnqueueBarrierWithWaitList(queue, 1, &raw, nullptr));
  const Event first = start(add, {n}, {}, b, a, 1U, n), second = start(add, {n}, {}, b, a, 2U, n);
  check(clSetUserEventStatus(gate, -1));
  start(add, {n}, {}, b, a, 4U, n);
  EXPECT_EQ(read(b)[0], input[0] + 4);
  EXPECT_EQ(status_of(first), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(status_of(second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

class Defaults : public Chains {
protected:
  void SetUp() override {
    if (fusion_setting() != "1")
      GTEST_SKIP() << "it needs WEFT_FUSION=1";
  }
};

TEST_F(Defaults, HeldLaunchesStartWithNoFurtherCall) {
  for (int round = 0; round < 4; ++round) {
    std::atomic<bool> done = false;
    start(add, {n}, {}, b, a, 0U, n);
    check(clSetEventCallback(
        start(add, {n}, {}, b, a, 0U, n), CL_COMPLETE,
        [](cl_event, cl_int, void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; },
        &done));
    if (round % 2 == 0)
      check(clFlush(queue));
    while (!done)
      std::this_thread::yield();
  }
  EXPECT_EQ(read(b)[1], 8 * input[1]);
}

TEST_F(Defaults, ALoopIsJoinedInTheBackgroundThoughItsScalarsChange) {
  cl_uint step = 0, want = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (take_story().find("joined:") == std::string::npos) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    for (int count = 0; count < 12; ++count, want += input[0] + step++)
      start(add, {n}, {}, b, a, step, n);
    check(clFinish(queue));
  }
  EXPECT_EQ(read(b)[0], want);
}

using Off = Chains;

TEST_F(Off, NothingIsFused) {
  if (fusion_setting() != "0")
    GTEST_SKIP() << "it needs WEFT_FUSION=0";
  for (int count = 0; count < 200; ++count)
    start(add, {n}, {}, b, a, 0U, n);
  EXPECT_EQ(read(b)[1], 200 * input[1]);
  EXPECT_EQ(take_story(), "");
}

} // namespace
} // namespace weft::test
