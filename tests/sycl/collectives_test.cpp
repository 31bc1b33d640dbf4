// Intel's sub-group functions, the further collectives of work-groups, and atomics on half.
#include "devices.hpp"

#include <fmt/format.h>

#include <functional>

namespace weft::test {
namespace {

class Collectives : public OnEachDevice {
protected:
  /// The value of `expression` in each of one group's work-items, whose id is `i`.
  std::vector<int> values_of(const std::string& expression, size_t items, size_t sub_group_size) {
    const auto out = filled<int>(items);
    run(kernel(fmt::format(
                   "__attribute__((intel_reqd_sub_group_size({})))"
                   "kernel void k(global int* out) {{ int i = get_local_id(0); out[i] = {}; }}",
                   sub_group_size, expression),
               "-cl-std=CL3.0"),
        {items}, {items}, out);
    return read(out);
  }
};
ON_EACH_DEVICE(Collectives);

TEST_P(Collectives, IntelsShufflesTakeFromTwoSources) {
  for (const int size : {8, 16, 32}) {
    const auto expected = table<int>(64, [&](int i) {
      const int lane = i % size, first = i - lane, delta = i % 5;
      const int down = lane + delta < size ? i + delta : 100 + i + delta - size;
      const int up = lane >= delta ? i - delta : 100 + i - delta + size;
      return down + (up << 8) + ((first + size - 1 - lane) << 16) + ((i ^ 3) << 24);
    });
    EXPECT_EQ(values_of(R"(intel_sub_group_shuffle_down((int3)i, (int3)(100 + i), i % 5).z
        + ((int)intel_sub_group_shuffle_up(100.0 + i, (double)i, i % 5) << 8)
        + (intel_sub_group_shuffle((uchar2)i, get_max_sub_group_size() - 1 - get_sub_group_local_id()).y << 16)
        + (intel_sub_group_shuffle_xor((short)i, 3) << 24))",
                        64, size),
              expected);
  }
}

TEST_P(Collectives, BlocksAreStridedByTheSubGroupsSize) {
  const auto in = buffer(table<cl_ushort>(64, std::identity()));
  const auto out = filled<cl_uint>(32);
  run(kernel(R"(__attribute__((intel_reqd_sub_group_size(8)))
        kernel void k(global uint* out, global const ushort* in) {
          local ulong tile[32];
          const ushort4 rows = intel_sub_group_block_read_us4(in + 32 * get_sub_group_id());
          intel_sub_group_block_write_ul2(tile + 16 * get_sub_group_id(), convert_ulong2(rows.wy));
          barrier(CLK_LOCAL_MEM_FENCE);
          intel_sub_group_block_write2(out + 16 * get_sub_group_id(),
            convert_uint2(intel_sub_group_block_read_ul2(tile + 16 - 16 * get_sub_group_id())));
        })"),
      {16}, {16}, out, in);
  EXPECT_EQ(read(out), table<cl_uint>(32, [](cl_uint i) {
              return (i < 16 ? 32 : 0) + (i % 16 < 8 ? 24 : 8) + i % 8;
            }));
}

TEST_P(Collectives, ImageBlocksRepeatTheEdgeAndDropWritesBeyondIt) {
  constexpr int width = 6, height = 2;
  std::vector pixels =
      table<cl_uint>(size_t{width} * height, [](cl_uint i) { return i * 0x01010101 + 0x100; });
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  const Memory from(
      clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), Checked()));
  const Memory to(
      clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), Checked()));
  const auto out = filled<cl_uint>(16);
  run(kernel(R"(__attribute__((intel_reqd_sub_group_size(8)))
        kernel void k(global uint* out, read_only image2d_t from, write_only image2d_t to) {
          const uint2 rows = intel_sub_group_block_read2(from, (int2)(-4, 1));
          intel_sub_group_block_write2(out, rows);
          intel_sub_group_block_write2(to, (int2)(8, -1), ~rows);
        })"),
      {8}, {8}, out, from, to);
  const auto seen = [&](int lane) {
    return pixels[width + std::clamp(lane % 8 - 1, 0, width - 1)];
  };
  EXPECT_EQ(read(out), table<cl_uint>(16, seen));
  std::vector<cl_uint> written(pixels.size());
  const size_t origin[3] = {}, region[] = {width, height, 1};
  check(clEnqueueReadImage(queue, to, CL_TRUE, origin, region, 0, 0, written.data(), 0, nullptr,
                           nullptr));
  EXPECT_EQ(written, table<cl_uint>(pixels.size(), [&](int i) {
              return i >= 2 && i < width ? ~seen(i - 2) : pixels[i];
            }));
}

