// Correct kernels that break what a compiler is tempted to assume, with the results that they must
// give. Each runs as users build it, and again with the compiler's claims asserted.
#include "fixture.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace weft::test {
namespace {

class Facts : public Fixture, public testing::WithParamInterface<const char*> {
protected:
  Kernel make(const std::string& source, const std::string& options = "") const {
    return kernel(source, "-cl-std=CL3.0 " + options + " " + GetParam());
  }

  /// What a kernel leaves in its first argument, which has an int for each work-item.
  template <class... Arguments>
  std::vector<cl_int> results(const std::string& source, size_t items, size_t local,
                              const Arguments&... arguments) const {
    const auto out = filled<cl_int>(items, -1);
    run(make(source), {items}, {local}, out, arguments...);
    return read(out);
  }

  bool is_cpu() const {
    return info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
  }
};

INSTANTIATE_TEST_SUITE_P(Built, Facts,
                         testing::Values("", "-cl-weft-always-vectorise -cl-weft-verify-facts"));

TEST_P(Facts, NarrowIdsMayLieOnBothSidesOfTheSign) {
  EXPECT_EQ(results(R"(kernel void k(global int* out) {
                         int i = get_global_id(0);
                         char small = (i & 7) * 16 + 72;
                         short large = (i & 3) << 14;
                         out[i] = small * 7 + (char)(small >> 3) + large + (short)(large >> 9);
                       })",
                    128, 32),
            table<cl_int>(128, [](int i) {
              const auto small = static_cast<int8_t>((i & 7) * 16 + 72);
              const auto large = static_cast<int16_t>((i & 3) << 14);
              return small * 7 + (small >> 3) + large + (large >> 9);
            }));
}

TEST_P(Facts, AnIdleLaneMayHaveAFarIndex) {
  const auto in = buffer(table<cl_int>(64, [](int i) { return i * i; }));
  for (const cl_uint shift : {0U, 1U << 29, 3U << 30})
    EXPECT_EQ(results(R"(kernel void k(global int* out, global int* in, uint shift) {
                           uint i = get_global_id(0), j = (i << 29) + shift + 7;
                           if (j < get_global_size(0)) out[i] = in[j];
                         })",
                      64, 64, in, shift),
              table<cl_int>(64, [&](cl_uint i) { return (i << 29) + shift == 0 ? 49 : -1; }));
}

TEST_P(Facts, AnIdleLaneMayOverflow) {
  const auto in = buffer(table<cl_int>(64, std::identity()));
  EXPECT_EQ(results(R"(kernel void k(global int* out, global int* in, int a, int b, long origin) {
                         int i = get_global_id(0);
                         if (i >= 5) out[i] = in[(a - i + b) - origin];
                       })",
                    64, 64, in, 1000, INT32_MAX - 995, cl_long{INT32_MAX - 63}),
            table<cl_int>(64, [](int i) { return i >= 5 ? 68 - i : -1; }));
}

TEST_P(Facts, TermsOfAnAddressMayCancel) {
  const auto in = buffer(table<cl_int>(4096, [](int i) { return i + 9; }));
  constexpr int first_row = INT32_MAX - 3;
  const auto rows = buffer(table<cl_int>(64, [](int i) { return first_row + i * 3 % 4; }));
  EXPECT_EQ(
      results(R"(kernel void k(global int* out, global int* in, global int* rows, long origin) {
                         int i = get_global_id(0);
                         out[i] = in[rows[i] * 1000L + origin + i];
                       })",
              64, 64, in, rows, cl_long{first_row} * -1000),
      table<cl_int>(64, [](int i) { return i * 3 % 4 * 1000 + i + 9; }));
}

