// Functions that stay out of line, and recursion.
#include "fixture.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace weft::test {
namespace {

using testing::HasSubstr;

/// The parameter is a build option.
class Calls : public Fixture, public testing::WithParamInterface<const char*> {
protected:
  /// Runs a kernel with one buffer of ints, in whole and in partial vectors.
  template <class Function>
  void expect_values(const std::string& text, Function expected) {
    const Kernel k = kernel(text, fmt::format("-cl-std=CL3.0 {}", GetParam()));
    for (const size_t local : {32, 21}) {
      const auto out = filled<int>(3 * local, -1);
      run(k, {3 * local}, {local}, out);
      EXPECT_EQ(read(out), table<int>(3 * local, expected)) << "in groups of " << local;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, Calls,
                         testing::Values("", "-cl-opt-disable -g -cl-weft-keep-calls",
                                         "-cl-weft-keep-calls -cl-weft-always-vectorise "
                                         "-cl-weft-verify-facts"));

TEST_P(Calls, OnlyTheCallersRunAHelper) {
  expect_values(R"(
    int3 mark(global int* place, int limit, int own) {
      if (own > limit) return (int3)(1, 2, own);
      *place = 100 * get_global_id(0);
      return (int3)(0, 0, 7 / (own + 1));
    }
    kernel void k(global int* out) {
      int i = get_global_id(0);
      if (i % 3 == 0) {
        int3 v = mark(out + i, 40, i);
        out[i] += v.x + v.y + v.z;
      }
      if (i == 5) mark(out + i, i, 0);
    })",
                [](int i) {
                  return i == 5 ? 500 : i % 3 != 0 ? -1 : i > 40 ? 2 + i : 100 * i + 7 / (i + 1);
                });
}

TEST_P(Calls, HelpersShareAndSwapTheirCallersArrays) {
  expect_values(R"(
    typedef struct { int a[5]; } Five;
    void add(int* to, const int* from, int* count) {
      for (int j = 0; j < 5; ++j) to[j] += from[(j + 1) % 5];
      if (count) ++*count;
    }
    Five doubled(Five copy) { add(copy.a, copy.a, 0); return copy; }
    kernel void k(global int* out) {
      int i = get_global_id(0), count = 0;
      Five one = {{i, 1, 2, 3, 4}}, two = {{0}};
      int *p = one.a, *q = two.a;
      for (int round = 0; round < i % 4; ++round) { add(q, p, &count); int* t = p; p = q; q = t; }
      out[i] = doubled(one).a[i % 5] + one.a[i % 5] + 1000 * count;
    })",
                [](int i) {
                  using Five = std::array<int, 5>;
                  const auto add = [](Five& to, const Five& from) {
                    for (int j = 0; j < 5; ++j)
                      to[j] += from[(j + 1) % 5];
                  };
                  std::array<Five, 2> both{Five{i, 1, 2, 3, 4}, Five{}};
                  for (int round = 0; round < i % 4; ++round)
                    add(both[1 - round % 2], both[round % 2]);
                  Five copy = both[0];
                  add(copy, copy);
                  return copy[i % 5] + both[0][i % 5] + 1000 * (i % 4);
                });
}

TEST_P(Calls, OneHelperServesEveryAddressSpace) {
  expect_values(R"(
    int bump(int* p) { return ++*p + (to_local(p) ? 100 : to_private(p) ? 1000 : 0); }
    int wait_and_read(local int* p) { barrier(CLK_LOCAL_MEM_FENCE); return *p; }
    kernel void k(global int* out) {
      local int shared[32];
      int i = get_global_id(0), l = get_local_id(0), own = i;
      shared[l] = 5;
      int sum = bump(&own) + bump(shared + l) + bump(out + i);
      sum += bump(i % 2 ? (int*)&own : (int*)(out + i));
      out[i] = sum + wait_and_read(shared + (l + 1) % get_local_size(0));
    })",
                [](int i) { return 1001 + i + 106 + (i % 2 != 0 ? 1002 + i : 1) + 6; });
}

