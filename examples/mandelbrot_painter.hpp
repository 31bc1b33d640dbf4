// The devices of one context fill sub-buffers of each frame at the same time, each a band in
// proportion to its measured speed.
#pragma once

#include "picture.hpp"

#include <CL/opencl.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>
#include <numeric>

constexpr const char* source =
#include "mandelbrot.cl.inc"
    ;

constexpr int size = 720;
constexpr size_t row_bytes = size * sizeof(cl_uint);
constexpr int row_step = 277;
static_assert(std::gcd(row_step, size) == 1, "every row must be drawn once");

inline std::string lower_case(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

/// Those of the first platform that has any.
inline std::vector<cl::Device> choose_devices(cl_device_type type, const std::string& wanted) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::string names;
  bool any_matches = false;
  for (const cl::Platform& platform : platforms) {
    const std::string name = platform.getInfo<CL_PLATFORM_NAME>();
    names += "\n  " + name;
    if (lower_case(name).find(lower_case(wanted)) == std::string::npos)
      continue;
    any_matches = true;
    std::vector<cl::Device> devices;
    platform.getDevices(type, &devices);
    std::erase_if(devices, [](const cl::Device& device) {
      return device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE ||
             device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() == 0;
    });
    if (!devices.empty()) {
      std::printf("Platform: %s\n", name.c_str());
      return devices;
    }
  }
  if (!any_matches)
    throw std::runtime_error("No platform is called '" + wanted + "'. There are:" + names);
  throw std::runtime_error("There is no device of that type with double precision.");
}

struct View {
  double left;
  double top;
  double pixel;
  int limit;
};

/// Compares a diagonal of the picture with the host's own arithmetic.
inline void check_picture(const Picture& picture, const View& view) {
  for (int i = 0; i < size; ++i) {
    const double real = std::fma(i, view.pixel, view.left);
    const double imaginary = std::fma(i, -view.pixel, view.top);
    double x = 0, y = 0;
    int steps = 0;
    for (; steps < view.limit && std::fma(x, x, y * y) <= 4; ++steps)
      std::tie(x, y) =
          std::pair(std::fma(x, x, std::fma(y, -y, real)), std::fma(x + x, y, imaginary));
    const uint32_t red = steps < view.limit ? std::abs((steps * 5 + 256) % 512 * 2 - 511) / 2 : 0;
    if (picture.pixels[i * size + i] % 256 != red)
      throw std::runtime_error("The picture is wrong in row " + std::to_string(i) + '.');
  }
}

class Painter {
public:
  struct Share {
    std::string device;
    double now;
    double overall;
  };

  explicit Painter(const cl::Context& context)
      : frame_(context, CL_MEM_READ_WRITE, size * row_bytes),
        picture_(context, CL_MEM_WRITE_ONLY, size * row_bytes) {
    const cl::Program program(context, source);
    program.build();
    kernel_ = cl::Kernel(program, "mandelbrot");
    arrange_ = cl::Kernel(program, "arrange");
    for (const cl::Device& device : context.getInfo<CL_CONTEXT_DEVICES>()) {
      workers_.push_back({.device = device,
                          .queue = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE)});
      const size_t alignment = device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
      strip_ = std::lcm(strip_, static_cast<int>(alignment / std::gcd(alignment, row_bytes)));
    }
  }

  void draw(const View& view) {
    share_rows();
    int first_row = 0;
    for (Worker& worker : workers_) {
      if (worker.rows != 0)
        start_band(worker, first_row, view);
      first_row += worker.rows;
    }
    for (Worker& worker : workers_)
      if (worker.rows != 0)
        finish_band(worker);
    set_arguments(arrange_, picture_, frame_, row_step);
    queue().enqueueNDRangeKernel(arrange_, cl::NullRange, cl::NDRange(size, size));
    queue().finish();
  }

  const cl::CommandQueue& queue() const { return workers_.front().queue; }
  const cl::Buffer& pixels() const { return picture_; }

  Picture picture() const {
    Picture picture{size, size, std::vector<uint32_t>(size * size)};
    queue().enqueueReadBuffer(picture_, CL_TRUE, 0, size * row_bytes, picture.pixels.data());
    return picture;
  }

  std::vector<Share> shares() const {
    double all_rows = 0;
    for (const Worker& worker : workers_)
      all_rows += worker.rows_drawn;
    std::vector<Share> shares;
    shares.reserve(workers_.size());
    for (const Worker& worker : workers_)
      shares.push_back({worker.device.getInfo<CL_DEVICE_NAME>(), 1.0 * worker.rows / size,
                        worker.rows_drawn / all_rows});
    return shares;
  }

  void print_shares() const {
    for (const Share& share : shares())
      std::printf("%6.1f%%  %s\n", 100 * share.overall, share.device.c_str());
  }

private:
  struct Worker {
    cl::Device device;
    cl::CommandQueue queue;
    double speed = 0; ///< Rows a nanosecond; 0 until it is measured
    int rows = 0;
    double rows_drawn = 0;
    cl::Event drawing;
  };

  /// Each strip goes to the device that would be done with it first. Every device gets at least
  /// one, so that its speed stays known.
  void share_rows() {
    const auto finish = [&](const Worker& worker) {
      return worker.rows == 0 ? 0 : (worker.rows + strip_) / (worker.speed != 0 ? worker.speed : 1);
    };
    for (Worker& worker : workers_)
      worker.rows = 0;
    for (int left = size; left > 0; left -= strip_)
      std::ranges::min_element(workers_, {}, finish)->rows += std::min(strip_, left);
  }

  static void set_arguments(cl::Kernel& kernel, const auto&... arguments) {
    cl_uint index = 0;
    (kernel.setArg(index++, arguments), ...);
  }

  void start_band(Worker& worker, int first_row, const View& view) {
    const cl_buffer_region region{first_row * row_bytes, worker.rows * row_bytes};
    const cl::Buffer band = frame_.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    set_arguments(kernel_, band, first_row, row_step, view.left, view.top, view.pixel, view.limit);
    worker.queue.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(size, worker.rows),
                                      cl::NullRange, nullptr, &worker.drawing);
    worker.queue.flush();
  }

  static void finish_band(Worker& worker) {
    worker.queue.finish();
    const cl_ulong time = worker.drawing.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                          worker.drawing.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const double speed = worker.rows / static_cast<double>(time + 1);
    worker.speed = worker.speed != 0 ? (worker.speed + speed) / 2 : speed;
    worker.rows_drawn += worker.rows;
  }

  cl::Buffer frame_;
  cl::Buffer picture_;
  cl::Kernel kernel_;
  cl::Kernel arrange_;
  std::vector<Worker> workers_;
  int strip_ = 1; ///< Rows; a sub-buffer must start at a multiple of it
};
