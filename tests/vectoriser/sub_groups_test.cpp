// Sub-groups of every size that a kernel can require, and sub-groups that wait for each other.
#include "fixture.hpp"

#include <fmt/format.h>

namespace weft::test {
namespace {

using SubGroups = Fixture;

TEST_F(SubGroups, HaveTheSizeThatAKernelRequires) {
  for (const int size : {1, 2, 4, 8, 16, 32}) {
    const Kernel k = kernel(fmt::format(R"(
      __attribute__((intel_reqd_sub_group_size({}))) kernel void k(global int4* out) {{
        int i = get_local_linear_id();
        out[i] = (int4)(get_sub_group_id(), sub_group_scan_inclusive_add(i),
                        sub_group_broadcast(i, 0), work_group_reduce_add(i));
      }})",
                                        size),
                            "-cl-std=CL3.0");
    for (const Sizes& local : {Sizes{64, 1}, Sizes{10, 7}}) {
      const int items = static_cast<int>(local[0] * local[1]);
      using Four = std::array<int, 4>;
      const auto out = filled<Four>(items);
      run(k, local, local, out);
      EXPECT_EQ(read(out), table<Four>(items,
                                       [&](int i) {
                                         const int first = i / size * size;
                                         return Four{i / size, (first + i) * (i - first + 1) / 2,
                                                     first, items * (items - 1) / 2};
                                       }))
          << "sub-groups of " << size << " in rows of " << local[0];
    }
  }
}

// The sub-groups hand a turn round three times, from the last to the first.
TEST_F(SubGroups, MakeProgressWhileOthersWait) {
  for (const char* after_waiting : {"sub_group_barrier(CLK_LOCAL_MEM_FENCE);", ""}) {
    for (const char* turn : {"&shared", "word"}) {
      const auto out = filled<int>(200), word = filled<int>(2);
      run(kernel(fmt::format(R"(
        int peek(atomic_int* p) {{ return atomic_load_explicit(p, memory_order_acquire, memory_scope_work_group); }}
        kernel void k(global int* out, global atomic_int* word) {{
          local atomic_int shared;
          atomic_init(&shared, 0);
          word += get_group_id(0);
          barrier(CLK_LOCAL_MEM_FENCE);
          int count = get_num_sub_groups(), seen[3], sum = get_global_id(0);
          for (int round = 0; round < 3; ++round) {{
            int mine = round * count + count - 1 - get_sub_group_id();
            if (get_sub_group_local_id() == 0) while (peek({0}) != mine) {{}}
            {1}
            seen[(round + sum) % 3] = round + 1;
            if (get_sub_group_local_id() == 0)
              atomic_store_explicit({0}, mine + 1, memory_order_release, memory_scope_work_group);
          }}
          barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
          out[get_global_id(0)] = 10 * sum + seen[(sum + 1) % 3] + (peek({0}) - 3 * count);
        }})",
                             turn, after_waiting),
                 "-cl-std=CL3.0 -cl-weft-keep-calls"),
          {200}, {100}, out, word);
      EXPECT_EQ(read(out), table<int>(200, [](int i) { return 10 * i + 2; }));
    }
  }
}

} // namespace
} // namespace weft::test
