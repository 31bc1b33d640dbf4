// What the device lists is there in the default language, and takes no name from a program.
#include "programs_fixture.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>

namespace {

using namespace weft::test;
using Extensions = Programs;

TEST_F(Extensions, EachHasItsMacroAndTakesItsPragma) {
  std::string text;
  for (const cl_name_version& extension : info<std::vector<cl_name_version>>(
           clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS_WITH_VERSION))
    text += fmt::format("#if !{0}\n#error {0}\n#endif\n#pragma OPENCL EXTENSION {0} : enable\n",
                        extension.name);
  ASSERT_NE(text.find("cl_khr_subgroups "), std::string::npos);
  for (const std::string standard : {"", "-cl-std=CL1.1", "-cl-std=CL2.0", "-cl-std=CL3.0"})
    EXPECT_EQ(build_log(build(text + "kernel void k() {}", standard + " -Werror")), "");
  expect_error(text + "#pragma OPENCL EXTENSION cl_khr_nothing : enable", "-Werror",
               CL_BUILD_PROGRAM_FAILURE, "cl_khr_nothing");
}

TEST_F(Extensions, IntegerFunctions) {
  EXPECT_EQ(value_of("bit_reverse(0x50000000u) + bitfield_extract_signed(0xE0, 4, 4)"), 10 - 2);
  EXPECT_EQ(value_of("dot((uchar4)2, (char4)-3) + dot_4x8packed_uu_uint(0x0201, 0x0304)"), -14);
  EXPECT_EQ(value_of("__opencl_c_integer_dot_product_input_4x8bit_packed"), 1);
}

TEST_F(Extensions, SubGroupFunctions) {
  const auto out = filled<int>(2);
  run(kernel(R"(kernel void k(global int* out) {
        const int n = get_sub_group_local_id() + 1;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
        out[n - 1] = sub_group_reduce_add(n) + 10 * sub_group_shuffle_xor(n, 1) +
                     100 * sub_group_ballot(n == 2).x + 1000 * get_enqueued_num_sub_groups() +
                     10000 * sub_group_non_uniform_reduce_mul((char)(n + 1));
      })"),
      {2}, {2}, out);
  EXPECT_EQ(read(out), (std::vector{61223, 61213}));
}

TEST_F(Extensions, FloatAtomics) {
  const auto out = buffer<float>({0, 0});
  run(kernel(R"(kernel void k(global atomic_float* out) {
        #if __opencl_c_ext_fp32_global_atomic_add
        const memory_order order = memory_order_relaxed;
        atomic_fetch_add_explicit(out, 0.5f, order, memory_scope_device);
        atomic_fetch_max(out + 1, (float)get_global_id(0));
        #endif
        float seen = -1;
        atomic_compare_exchange_strong_explicit(out, &seen, 100.0f, order, order);
      })",
             "-g"),
      {10}, {}, out);
  EXPECT_EQ(read(out), (std::vector<float>{5, 9}));
}

TEST_F(Extensions, AProgramKeepsItsOwnNames) {
  const std::string own = R"(
    typedef enum memory_order { memory_order_relaxed = 100 } memory_order;
    typedef volatile float atomic_float;
    constant int sub_group_all = 20;
    ulong bit_reverse(uint x) { return x + 1; }
    )";
  const char* use = "bit_reverse(2) + sub_group_all + memory_order_relaxed + sizeof(atomic_float)";
  const std::string overload = "__attribute__((overloadable)) int min(int a) { return a; }";
  EXPECT_EQ(value_of(use, "", own), 127);
  EXPECT_EQ(value_of(use, "", own + overload), 127);
}

TEST_F(Extensions, AProgramAddsOverloadsToTheirFunctions) {
  EXPECT_EQ(value_of("bit_reverse(0x80000000u, 0x40000000u)", "", R"(
    __attribute__((overloadable)) uint bit_reverse(uint a, uint b) {
      return bit_reverse(a) + bit_reverse(b);
    })"),
            3);
}

} // namespace
