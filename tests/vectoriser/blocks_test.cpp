// Kernels whose work-items are blocked for the registers, or whose records stay whole in the lanes.
#include "fixture.hpp"

#include <fmt/format.h>

namespace weft::test {
namespace {

class Blocks : public Fixture {
protected:
  static cl_uint value_at(size_t index) { return index * 2654435761U >> 7; }
  auto values(size_t count) const { return buffer(table<cl_uint>(count, value_at)); }
};

TEST_F(Blocks, AProductIsRightForAnyShareOfResultsAndShapeOfGroup) {
  constexpr size_t side = 96, depth = 7;
  const auto in = values(side * side);
  const auto expected = table<cl_uint>(side * side, [&](size_t i) {
    cl_uint sum = 0;
    for (size_t k = 0; k < depth; ++k)
      sum += value_at(i / side * side + k) * value_at(k * side + i % side);
    return sum;
  });
  for (const auto& [share, local] :
       {std::pair<size_t, Sizes>{1, {16, 16}}, {1, {}}, {2, {24, 2}}, {4, {8, 4}}, {6, {16, 1}}}) {
    const auto out = filled<cl_uint>(side * side);
    run(kernel(R"(kernel void k(global uint* out, global const uint* in, int side, int depth) {
          int x = get_global_id(0), y = get_global_id(1), gap = side / N;
          uint sums[N][N] = {{0}};
          for (int k = 0; k < depth; ++k)
            for (int i = 0; i < N * N; ++i)
              sums[i / N][i % N] += in[(y + i / N * gap) * side + k] * in[k * side + x + i % N * gap];
          if (get_local_size(0) % 8 == 0) barrier(CLK_LOCAL_MEM_FENCE);
          for (int i = 0; i < N * N; ++i)
            out[(y + i / N * gap) * side + x + i % N * gap] = sums[i / N][i % N];
        })",
               fmt::format("-DN={}", share)),
        {side / share, side / share}, local, out, in, int{side}, int{depth});
    EXPECT_EQ(read(out), expected) << share;
  }
}

TEST_F(Blocks, RecordsKeepTheirComponentsApart) {
  constexpr size_t items = 77, trips = 3;
  for (const size_t length : {2, 4, 8, 16})
    for (const char* type : {"uint", "ulong"}) {
      const size_t size = items * length;
      const auto out = filled<cl_uint>(size);
      run(kernel(R"(kernel void k(global uint* out, global const uint* in, int trips) {
            int i = get_global_id(0), items = get_global_size(0);
            T sum = CONVERT(LOAD(0, in)) + in[i];
            for (int t = 0; t < trips; ++t) sum = sum * in[t] + CONVERT(LOAD(t * items + i, in));
            sum.s1 += sum.s0;
            STORE(BACK(sum), i, out);
          })",
                 fmt::format("-DT={0}{1} -DCONVERT=convert_{0}{1} -DBACK=convert_uint{1} "
                             "-DLOAD=vload{1} -DSTORE=vstore{1}",
                             type, length)),
          {items}, {}, out, values(size * trips), int{trips});
      const auto sum_at = [&](size_t i) {
        cl_uint sum = value_at(i % length) + value_at(i / length);
        for (size_t t = 0; t < trips; ++t)
          sum = sum * value_at(t) + value_at(t * size + i);
        return sum;
      };
      EXPECT_EQ(read(out), table<cl_uint>(size,
                                          [&](size_t i) {
                                            return sum_at(i) +
                                                   (i % length == 1 ? sum_at(i - 1) : 0);
                                          }))
          << type << length;
    }
}

TEST_F(Blocks, AMaskedStoreToLocalMemoryLeavesItsNeighboursAlone) {
  const auto out = filled<cl_uint>(64);
  run(kernel(R"(kernel void k(global uint* out, global const uint* in, int far) {
        local uint first[3], second[64];
        int i = get_local_id(0);
        second[i] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < 3) first[i] = in[i];
        if (in[i] & 1) second[i] += 100;
        if (i >= 61) second[(i >> 3) * far - 7 * far + i] += 1000;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = second[i] + first[i % 3];
      })"),
      {64}, {64}, out, values(64), 1 << 24);
  EXPECT_EQ(read(out), table<cl_uint>(64, [](size_t i) {
              return i + value_at(i) % 2 * 100 + (i >= 61 ? 1000 : 0) + value_at(i % 3);
            }));
}

TEST_F(Blocks, AFlatIdMayBeDividedByAnyLength) {
  const Kernel k =
      kernel(R"(kernel void k(global uint* out, global const uint* in, int w, int from) {
        int i = get_global_id(0) + from;
        out[i - from] = in[i % w + 512] * 3 + in[i / w + 512];
      })");
  const auto in = values(1024);
  for (const int length : {1, 7, 32, 100, 500, -9})
    for (const int from : {0, -40}) {
      const auto out = filled<cl_uint>(400);
      run(k, {400}, {}, out, in, length, from);
      EXPECT_EQ(read(out), table<cl_uint>(400,
                                          [&](int i) {
                                            return value_at((i + from) % length + 512) * 3 +
                                                   value_at((i + from) / length + 512);
                                          }))
          << length << " from " << from;
    }
}

TEST_F(Blocks, QuotientsAreExactOnBothSidesOfWhatAFloatHolds) {
  const Kernel k = kernel(R"(kernel void k(global uint* out, global const uint* in, uint top) {
        uint i = get_global_id(0), d = in[i] % 4093 + 1, n = top - top % d - i % 2;
        out[i] = n / d ^ n % d << 20 ^ mul_hi(n, in[i]);
      })");
  const auto in = values(512);
  for (const cl_uint top : {9000U, (1U << 23) - 1, (1U << 24) - 1, 1U << 25, UINT32_MAX}) {
    const auto out = filled<cl_uint>(512);
    run(k, {512}, {}, out, in, top);
    EXPECT_EQ(read(out),
              table<cl_uint>(512,
                             [&](cl_uint i) {
                               const cl_uint d = value_at(i) % 4093 + 1, n = top - top % d - i % 2;
                               return n / d ^ n % d << 20 ^ uint64_t { n } * value_at(i) >> 32;
                             }))
        << top;
  }
}

} // namespace
} // namespace weft::test
