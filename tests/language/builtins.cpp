// Built-in functions whose results are exact, a line of OpenCL C for each fact.
#include "fixture.hpp"

#include <fmt/format.h>

namespace {

using weft::test::table;

class Builtins : public weft::test::Fixture {
protected:
  /// In a fact, V(x) is x as a value that the compiler cannot know.
  void expect_true(const std::vector<std::string>& facts, const std::string& declarations = "") {
    std::string source = R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      #define V(x) ((__typeof__(x))(zero == 0 ? (x) : (x) - (x)))
      kernel void k(global int* out, global void* memory) {
        const int zero = out[0];)" +
                         declarations + "\n";
    for (size_t i = 0; i < facts.size(); ++i)
      source += fmt::format("out[{}] = {};\n", i + 1, facts[i]);
    const auto results = filled<int>(facts.size() + 1);
    run(kernel(source + "}", "-cl-std=CL3.0"), {1}, {}, results, filled<int>(64));
    const std::vector<int> got = read(results);
    for (size_t i = 0; i < facts.size(); ++i)
      EXPECT_EQ(got[i + 1], 1) << facts[i];
  }
};

TEST_F(Builtins, SaturatingConversions) {
  expect_true({
      "convert_int_sat(V(NAN)) == 0",
      "convert_uchar_sat(V(NAN)) == 0",
      "convert_int_sat(V(0x1p31f)) == INT_MAX",
      "convert_long_sat(V(-INFINITY)) == LONG_MIN",
      "convert_ulong_sat(V(0x1p63)) == 1UL << 63",
      "convert_uint_sat(V(5e9)) == UINT_MAX",
      "convert_char_sat_rte(V(-2.5f)) == -2",
      "convert_uchar_sat_rtp(V(254.1f)) == 255",
      "convert_int_rtn(V(-0.1)) == -1",
      "convert_uint_sat(V(-1L)) == 0",
      "convert_long_sat(V(ULONG_MAX)) == LONG_MAX",
      "all(convert_char4_sat(V((int4)(-200, 200, 5, -5))) == (char4)(-128, 127, 5, -5))",
  });
}

TEST_F(Builtins, DirectedRounding) {
  expect_true({
      "convert_float_rtz(V(INT_MAX)) == 0x1.fffffep30f",
      "convert_float_rtp(V(16777217)) == 16777218.0f",
      "convert_float_rtn(V(-16777217)) == -16777218.0f",
      "convert_double_rtn(V(ULONG_MAX)) == 0x1.fffffffffffffp63",
      "convert_float_rtz(V(1e300)) == FLT_MAX",
      "convert_float_rtp(V(1e-300)) == 0x1p-149f",
      "convert_half_rtz(V(1e9f)) == HALF_MAX",
      "convert_half_rtn(V(-2049)) == -2050",
      // Through a float, these would round twice.
      "convert_half(V(1 + 0x1p-11 + 0x1p-40)) == 1 + 0x1p-10f",
      "(half)V(1 + 0x1p-11 + 0x1p-40) == 1 + 0x1p-10f",
  });
}

TEST_F(Builtins, MultiplesOfPi) {
  expect_true({
      "as_int(sinpi(V(1.0f))) == 0 && as_int(sinpi(V(-3.0f))) == INT_MIN",
      "as_long(cospi(V(2.5))) == 0 && cospi(V(0x1p23f + 1)) == -1",
      "as_int(tanpi(V(1.0f))) == INT_MIN && tanpi(V(1.5)) == -INFINITY",
      "fabs(sinpi(V(1.25)) + M_SQRT1_2) < 1e-15 && fabs(tanpi(V(-0.75f)) - 1) < 1e-6f",
      "fabs(native_sin(V(1e20f))) <= 1 && fabs(half_cos(V(1e20f))) <= 1",
  });
}

TEST_F(Builtins, Integers) {
  expect_true({
      "abs(V(INT_MIN)) == 1U << 31",
      "clz(V(0)) == 32 && ctz(V((uchar)0)) == 8",
      "rotate(V(0x80000001U), 33U) == 3",
      "mul_hi(V(-1L), 2L) == -1",
      "mad24(V(-3), 5, 1) == -14",
      "add_sat(V((char)100), (char)100) == 127",
      "all(min(V((uint2)(1, -1)), 7U) == (uint2)(1, 7))",
      "all(upsample(V((uchar2)(1, 2)), (uchar2)3) == (ushort2)(0x103, 0x203))",
      "bitfield_insert(V(-1), 0, 4, 8) == ~0xff0",
      "bitfield_extract_signed(V(0xf00U), 8, 4) == -1",
      "bitfield_extract_unsigned(V(-1L), 0, 64) == ULONG_MAX",
      "bit_reverse(V((uchar)3)) == 0xc0",
      "dot(V((char4)(-1, 2, 3, 4)), (uchar4)255) == 2040",
      "dot_acc_sat_4x8packed_uu_uint(V(~0U), ~0U, UINT_MAX - 5) == UINT_MAX",
  });
}

TEST_F(Builtins, Vectors) {
  expect_true(
      {
          "isnan(V(NAN)) == 1 && all(isnan(V((float2)(NAN, 1))) == (int2)(-1, 0))",
          "all(signbit(V((half2)(-1, 1))) == (short2)(-1, 0))",
          "select(1, 2, V(1)) == 2",
          "all(select((int2)1, (int2)2, V((int2)(1, -1))) == (int2)(1, 2))",

          "any(V((int3)(0, 1, -1))) && !all(V((int3)(-1, -1, 1)))",
          "all(shuffle2((int2)(1, 2), (int2)(3, 4), V((uint4)(3, 4, 2, 1))) == (int4)(4, 1, 3, 2))",
          "all(cross(V((float3)(1, 0, 0)), (float3)(0, 1, 0)) == (float3)(0, 0, 1))",
          "fabs(length(V((float2)(0x3p100f, 0x4p100f))) / 0x5p100f - 1) < 1e-6f",
          "fabs(length(V((double2)(0x3p-1040, 0x4p-1040))) / 0x5p-1040 - 1) < 1e-15",
          "fabs(normalize(V((float2)(0x1p70f, 0x1.234568p-40f))).y / 0x1.234568p-110f - 1) < 1e-6f",
          "all(normalize(V((float2)0)) == 0) && normalize(V((float2)(-INFINITY, 1))).x < -0.999f",
          "all(fract(V((float2)(1.25f, -1.25f)), whole) == (float2)(0.25f, 0.75f))",
          "whole->y == -2",
          "frexp(V((half3)(1, 4, 24)), &powers).z == 0.75f && powers.z == 5",
          "nextafter(V(1.0h), 2.0h) == 1 + HALF_EPSILON",
      },
      "global float2* whole = memory; int3 powers;");
}

TEST_F(Builtins, LoadsAndStores) {
  expect_true(
      {
          "(vstore3((int3)(1, 2, 3), 1, words), words[3] == 1 && words[5] == 3 && words[6] == 0)",
          "all(vload2(V(1), words + 1) == (int2)(1, 2))",
          "(vstorea_half3((float3)(1, 2, 3), 1, halves), vload_half(V(6), halves) == 3)",
          "(vstore_half_rtp(V(1.0001), 0, halves), vload_half(0, halves) == 1 + 0x1p-10f)",
      },
      "global int* words = memory; global half* halves = (global half*)(words + 16);");
}

TEST_F(Builtins, GenericPointers) {
  expect_true(
      {
          "to_local(pointers[zero]) == &shared && !to_global(pointers[zero])",
          "to_private(pointers[zero + 1]) == &own && !to_local(pointers[zero + 1])",
          "to_global(pointers[zero + 2]) == memory && !to_private(pointers[zero + 2])",
          "(*pointers[zero] = 4, *pointers[zero + 1] = 5, shared + own == 9)",
      },
      "local int shared; int own; int* pointers[] = {&shared, &own, memory};");
}

TEST_F(Builtins, AtomicsFromManyWorkItems) {
  const auto integers = filled<int>(4);
  const auto reals = filled<float>(2);
  run(kernel(R"(
    kernel void k(global atomic_int* integers, global atomic_float* reals) {
      const int id = get_global_id(0);
      atomic_fetch_add(integers, 2);
      atomic_fetch_min_explicit(integers + 1, -id, memory_order_relaxed, memory_scope_device);
      atomic_max((global uint*)integers + 2, -id);
      int seen = atomic_load(integers + 3);
      while (!atomic_compare_exchange_weak(integers + 3, &seen, seen + 3)) {}
      atomic_fetch_add(reals, 0.5f);
      atomic_fetch_max(reals + 1, (float)id);
    })",
             "-cl-std=CL3.0"),
      {1000}, {50}, integers, reals);
  EXPECT_EQ(read(integers), (std::vector{2000, -999, -1, 3000}));
  EXPECT_EQ(read(reals), (std::vector{500.0F, 999.0F}));
}

