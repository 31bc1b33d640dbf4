// Computations whose spelling decides what goes into the lanes, with known results.
#include "fixture.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::test {
namespace {

using Spellings = Fixture;

constexpr int width = 70, height = 48;

int value_at(int x, int y) {
  return (y * width + x) * 37 % 101;
}

TEST_F(Spellings, AStencilIsTheSameWithAnyEdgeRuleAndOrderOfIds) {
  struct Edge {
    const char* text;
    int (*inside)(int, int);
  };
  const Edge edges[] = {
      {"clamp(i, 0, n - 1)", [](int i, int n) { return std::clamp(i, 0, n - 1); }},
      {"(i = abs(i)) < n ? i : 2 * n - 2 - i",
       [](int i, int n) { return i < n ? std::abs(i) : 2 * n - 2 - i; }},
      {"i < 0 ? -1 - i : i >= n ? 2 * n - 1 - i : i",
       [](int i, int n) { return i < 0 ? -1 - i : std::min(i, 2 * n - 1 - i); }},
      {"(i + n) % n", [](int i, int n) { return (i + n) % n; }}};
  struct Ids {
    const char* text;
    Sizes global;
  };
  const Ids orders[] = {
      {"x = get_global_id(0), y = get_global_id(1)", {width, height}},
      {"y = get_global_id(0), x = get_global_id(1)", {height, width}},
      {"i = get_global_id(0), x = i % w, y = i / w", {size_t{width} * height}},
      {"x = get_global_id(0) % w, y = get_global_id(0) / w", {size_t{width} * height}}};
  const auto in = buffer(table<int>(size_t{width} * height, [](int i) { return value_at(i, 0); }));
  for (const Edge& edge : edges)
    for (const Ids& ids : orders) {
      const auto out = filled<int>(in.count);
      run(kernel(fmt::format(R"(int inside(int i, int n) {{ return {}; }}
            kernel void k(global int* out, global int* in, int w, int h) {{
              int {}, sum = 0;
              for (int d = -2; d <= 2; ++d) sum = 3 * sum + in[inside(y - d, h) * w + inside(x + d, w)];
              out[y * w + x] = sum;
            }})",
                             edge.text, ids.text)),
          ids.global, {}, out, in, width, height);
      EXPECT_EQ(read(out), table<int>(in.count,
                                      [&](int i) {
                                        int sum = 0;
                                        for (int d = -2; d <= 2; ++d)
                                          sum = 3 * sum +
                                                value_at(edge.inside(i % width + d, width),
                                                         edge.inside(i / width - d, height));
                                        return sum;
                                      }))
          << edge.text << " with " << ids.text;
    }
}

TEST_F(Spellings, GroupsWhoseRowsAreInDimensionZeroKeepTheirIds) {
  const auto out = filled<int>(size_t{12} * 40);
  run(kernel(R"(int place(void) { return get_local_id(0) * 20 + get_local_id(1); }
        kernel void k(global int* out, int w) {
          local int tile[6 * 20];
          int own[3], at = get_global_id(0) * w + get_global_id(1);
          for (int i = 0; i < w / 13; ++i) own[i] = i + at;
          tile[get_local_id(0) * 20 + get_local_id(1)] = out[at] + at;
          barrier(CLK_LOCAL_MEM_FENCE);
          out[at] = tile[119 - (get_local_id(0) * 20 + get_local_id(1))] + 1000 * own[at % 3] + place();
        })",
             "-cl-weft-keep-calls"),
      {12, 40}, {6, 20}, out, 40);
  EXPECT_EQ(read(out), table<int>(out.count, [](int at) {
              const int row = at / 40, column = at % 40;
              return (row / 6 * 6 + 5 - row % 6) * 40 + column / 20 * 20 + 19 - column % 20 +
                     1000 * (at % 3 + at) + row % 6 * 20 + column % 20;
            }));
}

TEST_F(Spellings, AWorkItemsOwnChunkMayHaveAnyLengthAndOverlapItsInput) {
  const Kernel k =
      kernel(R"(kernel void k(global uint* out, global uint* in, uint chunk, uint lag) {
    uint begin = get_global_id(0) * (chunk + lag);
    for (uint i = begin; i < begin + chunk; ++i) out[i + lag] = in[i] * 3 + 1;
  })");
  for (const cl_uint chunk : {0, 3, 64, 101})
    for (const bool in_place : {false, true}) {
      const cl_uint lag = 2, size = 24 * (chunk + lag);
      std::vector<cl_uint> input = table<cl_uint>(size, std::identity()), expected = input;
      const auto in = buffer(input), out = in_place ? in : buffer(input);
      run(k, {24}, {}, out, in, chunk, lag);
      for (cl_uint i = 0; i < size; ++i)
        if (i % (chunk + lag) < chunk)
          expected[i + lag] = (in_place ? expected : input)[i] * 3 + 1;
      EXPECT_EQ(read(out), expected) << chunk;
    }
}

TEST_F(Spellings, GroupsOfOneEachHaveLocalMemoryOfTheirOwn) {
  const Kernel k = kernel(R"(kernel void k(global int* out, int n) {
        local struct { int key; short rest[3]; } ring[5];
        local int total;
        total = get_local_id(0) + get_local_size(0);
        for (int i = 0; i < n; ++i) ring[i].key = get_group_id(0) * i, ring[i].rest[i % 3] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        int at = get_group_id(0) % n;
        total += ring[at].key + ring[at].rest[at % 3];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = total;
      })");
  for (const size_t groups : {2, 1001}) {
    const auto out = filled<int>(groups);
    run(k, {groups}, {1}, out, 5);
    EXPECT_EQ(read(out), table<int>(groups, [](int i) { return 1 + (i + 1) * (i % 5); }));
  }
}

TEST_F(Spellings, AStoreThatNoTripMakesIsNotMade) {
  const auto out = filled<int>(50, -1);
  run(kernel(R"(kernel void k(global int* out, global int* in, int n) {
        int i = get_global_id(0);
        for (int j = 0; j < n; ++j) if (in[j] == i) out[i] = j;
      })"),
      {50}, {}, out, buffer(table<int>(30, [](int j) { return j % 20 * 2; })), 30);
  EXPECT_EQ(read(out), table<int>(50, [](int i) {
              return i % 2 != 0 || i >= 40 ? -1 : i < 20 ? i / 2 + 20 : i / 2;
            }));
}

} // namespace
} // namespace weft::test
