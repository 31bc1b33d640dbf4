#include "workloads.hpp"
#include "routines.hpp"

namespace weft::bench {

const std::vector<Workload>& workloads() {
  constexpr size_t k = 1 << 10, m = 1 << 20;
  const auto reals = [](size_t count) { return Array{Array::real, count}; };
  const auto words = [](size_t count) { return Array{Array::word, count}; };
  const auto bytes = [](size_t count) { return Array{Array::byte, count}; };
  static const std::vector<Workload> all{
      {"barrier",
       "dot_product",
       {32 * k},
       {128},
       {reals(256), reals(8 * m), reals(8 * m), 8 << 20}},
      {"barrier", "tree_scan", {2 * m}, {256}, {words(4 * m), words(4 * m)}},
      {"barrier", "tiled_potential", {8 * k}, {64}, {reals(8 * k), reals(32 * k), 8 << 10}},
      {"barrier", "tiled_blur", {2000, 2000}, {16, 16}, {reals(4 * m), reals(4 * m), 2000}},
      {"barrier", "softmax", {256 * k}, {64}, {reals(4 * m), reals(4 * m), 1000}},
      {"divergent", "julia", {k, k}, {}, {reals(m), 1024}},
      {"divergent", "ray_march", {k, k}, {8, 8}, {reals(m), 1024}},
      {"divergent", "trial_division", {128 * k}, {}, {words(128 * k)}},
      {"integer", "dartboard", {64 * k}, {64}, {words(64 * k), 1000}},
      {"integer", "stream_cipher", {256 * k}, {}, {words(4 * m), words(16)}},
      {"integer", "table_checksum", {64 * k}, {}, {words(64 * k), bytes(8 * m), words(256), 100}},
      {"irregular",
       "nearest_centre",
       {64 * k},
       {128},
       {words(64 * k), reals(512 * k), reals(256), 32, 8}},
      {"irregular",
       "padded_sparse",
       {250'000},
       {},
       {reals(256 * k), words(4 * m), reals(4 * m), reals(64 * k), 16}},
      {"irregular", "tree_walk", {m}, {}, {words(m), words(m), words(4096)}},
      {"irregular", "insertion_sort", {256 * k}, {}, {words(256 * k), words(257 * k)}},
      {"math", "great_circle", {4 * m}, {}, {reals(4 * m), reals(8 * m), 0.9F, 0.1F}},
      {"math", "activation", {2 * m}, {}, {reals(2 * m), reals(2 * m)}},
      {"math", "pendulum", {16 * k}, {64}, {reals(16 * k), reals(16 * k), 100}},
      {"math", "plain_product", {576, 576}, {16, 16}, {reals(m), reals(m), reals(m), 576}},
      {"math", "row_first_product", {400, 400}, {}, {reals(m), reals(m), reals(m), 400}},
      {"spellings", "smooth_clamped", {2000, 2000}, {}, {reals(4 * m), reals(4 * m), 2000}},
      {"spellings", "smooth_reflected", {2000, 2000}, {}, {reals(4 * m), reals(4 * m), 2000}},
      {"spellings", "smooth_row_first", {2000, 2000}, {}, {reals(4 * m), reals(4 * m), 2000}},
      {"spellings", "smooth_flat", {4'000'000}, {}, {reals(4 * m), reals(4 * m), 2000}},
      {"spellings", "blocked_product", {80, 80}, {16, 8}, {reals(m), reals(m), reals(m), 640}},
      {"spellings", "float8_series", {128 * k}, {}, {reals(m), reals(m), 100}},
      {"spellings", "records", {m}, {}, {reals(5 * m), reals(5 * m), 0.01F}},
      {"spellings", "swapped_arrays", {16 * k}, {64}, {reals(16 * k), reals(17 * k), 40, 40}},
      {"spellings", "own_row", {4096}, {64}, {reals(4 * m), reals(4 * m), 1000}},
      {"spellings", "groups_of_one", {2 * m}, {1}, {reals(2 * m), reals(2 * m)}},
      {"spellings", "lone_workers", {16 * k}, {1}, {reals(16 * k), reals(17 * k), 20}},
      {"spellings", "special_functions", {256 * k}, {}, {reals(256 * k), reals(256 * k)}},
      {"spellings", "long_indices", {256 * k}, {}, {words(256 * k), reals(257 * k), 50}},
      {"spellings", "volume_laplacian", {4'096'000}, {}, {reals(4 * m), reals(4 * m), 160}},
      {"spellings", "channels", {6 * m}, {}, {bytes(6 * m), bytes(7 * m), 2000}},
      {"stencil", "life", {2000, 2000}, {16, 16}, {bytes(4 * m), bytes(4 * m), 2000}},
      {"stencil", "edges", {4000, 4000}, {32, 8}, {bytes(16 * m), bytes(16 * m), 4000}},
      {"stencil", "heat", {4'000'000}, {}, {reals(4 * m), reals(4 * m), 2000}},
      {"stencil", "row_filter", {1920, 1080}, {}, {reals(2 * m), reals(2 * m), reals(17), 8}},
      {"streaming", "vector_sum", {2 * m}, {256}, {reals(8 * m), reals(8 * m), reals(8 * m)}},
      {"streaming", "grey", {8 * m}, {}, {bytes(8 * m), bytes(24 * m)}},
      {"streaming", "row_sums", {3000}, {}, {reals(3000), reals(9 * m), reals(3000), 3000}},
      {"streaming", "plain_transpose", {2000, 2000}, {16, 16}, {reals(4 * m), reals(4 * m), 2000}},
  };
  return all;
}

const std::vector<Workload>& host_routines() {
  constexpr size_t m = 1 << 20;
  static const std::vector<Workload> all{
      routine("host", "1000_round_trips", launch_and_wait, {Array::word, 64}),
      routine("host", "1000_launches", launch_back_to_back, {Array::word, 64}),
      routine("host", "write_256_mib", write_pageable, {Array::word, 64 * m}),
      routine("host", "read_256_mib", read_pageable, {Array::word, 64 * m}),
      routine("clblast", "sgemm_1024", clblast_product, {Array::real, m}),
      routine("clblast", "sdot", clblast_dot, {Array::real, 16 * m}),
      routine("clblast", "somatcopy", clblast_transpose, {Array::real, 4 * m})};
  return all;
}

} // namespace weft::bench