TEST_F(Builtins, AsyncCopies) {
  const auto data = buffer(table<int>(60, [](size_t i) { return i; }));
  run(kernel(R"(
    kernel void k(global int* data) {
      local int staged[20];
      event_t event = async_work_group_strided_copy(staged, data, 20, 3, 0);
      wait_group_events(1, &event);
      event = async_work_group_copy(data, staged, 20, 0);
      wait_group_events(1, &event);
    })"),
      {3, 2}, {3, 2}, data);
  EXPECT_EQ(read(data), table<int>(60, [](size_t i) { return i < 20 ? 3 * i : i; }));
}

/// A work-group of 75 ends in a partial sub-group of any size.
class Collectives : public weft::test::Fixture {
protected:
  static constexpr int size = 75;

  /// `statement` sets `result` from `x`, which is one more than the local id.
  std::vector<cl_long> results_of(const std::string& statement) {
    const auto results = filled<cl_long>(size);
    run(kernel("kernel void k(global long* out) { long x = get_local_id(0) + 1, result = -1;" +
                   statement + "; out[get_local_id(0)] = result; }",
               "-cl-std=CL2.0"),
        {size}, {size}, results);
    return read(results);
  }

  /// Of x over the ids from `first` up to `end`.
  static cl_long sum(int first, int end, int step = 1) {
    cl_long total = 0;
    for (int id = first; id < std::min(end, size); ++id)
      total += (id + 1) % step == 0 ? id + 1 : 0;
    return total;
  }
};