TEST_P(Facts, ATableMayHaveAFarNegativeOffset) {
  EXPECT_EQ(results(R"(constant uchar table[4] = {5, 6, 7, 8};
                       kernel void k(global int* out, long far) {
                         out[get_global_id(0)] = table[far + get_global_id(0) - 0x7ffffff0];
                       })",
                    4, 4, cl_long{0x7fff'fff0}),
            (std::vector{5, 6, 7, 8}));
}

TEST_P(Facts, APointerInMemoryMayLeadToAHugeObject) {
  constexpr cl_uint far = 0x9000'0000;
  if (!is_cpu())
    GTEST_SKIP() << "a card would have to hold all of it";
  auto* const bytes = static_cast<uint8_t*>(clSVMAlloc(context, CL_MEM_READ_WRITE, far + 64, 0));
  ASSERT_NE(bytes, nullptr);
  std::iota(bytes + far, bytes + far + 64, 3);
  const auto address = buffer<cl_ulong>({reinterpret_cast<cl_ulong>(bytes)});
  for (const std::string pointer :
       {"(*(global uchar* global*)address)", "((global uchar*)*address)"}) {
    const Kernel k = make("kernel void k(global int* out, global ulong* address, uint far) { uint "
                          "i = get_global_id(0); out[i] = " +
                          pointer + "[far + i]; }");
    check(clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof bytes, &bytes));
    const auto out = filled<cl_int>(64);
    run(k, {64}, {}, out, address, far);
    EXPECT_EQ(read(out), table<cl_int>(64, [](int i) { return i + 3; })) << pointer;
  }
  clSVMFree(context, bytes);
}

TEST_P(Facts, ALoadOfALocalCounterComesBeforeTheOwnUpdate) {
  for (const std::string load : {"atomic_load((local atomic_int*)&counter)", "counter"})
    EXPECT_EQ(results(R"(kernel void k(global int* out) {
                           volatile local int counter;
                           if (get_local_id(0) == 0) counter = 0;
                           barrier(CLK_LOCAL_MEM_FENCE);
                           int seen = )" +
                          load + R"(, own = atomic_inc(&counter);
                           barrier(CLK_LOCAL_MEM_FENCE);
                           out[get_global_id(0)] = seen <= own;
                         })",
                      256, 256),
              std::vector(256, 1))
        << load;
}

TEST_P(Facts, TheLeastShortIsItsOwnNegative) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, global short* in) {
                         short x = in[get_global_id(0)], negative = -x, size = abs(x);
                         out[get_global_id(0)] = negative + 4 * (short)(size >> 8);
                       })",
                    2, 2, buffer<cl_short>({INT16_MIN, -300})),
            (std::vector<cl_int>{INT16_MIN - 4 * 128, 304}));
}

TEST_P(Facts, ANarrowMinimumCanBeComparedWithItsLimit) {
  EXPECT_EQ(results(R"(kernel void k(global int* out) {
                         int i = get_global_id(0);
                         if (min((char)(i * 64), (char)23) != (char)23) out[i] = 1;
                       })",
                    32, 16),
            table<cl_int>(32, [](int i) { return i % 4 == 1 ? -1 : 1; }));
}

TEST_P(Facts, SomeLanesOfAWideProductCanBeStored) {
  const auto products = filled<cl_ulong>(size_t{12} * 8);
  run(make(R"(kernel void k(global ulong* products, global uint* in) {
        int i = get_global_id(0);
        products[i * 8] = in[i == 0];
        products[i * 8 + 3] = (ulong)as_uint((float)(ushort)i) * 1089;
      })"),
      {12}, {12}, products, filled<cl_uint>(2));
  EXPECT_EQ(read(products), table<cl_ulong>(products.count, [](int at) {
              const int item = at / 8;
              return at % 8 == 3 ? cl_ulong{std::bit_cast<cl_uint>(static_cast<float>(item))} * 1089
                                 : 0;
            }));
}

TEST_P(Facts, AConstantStaysInsideAnIndexThatWraps) {
  const auto in = buffer(table<cl_int>(512, std::identity()));
  for (const char* options : {"", "-cl-opt-disable"}) {
    const auto out = filled<cl_int>(32);
    run(make(R"(kernel void k(global int* out, global int* in, long middle, uint far) {
          int i = get_global_id(0);
          uint one = (i << 31) + far, other = one + 0x80000000u;
          out[i] = in[(long)(char)(i * 128 + 128) + middle];
          if (one < 512) out[i] += 1000 * in[(int)one];
          if (other < 512) out[i] += 2000 * in[(int)other];
        })",
             options),
        {32}, {32}, out, in, cl_long{300}, cl_uint{7});
    EXPECT_EQ(read(out), table<cl_int>(32, [](int i) { return i % 2 == 0 ? 7172 : 14300; }));
  }
}

