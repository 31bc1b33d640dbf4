// Launch shapes and idioms that take a path of their own through the back end, with known results.
#include "fixture.hpp"

#include <algorithm>
#include <numeric>

namespace weft::test {
namespace {

using Vectoriser = Fixture;

TEST_F(Vectoriser, TinyGroupsKeepTheirIds) {
  const Kernel ids = kernel(R"(kernel void k(global uint* out) {
    out[(get_global_id(1) - 7) * 100 + get_global_id(0) - 5] = get_local_id(0) + get_local_id(1) * 10
        + get_group_id(0) * 100 + get_group_id(1) * 10000 + get_local_size(1) * 1000000;
  })");
  const auto out = filled<cl_uint>(600);
  set_arguments(ids, out);
  launch(ids, {100, 6}, {2, 3}, {5, 7});
  EXPECT_EQ(read(out), table<cl_uint>(600, [](size_t i) {
              const size_t x = i % 100, y = i / 100;
              return x % 2 + y % 3 * 10 + x / 2 * 100 + y / 3 * 10000 + 3000000;
            }));
}

TEST_F(Vectoriser, WideVectorsAreInterleavedUpToTheLastWorkItem) {
  const auto data = buffer(table<cl_uint>(size_t{16} * 40, std::identity()));
  run(kernel(R"(kernel void k(global uint16* data, int rounds) {
        uint16 v = data[get_global_id(0)];
        for (int i = 0; i < rounds; ++i)
          v = (v * 3 + 1) ^ (v >> 2) ^ (v << 7) ^ (v >> 9);
        data[get_global_id(0)] = v;
      })"),
      {37}, {}, data, 5);
  EXPECT_EQ(read(data), table<cl_uint>(size_t{16} * 40, [](cl_uint v) {
              for (int rounds = v < 16 * 37 ? 5 : 0; rounds > 0; --rounds)
                v = (v * 3 + 1) ^ (v >> 2) ^ (v << 7) ^ (v >> 9);
              return v;
            }));
}

TEST_F(Vectoriser, RowsOfAnyLengthAreSummed) {
  const Kernel sums = kernel(R"(kernel void k(global int* sums, global const int* in, int length) {
    int sum = 0;
    for (int i = 0; i < length; ++i)
      sum += in[get_global_id(0) * length + i];
    sums[get_global_id(0)] = sum;
  })");
  for (const int length : {0, 1, 3, 4, 5, 11}) {
    const auto out = filled<cl_int>(150, -1);
    run(sums, {150}, {}, out, buffer(table<cl_int>(150 * length + 1, std::identity())), length);
    EXPECT_EQ(read(out),
              table<cl_int>(
                  150, [&](int row) { return row * length * length + length * (length - 1) / 2; }))
        << length;
  }
}

TEST_F(Vectoriser, StridedLoopsVisitEachElementOnce) {
  const Kernel count = kernel(R"(kernel void k(global int* visits, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
      visits[i] += 1;
  })");
  for (const int n : {0, 5, 256, 300, 1031}) {
    const auto visits = filled<cl_int>(1100);
    run(count, {256}, {}, visits, n);
    EXPECT_EQ(read(visits), table<cl_int>(1100, [&](int i) { return i < n; })) << n;
  }
}

TEST_F(Vectoriser, AMaskedLoadStaysBeforeALaterStore) {
  const auto before = filled<cl_int>(256, -1), counters = filled<cl_int>(256);
  run(kernel(R"(kernel void k(global int* before, global int* counters, int n) {
        const int id = get_global_id(0);
        int seen = -1;
        for (int i = 0; i <= id % 7; ++i) {
          seen = counters[id + 128];
          counters[id + n] = i + 1;
        }
        before[id] = seen;
      })",
             "-cl-weft-always-vectorise"),
      {128}, {}, before, counters, 128);
  EXPECT_EQ(read(before), table<cl_int>(256, [](int id) { return id < 128 ? id % 7 : -1; }));
}

TEST_F(Vectoriser, ABranchOnAQuotientByAKnownZeroDoesNotCrash) {
  const auto out = filled<cl_int>(40);
  run(kernel(R"(kernel void k(global int* out) {
        const int id = get_global_id(0), zero = 0;
        out[id] = 1;
        if (id / zero > 3)
          out[id + 20] = 2;
      })",
             "-w"),
      {20}, {}, out);
  EXPECT_EQ(read(out)[19], 1);
}

TEST_F(Vectoriser, CombinedAtomicsGiveEachWorkItemItsOwnTicket) {
  const auto tickets = filled<cl_int>(1000, -1), counter = filled<cl_int>(1);
  run(kernel(R"(kernel void k(global int* tickets, global int* counter) {
        if (get_global_id(0) % 3 != 0)
          tickets[atomic_inc(counter)] = get_global_id(0);
      })"),
      {1500}, {}, tickets, counter);
  std::vector<cl_int> holders = read(tickets);
  std::ranges::sort(holders);
  EXPECT_EQ(holders, table<cl_int>(1000, [](int i) { return i + i / 2 + 1; }));
}

TEST_F(Vectoriser, WorkItemsThatReturnedSkipLaterRegions) {
  const auto out = filled<cl_int>(128, -1);
  run(kernel(R"(kernel void k(global int* out, int n) {
        local int first;
        if (get_global_id(0) >= n)
          return;
        if (get_local_id(0) == 0)
          first = get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = first;
      })"),
      {128}, {64}, out, 70);
  EXPECT_EQ(read(out), table<cl_int>(128, [](int i) { return i < 70 ? i / 64 * 64 : -1; }));
}

TEST_F(Vectoriser, ASpinLockRunsUnvectorisedAndTheLogSaysWhy) {
  const Program program = build(R"(kernel void k(global int* lock, volatile global int* total) {
    while (atomic_cmpxchg(lock, 0, 1) != 0) {}
    *total += 1;
    atomic_xchg(lock, 0);
  })");
  const auto lock = filled<cl_int>(1), total = filled<cl_int>(1);
  run(Kernel(clCreateKernel(program, "k", Checked())), {200}, {}, lock, total);
  EXPECT_EQ(read(total)[0], 200);
  EXPECT_NE(build_log(program).find("not vectorised"), std::string::npos);
}

TEST_F(Vectoriser, AnOutputLargerThanTheCachesIsWrittenWhole) {
  const size_t count =
      info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) / sizeof(cl_uint) +
      1001;
  const auto out = filled<cl_uint>(count + 1);
  run(kernel("kernel void k(global uint* out) { out[get_global_id(0)] = get_global_id(0); }"),
      {count}, {}, out);
  std::vector<cl_uint> expected(count + 1);
  std::iota(expected.begin(), expected.end() - 1, 0);
  EXPECT_TRUE(read(out) == expected);
}

} // namespace
} // namespace weft::test