TEST_P(Collectives, WorkGroupsHaveProductsAndBitwiseAndLogicalForms) {
  struct Operation {
    const char* name;
    std::function<int(int, int)> combine;
    int identity;
  };
  const Operation operations[] = {{"mul", std::multiplies(), 1},
                                  {"and", std::bit_and(), -1},
                                  {"or", std::bit_or(), 0},
                                  {"xor", std::bit_xor(), 0},
                                  {"logical_and", std::logical_and(), 1},
                                  {"logical_or", std::logical_or(), 0},
                                  {"logical_xor", [](int a, int b) { return int{!a != !b}; }, 0}};
  constexpr int items = 21; // The last sub-group is partial.
  std::string source = "__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global int* "
                       "out, global int* in) {"
                       "int i = get_local_id(0), x = in[i];";
  const auto values = table<int>(items, [](int i) {
    return i == 19 ? 0 : i % 9 == 2 ? 6 : i % 7 == 1 ? 3 : -1;
  });
  std::vector<int> expected;
  for (const auto& [name, combine, identity] : operations) {
    source += fmt::format("out[{1} + i] = work_group_scan_exclusive_{0}(x) + 1000 * "
                          "work_group_scan_inclusive_{0}(x) +"
                          "1000000 * work_group_reduce_{0}(i == 19 ? 1 : x);",
                          name, expected.size());
    std::vector<int> totals{identity};
    for (const int value : values)
      totals.push_back(combine(totals.back(), value));
    const int all = combine(combine(totals[19], 1), values[20]);
    for (int i = 0; i < items; ++i)
      expected.push_back(totals[i] + 1000 * totals[i + 1] + 1000000 * all);
  }
  const auto out = filled<int>(expected.size());
  run(kernel(source + "}", "-cl-std=CL3.0"), {items}, {items}, out, buffer(values));
  EXPECT_EQ(read(out), expected);
}

TEST_P(Collectives, AReductionTakesGroupsOfAnySize) {
  const Kernel sum = kernel(R"(__attribute__((intel_reqd_sub_group_size(32)))
    kernel void k(global long* out) {
      out[get_global_id(0)] = work_group_reduce_add((long)get_local_id(0) + 1);
    })",
                            "-cl-std=CL3.0");
  for (const size_t size : {1, 31, 128, 129, 300, 1024}) {
    const auto out = filled<cl_long>(size);
    run(sum, {size}, {size}, out);
    EXPECT_EQ(read(out), std::vector<cl_long>(size, size * (size + 1) / 2));
  }
}

TEST_P(Collectives, AtomicsOnHalf) {
  if (GetParam() == "gpu" && !has_real_card())
    GTEST_SKIP() << "the simulated card lacks half";
  for (const std::string standard : {"", "-cl-std=CL3.0"}) {
    const auto halves = filled<cl_ushort>(5);
    run(kernel(R"(
          #pragma OPENCL EXTENSION cl_khr_fp16 : enable
          kernel void k(global atomic_half* out) {
            local atomic_half sum;
            const half id = get_global_id(0);
            atomic_store(&sum, (half)0);
            barrier(CLK_LOCAL_MEM_FENCE);
            atomic_fetch_add(&sum, (half)1);
            barrier(CLK_LOCAL_MEM_FENCE);
            atomic_fetch_add(out, (half)0.5f);
            atomic_fetch_sub(out + 1, (half)2);
            atomic_fetch_max(out + 2, id);
            atomic_fetch_min(out + 3, -id);
            atomic_exchange(out + 4, atomic_load(&sum));
          })",
               standard),
        {128}, {32}, halves);
    // 64, -256, 127, -127 and 32
    EXPECT_EQ(read(halves), (std::vector<cl_ushort>{0x5400, 0xdc00, 0x57f0, 0xd7f0, 0x5000}));
  }
}

TEST_P(Collectives, AnAtomicSumOfHalvesKeepsANanAndItsNeighbours) {
  if (GetParam() == "gpu" && !has_real_card())
    GTEST_SKIP() << "the simulated card lacks half";
  constexpr cl_ushort one = 0x3c00, two = 0x4000, nan = 0xfe12, signalling_nan = 0x7c01;
  const auto sums = buffer(std::vector{nan, signalling_nan, signalling_nan, one, one});
  const auto before = filled<cl_ushort>(3);
  run(kernel(R"(
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global atomic_half* sums, global half* before, ushort nan) {
          before[0] = atomic_fetch_add(sums, (half)1);
          before[1] = atomic_fetch_add(sums + 3, (half)1);
          before[2] = atomic_fetch_sub(sums + 4, as_half(nan));
        })"),
      {1}, {1}, sums, before, nan);
  EXPECT_EQ(read(sums), (std::vector{nan, signalling_nan, signalling_nan, two, nan}));
  EXPECT_EQ(read(before), (std::vector{nan, one, one}));
}

} // namespace
} // namespace weft::test