TEST_P(Facts, APlainLoadUnderALockDiffersInAGroup) {
  if (!is_cpu())
    GTEST_SKIP() << "a card's warp may wait for the barrier before its lane frees the lock";
  const auto words = filled<cl_int>(2);
  std::vector<cl_int> tickets = results(R"(kernel void k(global int* out, global int* words) {
      global atomic_int* lock = (global atomic_int*)words;
      while (atomic_exchange(lock, 1) != 0) {}
      int ticket = words[1];
      words[1] = ticket + 1;
      atomic_store(lock, 0);
      barrier(CLK_GLOBAL_MEM_FENCE);
      out[get_global_id(0)] = ticket;
    })",
                                        16, 16, words);
  std::ranges::sort(tickets);
  EXPECT_EQ(tickets, table<cl_int>(16, std::identity()));
}

TEST_P(Facts, WorkItemsLeaveALoopWithTwoEntriesAtDifferentTimes) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, global int* log, int start) {
                         int i = get_local_id(0), trips = 0;
                         switch (start) do {
                           case 0: log[i] += 3;
                           case 1: log[i] *= 5;
                         } while (++trips < i % 7);
                         barrier(CLK_GLOBAL_MEM_FENCE);
                         out[i] = trips;
                       })",
                    32, 32, filled<cl_uint>(32), 1),
            table<cl_int>(32, [](int i) { return std::max(1, i % 7); }));
}

TEST_P(Facts, AVariableThatFewSetSurvivesABarrier) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, global const int* in, int few) {
                         int i = get_local_id(0), value;
                         if (i < few) { value = in[0]; out[i] = 0; }
                         barrier(CLK_GLOBAL_MEM_FENCE);
                         if (i < few) out[i] += value;
                       })",
                    64, 64, filled<cl_int>(1, 77), 3),
            table<cl_int>(64, [](int i) { return i < 3 ? 77 : -1; }));
}

TEST_P(Facts, OneLaneStoresOnlyItsOwnByte) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, global const int* in) {
                         local uchar bytes[16];
                         int i = get_local_id(0), last = 7.5f;
                         bytes[i] = bytes[i + 8] = 1;
                         barrier(CLK_LOCAL_MEM_FENCE);
                         if (i == last) bytes[get_local_id(0)] = in[i];
                         barrier(CLK_LOCAL_MEM_FENCE);
                         out[i] = bytes[i + 4];
                       })",
                    8, 8, filled<cl_int>(8, 0x0504'0302)),
            (std::vector{1, 1, 1, 2, 1, 1, 1, 1}));
}

TEST_P(Facts, DividingByZeroLeavesALaterTestAlone) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, global int* waste) {
                         int i = get_global_id(0), divisor = waste[i] + i % 3;
                         waste[i] = 100 / divisor;
                         out[i] = divisor == 0 ? 7 : waste[i];
                       })",
                    64, 64, filled<cl_int>(64)),
            table<cl_int>(64, [](int i) { return i % 3 == 0 ? 7 : 100 / (i % 3); }));
}

TEST_P(Facts, LanesMeetAgainAfterTheyHaveParted) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, volatile global int* counter, int rounds) {
                         int i = get_global_id(0), total = 0;
                         for (int round = 0; round < rounds + get_sub_group_local_id() % 2; ++round) {
                           for (int old = *counter; i % 3 && atomic_cmpxchg(counter, old, old + 1) != old;)
                             old = *counter;
                           total += sub_group_non_uniform_reduce_add(2) * 4 / get_sub_group_size();
                         }
                         for (int round = 0; round < rounds; ++round) {
                           if (i % 5 == round) total += 0 * sub_group_broadcast_first(i);
                           total += work_group_reduce_add(100);
                         }
                         out[i] = total;
                       })",
                    128, 64, filled<cl_int>(1), 3),
            table<cl_int>(128, [](int i) { return 3 * 8 + i % 2 * 4 + 3 * 6400; }));
}

TEST_P(Facts, LanesMeetInALoopThatOthersHaveLeft) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, volatile global int* counter) {
                         int i = get_global_id(0), trips = 0, lanes = 0;
                         do {
                           int old;
                           do old = *counter; while (atomic_cmpxchg(counter, old, old + 1) != old);
                           lanes = sub_group_ballot(1).x & 15;
                         } while (++trips <= i % 4);
                         barrier(CLK_GLOBAL_MEM_FENCE);
                         out[i] = lanes;
                       })",
                    64, 64, filled<cl_int>(1)),
            table<cl_int>(64, [](int i) { return 15 << i % 4 & 15; }));
}

