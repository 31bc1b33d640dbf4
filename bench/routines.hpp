// Work that is more than one launch of a kernel: the host's side, CLBlast and OpenGL.
#pragma once

#include "workloads.hpp"

#include <CL/opencl.hpp>

namespace weft::bench {

/// What a routine works with. It leaves its result in `output`, which starts as random as `input`.
struct Setting {
  cl::Context context;
  cl::CommandQueue queue;
  cl::Buffer input;
  cl::Buffer output;
  size_t words = 0; ///< In each of the two

  size_t bytes() const { return words * sizeof(cl_uint); }
  /// Of a square with that many words.
  size_t side() const;
};

/// In milliseconds, over 0.3 s and at least five runs, after one that does not count.
double median_time(const std::function<void()>& run);

double launch_and_wait(Setting& setting);
double launch_back_to_back(Setting& setting);
double write_pageable(Setting& setting);
double read_pageable(Setting& setting);

double clblast_product(Setting& setting);
double clblast_dot(Setting& setting);
double clblast_sum(Setting& setting);
double clblast_transpose(Setting& setting);

/// These time a frame: OpenGL changes a corner of the object, and OpenCL acquires it, fills
/// another corner, releases it and finishes.
double share_buffer(Setting& setting);
double share_texture(Setting& setting);

} // namespace weft::bench