TEST_F(Collectives, SubGroups) {
  const int lanes = results_of("result = get_max_sub_group_size()")[0];
  const auto first = [&](int id) { return id / lanes * lanes; };
  EXPECT_EQ(results_of("result = sub_group_reduce_add(x << 32) >> 32"),
            table<cl_long>(size, [&](int id) { return sum(first(id), first(id) + lanes); }));
  EXPECT_EQ(results_of("result = sub_group_scan_exclusive_add((float)x)"),
            table<cl_long>(size, [&](int id) { return sum(first(id), id); }));
  EXPECT_EQ(results_of("result = sub_group_broadcast((short2)(0, x), 1).y"),
            table<cl_long>(size, [&](int id) { return first(id) + 2; }));
  EXPECT_EQ(
      results_of("if (x % 3 == 0) result = sub_group_non_uniform_scan_inclusive_add(x)"),
      table<cl_long>(size, [&](int id) { return id % 3 == 2 ? sum(first(id), id + 1, 3) : -1; }));
  EXPECT_EQ(results_of("result = sub_group_clustered_reduce_max(x, 4)"),
            table<cl_long>(size, [](int id) { return std::min(id / 4 * 4 + 4, size); }));
  EXPECT_EQ(results_of("result = sub_group_ballot_exclusive_scan(sub_group_ballot(x % 2))"),
            table<cl_long>(size, [&](int id) { return (id % lanes + 1) / 2; }));
  EXPECT_EQ(results_of("result = sub_group_ballot_bit_count((uint4)-1)"),
            std::vector<cl_long>(size, lanes));
}

TEST_F(Collectives, WorkGroups) {
  EXPECT_EQ(results_of("result = work_group_reduce_add(x) + work_group_reduce_min((double)x)"),
            std::vector<cl_long>(size, sum(0, size) + 1));
  EXPECT_EQ(results_of("result = work_group_scan_exclusive_add(x)"),
            table<cl_long>(size, [](int id) { return sum(0, id); }));
  EXPECT_EQ(results_of("result = work_group_broadcast(x, 70) + work_group_any(x == 75) + "
                       "work_group_all(x < 75)"),
            std::vector<cl_long>(size, 72));
}

} // namespace