TEST_P(Facts, NoLocalObjectIsNullAndNullStaysNull) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, int keep) {
                         local int cells[32];
                         local int* local links[32];
                         int i = get_local_id(0);
                         cells[i] = i + 1;
                         links[i] = i % 2 ? 0 : cells + i;
                         barrier(CLK_LOCAL_MEM_FENCE);
                         int* any = keep ? (int*)links[31 - i] : (int*)out;
                         local int* back = (local int*)any;
                         out[i] = (any ? *any : 0) + (back ? 100 : 0) + (links + keep - 1 ? 1000 : 0);
                       })",
                    32, 32, 1),
            table<cl_int>(32, [](int i) { return i % 2 == 0 ? 1000 : 1100 + 32 - i; }));
}

TEST_P(Facts, APointerMayBeNullOnEveryPath) {
  EXPECT_EQ(results(R"(kernel void k(global int* out, int rounds) {
                         private int* own = 0;
                         int* any = 0;
                         for (int round = 0; round < rounds; ++round) {
                           own = get_global_id(0) == round ? own : 0;
                           any = get_global_id(0) == 2 * round ? any : 0;
                         }
                         out[get_global_id(0)] = ((rounds > 1 ? (int*)own : (int*)out) == 0) + ((rounds > 2 ? any : (int*)out) == 0);
                       })",
                    4, 4, 2),
            std::vector(4, 1));
}

TEST_P(Facts, AtomicSumsKeepDenormals) {
  // To a denormal, more of them and zeros; and two normal numbers whose difference is denormal.
  const auto sums = buffer<cl_uint>({500, 600, 0x0080'0005});
  run(make(R"(kernel void k(global atomic_float* sums, uint4 addends) {
        atomic_fetch_add(sums, as_float(addends.x));
        atomic_fetch_add(sums + 1, as_float(addends.y));
        if (get_global_id(0) == 0) atomic_fetch_add(sums + 2, as_float(addends.z));
      })"),
      {64}, {64}, sums, cl_uint4{{2, 0, 0x8080'0000, 0}});
  EXPECT_EQ(read(sums), (std::vector<cl_uint>{628, 600, 5}));
}

using CheckedMode = Fixture;

// In this mode a kernel is hot at once: its fourth launch knows the integers.
TEST_F(CheckedMode, RelaxedResultsKeepTheirBitsInAHotVariant) {
  const Kernel k = kernel(R"(kernel void k(global float2* out, int n, int zero) {
    float x = get_global_id(0) - 100.0f;
    out[get_global_id(0)] = (float2)(x / n * 3 * n, x * zero);
  })",
                          "-cl-fast-relaxed-math -cl-weft-verify-facts");
  const auto out = filled<cl_ulong>(256);
  run(k, {256}, {}, out, 7, 0);
  const std::vector<cl_ulong> first = read(out);
  EXPECT_NEAR(std::bit_cast<float>(static_cast<uint32_t>(first[101])), 3, 1e-5);
  for (int launch = 0; launch < 5; ++launch) {
    run(k, {256}, {}, out, 7, 0);
    EXPECT_EQ(read(out), first) << launch;
  }
}

TEST_F(CheckedMode, AFalseClaimFailsTheLaunchAndNamesItsLine) {
  const Kernel k = kernel("kernel void k(global int* out, int shift) {\n"
                          "  int i = get_global_id(0);\n"
                          "  out[i + shift] = i;\n"
                          "}",
                          "-cl-weft-verify-facts");
  const auto out = filled<cl_int>(64);
  try {
    run(k, {64}, {}, out, 1);
    ADD_FAILURE() << "the launch succeeded";
  } catch (const std::runtime_error& error) {
    EXPECT_NE(std::string(error.what()).find("false at line 3 (alias scopes"), std::string::npos)
        << error.what();
  }
  run(k, {64}, {}, out, 0);
  EXPECT_EQ(read(out), table<cl_int>(64, std::identity()));
}

TEST_F(CheckedMode, PrintfStillWorks) {
  const Kernel k = kernel(R"(kernel void k(global int* in) { printf("%d %s\n", *in, "kept"); })",
                          "-cl-weft-verify-facts");
  testing::internal::CaptureStdout();
  run(k, {1}, {}, filled<cl_int>(1, 42));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "42 kept\n");
}

} // namespace
} // namespace weft::test
