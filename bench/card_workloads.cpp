#include "routines.hpp"
#include "workloads.hpp"

namespace weft::bench {
namespace {

constexpr size_t k = 1 << 10, m = 1 << 20;

Array reals(size_t count) {
  return {Array::real, count};
}
Array words(size_t count) {
  return {Array::word, count};
}
Array bytes(size_t count) {
  return {Array::byte, count};
}

} // namespace

const std::vector<Workload>& card_workloads() {
  // clang-format off
  static const std::vector<Workload> all{
      {"barrier", "dot_product", {256 * k}, {128}, {reals(2 * k), reals(128 * m), reals(128 * m), 128 << 20}},
      {"barrier", "tree_scan", {32 * m}, {256}, {words(64 * m), words(64 * m)}},
      {"barrier", "tiled_potential", {64 * k}, {64}, {reals(64 * k), reals(256 * k), 64 << 10}},
      {"barrier", "tiled_blur", {8000, 8000}, {16, 16}, {reals(62 * m), reals(62 * m), 8000}},
      {"barrier", "softmax", {4 * m}, {64}, {reals(63 * m), reals(63 * m), 1000}},
      {"divergent", "julia", {8 * k, 8 * k}, {}, {reals(64 * m), 8192}},
      {"divergent", "ray_march", {4 * k, 4 * k}, {8, 8}, {reals(16 * m), 4096}},
      {"divergent", "trial_division", {2 * m}, {}, {words(2 * m)}},
      {"integer", "dartboard", {2 * m}, {64}, {words(2 * m), 1000}},
      {"integer", "stream_cipher", {8 * m}, {}, {words(128 * m), words(16)}},
      {"integer", "table_checksum", {2 * m}, {}, {words(2 * m), bytes(200 * m), words(256), 100}},
      {"irregular", "nearest_centre", {4 * m}, {128}, {words(4 * m), reals(32 * m), reals(256), 32, 8}},
      {"irregular", "padded_sparse", {4'000'000}, {}, {reals(4 * m), words(64 * m), reals(64 * m), reals(64 * k), 16}},
      {"irregular", "tree_walk", {64 * m}, {}, {words(64 * m), words(64 * m), words(4096)}},
      {"irregular", "insertion_sort", {8 * m}, {}, {words(8 * m), words(9 * m)}},
      {"math", "great_circle", {64 * m}, {}, {reals(64 * m), reals(128 * m), 0.9F, 0.1F}},
      {"math", "activation", {64 * m}, {}, {reals(64 * m), reals(64 * m)}},
      {"math", "pendulum", {2 * m}, {64}, {reals(2 * m), reals(2 * m), 100}},
      {"math", "plain_product", {2000, 2000}, {16, 16}, {reals(4 * m), reals(4 * m), reals(4 * m), 2000}},
      {"math", "row_first_product", {1200, 1200}, {}, {reals(2 * m), reals(2 * m), reals(2 * m), 1200}},
      {"stencil", "life", {12'000, 12'000}, {16, 16}, {bytes(140 * m), bytes(140 * m), 12'000}},
      {"stencil", "edges", {16'000, 16'000}, {32, 8}, {bytes(250 * m), bytes(250 * m), 16'000}},
      {"stencil", "heat", {100'000'000}, {}, {reals(96 * m), reals(96 * m), 10'000}},
      {"stencil", "row_filter", {7680, 8640}, {}, {reals(64 * m), reals(64 * m), reals(17), 8}},
      {"streaming", "vector_sum", {16 * m}, {256}, {reals(64 * m), reals(64 * m), reals(64 * m)}},
      {"streaming", "grey", {128 * m}, {}, {bytes(128 * m), bytes(384 * m)}},
      {"streaming", "row_sums", {10'000}, {}, {reals(10'000), reals(96 * m), reals(10'000), 10'000}},
      {"streaming", "plain_transpose", {8000, 8000}, {16, 16}, {reals(62 * m), reals(62 * m), 8000}},
      {"card", "byte_blur", {12'000, 8000}, {}, {bytes(92 * m), bytes(92 * m), 12'000, 8000}},
      {"card", "byte_median", {12'000, 8000}, {16, 16}, {bytes(92 * m), bytes(92 * m), 11'999, 7999}},
      {"card", "byte_erosion", {8000, 8000}, {16, 16}, {bytes(62 * m), bytes(62 * m), 8000, 8000, 2}},
      {"card", "wide_polynomial", {12 * m}, {}, {reals(96 * m), reals(96 * m), reals(40), 40}},
      {"card", "wide_blend", {8 * m}, {}, {reals(64 * m), reals(64 * m), reals(64 * m)}},
      {"card", "random_walk", {2 * m}, {128}, {reals(2 * m), 0.001F, 200}},
      {"card", "row_softmax", {64 * k}, {}, {reals(63 * m), reals(63 * m), 1000}},
      {"card", "own_stretch", {128 * k}, {128}, {reals(64 * m), reals(64 * m), 500}},
      {"card", "most_frequent", {m}, {}, {words(m), bytes(200 * m), 200}},
  };
  // clang-format on
  return all;
}

const std::vector<Workload>& card_routines() {
  static const std::vector<Workload> all{
      routine("host", "1000_round_trips", launch_and_wait, words(64)),
      routine("host", "1000_launches", launch_back_to_back, words(64)),
      routine("host", "write_256_mib", write_pageable, words(64 * m)),
      routine("host", "read_256_mib", read_pageable, words(64 * m)),
      routine("clblast", "sgemm_4096", clblast_product, reals(16 * m)),
      routine("clblast", "sgemm_1024", clblast_product, reals(m)),
      routine("clblast", "sdot", clblast_dot, reals(64 * m)),
      routine("clblast", "ssum", clblast_sum, reals(64 * m)),
      routine("clblast", "somatcopy", clblast_transpose, reals(64 * m)),
      routine("gl", "buffer_256_mib", share_buffer, words(64 * m)),
      routine("gl", "texture_1440", share_texture, words(1440UL * 1440)),
      routine("gl", "texture_8192", share_texture, words(64 * m))};
  return all;
}

} // namespace weft::bench