TEST_P(Calls, ALockCanBeTakenInOneHelperAndFreedInAnother) {
  const auto words = filled<int>(2);
  run(kernel(R"(
    bool try_lock(global int* lock) { return atomic_cmpxchg(lock, 0, 1) == 0; }
    void unlock(global int* lock) { mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(lock, 0); }
    kernel void k(global int* words) {
      for (bool done = false; !done;)
        if (try_lock(words)) { ++*(volatile global int*)(words + 1); unlock(words); done = true; }
    })",
             GetParam()),
      {64}, {32}, words);
  EXPECT_EQ(read(words), (std::vector{0, 64}));
}

TEST_P(Calls, RecursionKeepsEachLevelsValues) {
  expect_values(R"(
    int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    int odd(int n);
    int even(int n) { return n == 0 ? 1 : 3 * odd(n - 1) - n; }
    int odd(int n) { return n == 0 ? 0 : even(n - 1) ^ n; }
    void chain(int* above, int n) { int own[2] = {n, 0}; if (n) chain(own + 1, n - 1); *above = own[0] + 2 * own[1]; }
    kernel void k(global int* out) {
      int i = get_global_id(0), top;
      chain(&top, i % 9);
      out[i] = fibonacci(i % 12) + even(i % 20) + odd(i % 7) + top;
    })",
                [](int i) {
                  const auto alternate = [](int n, bool even) {
                    int value = even == (n % 2 == 0) ? 1 : 0;
                    for (int level = 1; level <= n; ++level)
                      value = even == ((n - level) % 2 == 0) ? 3 * value - level : value ^ level;
                    return value;
                  };
                  int fibonacci = 0, next = 1, top = 0;
                  for (int n = 0; n < i % 12; ++n)
                    next += std::exchange(fibonacci, next);
                  for (int n = 0; n <= i % 9; ++n)
                    top = n + 2 * top;
                  return fibonacci + alternate(i % 20, true) + alternate(i % 7, false) + top;
                });
}

TEST_P(Calls, TailCallsHaveNoLimit) {
  expect_values(R"(
    int count(int n, int sum) { return n == 0 ? sum : count(n - 1, sum + 2); }
    kernel void k(global int* out) { out[get_global_id(0)] = count(2000, get_global_id(0)); })",
                [](int i) { return 4000 + i; });
}

TEST_P(Calls, RecursionPastItsLimitFailsTheLaunch) {
  const Kernel k = kernel(R"(
    uint deep(uint n) { uint a[40]; for (int j = 0; j < 40; ++j) a[j] = n + j; return n ? deep(n - 1) % 7 + a[n % 40] : 0; }
    kernel void k(global uint* out, uint n) { out[get_global_id(0)] = deep(n); })",
                          GetParam());
  const auto out = filled<cl_uint>(8);
  cl_uint expected = 0;
  for (cl_uint n = 1; n < 64; ++n)
    expected = expected % 7 + n + n % 40;
  run(k, {8}, {}, out, 63);
  EXPECT_EQ(read(out), std::vector<cl_uint>(8, expected));
  EXPECT_THAT([&] { run(k, {8}, {}, out, 64); },
              testing::ThrowsMessage<std::exception>(HasSubstr("deeper than the 64 levels")));
}

TEST_P(Calls, ATrapFailsTheLaunchAndNothingElse) {
  const Kernel k = kernel(R"(
    __attribute__((noinline)) uint checked(uint i, uint bad) { if (i == bad) __builtin_trap(); return i; }
    kernel void k(global uint* out, uint bad) {
      local uint shared[8];
      const uint i = get_global_id(0);
      shared[i] = checked(i, bad) + checked(i, bad + 100);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (bad == 9) __builtin_debugtrap();
      out[i] = shared[7 - i];
    })",
                          GetParam());
  const auto out = filled<cl_uint>(8);
  for (const cl_uint bad : {0, 5, 9})
    EXPECT_THAT([&] { run(k, {8}, {8}, out, bad); },
                testing::ThrowsMessage<std::exception>(HasSubstr("reached a trap")));
  run(k, {8}, {8}, out, 8);
  EXPECT_EQ(read(out), (std::vector<cl_uint>{14, 12, 10, 8, 6, 4, 2, 0}));
}

