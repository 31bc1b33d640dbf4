// What the PTX back end makes of names, inline PTX, calls and sub-groups. Without a card, kernels
// run on the simulated one.
#include "card.hpp"

#include <gmock/gmock.h>

namespace weft::test {
namespace {

void launch_each_name() {
  const Session card = running_card();
  for (const std::string name : {"A7", "WARP_SZ", "_", "function_name", "$shared", "größe", "核",
                                 "param0", "retval0", "__local_depot0", "__cuda_sm20_div_s64"}) {
    const auto out = card.filled<cl_long>(1, 3);
    const std::string source = "constant long inlined_at[] = {0, 0, 0, 126}; global long A7$ = 3;"
                               "long größe$0(long x) { return inlined_at[x] / A7$; }"
                               "kernel void " +
                               name + "(global long* out) { *out = größe$0(*out); }";
    card.run(card.kernel(source, "-cl-std=CL3.0 -cl-weft-keep-calls", name.c_str()), {1}, {}, out);
    EXPECT_EQ(card.read(out)[0], 42) << name;
  }
}

TEST(Code, TakesAnyName) {
  IN_NEW_PROCESS(launch_each_name());
}

/// The two functions get a local argument, which LLVM moves into them, and parts of the header.
void launch_helpers() {
  const Session card = running_card();
  const auto out = card.filled<cl_uint>(70);
  card.run(card.kernel(R"(
    void put(local uint* tile) { tile[get_local_id(0)] = get_global_id(0) + get_global_size(0); }
    uint get(local uint* tile) {
      uint value = tile[get_local_size(0) - 1 - get_local_id(0)];
      asm("add.u32 %0, %0, 1000;" : "+r"(value));
      return value;
    }
    uint twice(local uint* tile) { return get(tile) + get(tile) * get_work_dim(); }
    kernel void k(global uint* out, local uint* unused, local uint* tile) {
      put(tile);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = twice(tile);
    })",
                       "-cl-weft-keep-calls"),
           {70}, {35}, out, Local{4}, Local{140});
  EXPECT_EQ(card.read(out),
            table<cl_uint>(70, [](size_t id) { return 2 * (id / 35 * 35 + 34 - id % 35 + 1070); }));
}

TEST(Code, GivesHelpersTheRangeAndLocalArguments) {
  IN_NEW_PROCESS(launch_helpers());
}

void launch_choices() {
  const Session card = running_card();
  const auto out = card.buffer<cl_uint>({10, 20, 30, 40});
  card.run(card.kernel(R"(
    uint either(uint a, uint b, uint which) { return which & 1 ? a : b; }
    uint component(uint4 all, uint which) { return all[which & 3]; }
    kernel void k(global uint* out) {
      uint id = get_global_id(0), x = out[id];
      out[id] = either(x, x * x, id) + component(x * (uint4)(1000, 2000, 3000, 4000), id);
    })",
                       "-cl-weft-keep-calls"),
           {4}, {}, out);
  EXPECT_EQ(card.read(out), (std::vector<cl_uint>{10'100, 40'020, 90'900, 160'040}));
}

TEST(Code, ChoosesBetweenParameters) {
  IN_NEW_PROCESS(launch_choices());
}

void launch_nested_recursion() {
  const Session card = running_card();
  const auto out = card.buffer<cl_uint>({0, 1, 2, 3});
  card.run(card.kernel(R"(
    uint a(uint n) { return n < 2 ? 1 : a(n - 1) + a(n - 2); }
    uint b(uint n) { return n == 0 ? 0 : b(n - 1) * 10 + a(n) + b(0); }
    uint c(uint n) { return n == 0 ? 0 : c(n - 1) * 1000 + b(n) + c(0); }
    kernel void k(global uint* out) { out[get_global_id(0)] = c(out[get_global_id(0)]); })"),
           {4}, {}, out);
  EXPECT_EQ(card.read(out), (std::vector<cl_uint>{0, 1, 1012, 1'012'123}));
}

TEST(Code, HasRoomForRecursionWithinRecursion) {
  IN_NEW_PROCESS(launch_nested_recursion());
}

void launch_huge_array() {
  const Session card = running_card();
  const Kernel huge = card.kernel(
      "kernel void k(global int* p) { volatile int all[150000]; all[p[0]] = 1; *p = all[p[1]]; }");
  EXPECT_THAT(
      [&] { card.run(huge, {1}, {}, card.filled<int>(2)); },
      testing::ThrowsMessage<std::exception>(testing::HasSubstr("bytes of private memory")));
}

TEST(Code, NamesPrivateMemoryThatTheCardLacks) {
  IN_NEW_PROCESS(launch_huge_array());
}

/// Each sub-group waits for the next, which lies in the same warp, between two of its meetings.
void launch_waiting_segments() {
  const Session card = running_card();
  const auto out = card.filled<cl_uint>(32), turn = card.filled<cl_uint>(1, 3);
  card.run(card.kernel(R"(
    __attribute__((intel_reqd_sub_group_size(8)))
    kernel void k(global uint* out, global atomic_uint* turn) {
      if (get_sub_group_local_id() == 0)
        while (atomic_load(turn) != get_sub_group_id()) {}
      out[get_global_id(0)] = sub_group_reduce_add((uint)get_global_id(0));
      if (get_sub_group_local_id() == 0)
        atomic_fetch_sub(turn, 1);
    })",
                       "-cl-std=CL3.0"),
           {32}, {32}, out, turn);
  EXPECT_EQ(card.read(out), table<cl_uint>(32, [](size_t id) { return id / 8 * 64 + 28; }));
}

TEST(Code, LetsTheSubGroupsOfAWarpWaitForEachOther) {
  IN_NEW_PROCESS(launch_waiting_segments());
}

using InlinePtx = RealCard;

TEST_F(InlinePtx, HasTheCardsOwnInstructions) {
  constexpr cl_device_info capability_major = 0x4000;
  if (info<cl_uint>(clGetDeviceInfo, device, capability_major) != 9)
    GTEST_SKIP() << "these instructions are those of sm_90a";
  const auto out = filled<cl_uint>(128, 0xffff'0015);
  run(kernel(R"(kernel void k(global uint* out) {
    asm volatile("wgmma.fence.sync.aligned;");
    asm("add.u16x2 %0, %0, %0;" : "+r"(out[get_global_id(0)]));
  })"),
      {128}, {128}, out);
  EXPECT_EQ(read(out), std::vector<cl_uint>(128, 0xfffe'002a));
}

} // namespace
} // namespace weft::test