using Helpers = Fixture;

TEST_F(Helpers, RecursionThatMeetsOtherWorkItemsIsRefused) {
  for (const char* meeting : {"barrier(CLK_LOCAL_MEM_FENCE)", "n += sub_group_any(n)"})
    EXPECT_THAT(
        [&] {
          build(fmt::format("int meet(int n) {{ {}; return n; }}\n"
                            "int f(int n) {{ return n ? f(meet(n) - 2) * 3 + 1 : 0; }}\n"
                            "kernel void k(global int* p) {{ *p = f(*p); }}",
                            meeting),
                "-cl-std=CL3.0");
        },
        testing::ThrowsMessage<std::exception>(HasSubstr("'f' is recursive")));
}

// Inlined, it would have over a hundred million instructions.
TEST_F(Helpers, ALongFunctionIsCompiledOnce) {
  std::string text = "uint f0(uint x) {";
  for (int i = 1; i < 32; ++i)
    text += fmt::format("x = rotate(x, {0}u) * 5 + {0};", i);
  text += "return x; }\n";
  for (int level = 1; level <= 20; ++level)
    text += fmt::format("uint f{}(uint x) {{ return x & {} ? f{}(x) : f{}(x + 1) + 1; }}\n", level,
                        1 << level % 5, level - 1, level - 1);
  const auto out = filled<cl_uint>(40);
  run(kernel(text +
             "kernel void k(global uint* p) { p[get_global_id(0)] = f20(get_global_id(0)); }"),
      {40}, {}, out);
  EXPECT_EQ(read(out), table<cl_uint>(40, [](cl_uint x) {
              cl_uint added = 0;
              for (int level = 20; level > 0; --level)
                if ((x & 1U << level % 5) == 0)
                  ++x, ++added;
              for (int i = 1; i < 32; ++i)
                x = std::rotl(x, i) * 5 + i;
              return x + added;
            }));
}

// On the CPU, its code is cut into several functions.
TEST_F(Helpers, AVeryLongKernelKeepsItsValues) {
  constexpr int steps = 450;
  std::string text = "kernel void k(global uint* p, global uint* in) { uint i = get_global_id(0), "
                     "first = in[i], x = i;";
  for (int step = 0; step < steps; ++step)
    text += fmt::format("for (uint j = x % 3; j < 2; ++j) x += in[(x + {0}) % 50] ^ {0};", step);
  const auto out = filled<cl_uint>(50);
  run(kernel(text + "p[i] = x + first; }", "-cl-weft-always-vectorise"), {50}, {}, out,
      buffer(table<cl_uint>(50, [](cl_uint i) { return i * i; })));
  EXPECT_EQ(read(out), table<cl_uint>(50, [](cl_uint i) {
              cl_uint x = i;
              for (cl_uint step = 0; step < steps; ++step)
                for (cl_uint j = x % 3; j < 2; ++j)
                  x += (x + step) % 50 * ((x + step) % 50) ^ step;
              return x + i * i;
            }));
}

TEST_F(Helpers, OptDisableUsesNoLicence) {
  const auto x = buffer<float>({1, 49, 5, 7});
  run(kernel("kernel void k(global float* x) { x[0] = x[0] + 0x1p30f - 0x1p30f; x[1] /= 49; }",
             "-cl-opt-disable -cl-fast-relaxed-math -cl-fp32-correctly-rounded-divide-sqrt"),
      {1}, {}, x);
  EXPECT_EQ(read(x), (std::vector<float>{0, 1, 5, 7}));
}

} // namespace
} // namespace weft::test
