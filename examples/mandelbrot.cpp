// Zooms into the Mandelbrot set. The devices of one context fill sub-buffers of each frame at the
// same time, each a band in proportion to its measured speed.
#include "opencl_errors.hpp"

#include <png.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstring>
#include <getopt.h>
#include <numeric>
#include <unistd.h>

namespace {

constexpr const char* usage =
    "usage: weft-mandelbrot [cpu|gpu|all] [--platform NAME] [--frames N] [--output FILE.png]";

constexpr const char* source =
#include "mandelbrot.cl.inc"
    ;

constexpr int size = 720;
constexpr size_t row_bytes = size * sizeof(cl_uint);
constexpr int row_step = 277;
static_assert(std::gcd(row_step, size) == 1, "every row must be drawn once");

/// A point whose orbit falls into a cycle, so that there are spirals around it at every depth.
constexpr double goal_x = -0.7756837680090538;
constexpr double goal_y = 0.13646736829469008;
constexpr double zoom = 1.25;

struct Options {
  cl_device_type type = CL_DEVICE_TYPE_ALL;
  std::string platform;
  int frames = INT_MAX;
  std::string output = "mandelbrot.png";
};

Options parse_options(int argc, char** argv) {
  constexpr option known[] = {{"platform", required_argument, nullptr, 'p'},
                              {"frames", required_argument, nullptr, 'f'},
                              {"output", required_argument, nullptr, 'o'},
                              {"help", no_argument, nullptr, 'h'},
                              {}};
  Options options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", known, nullptr)) != -1;) {
    if (letter == 'p') {
      options.platform = optarg;
    } else if (letter == 'o') {
      options.output = optarg;
    } else if (letter == 'f') {
      const auto [end, error] =
          std::from_chars(optarg, optarg + std::strlen(optarg), options.frames);
      if (error != std::errc() || *end != '\0' || options.frames < 1)
        throw std::runtime_error("--frames accepts a number from 1 up");
    } else if (letter == 'h') {
      std::puts(usage);
      std::exit(0);
    } else {
      throw std::runtime_error(usage);
    }
  }
  const std::string_view type = optind < argc ? argv[optind] : "all";
  if (optind + 1 < argc || (type != "cpu" && type != "gpu" && type != "all"))
    throw std::runtime_error(usage);
  if (type != "all")
    options.type = type == "cpu" ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  return options;
}

/// Those of the first platform that has any.
std::vector<cl::Device> choose_devices(const Options& options) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::string names;
  bool any_matches = false;
  for (const cl::Platform& platform : platforms) {
    const std::string name = platform.getInfo<CL_PLATFORM_NAME>();
    names += "\n  " + name;
    if (strcasestr(name.c_str(), options.platform.c_str()) == nullptr)
      continue;
    any_matches = true;
    std::vector<cl::Device> devices;
    platform.getDevices(options.type, &devices);
    std::erase_if(devices, [](const cl::Device& device) {
      return device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() == 0;
    });
    if (!devices.empty()) {
      std::printf("Platform: %s\n", name.c_str());
      return devices;
    }
  }
  if (!any_matches)
    throw std::runtime_error("No platform is called '" + options.platform +
                             "'. There are:" + names);
  throw std::runtime_error("There is no device of that type with double precision.");
}

struct View {
  double left;
  double top;
  double pixel;
  int limit;
};

/// From the whole set, until doubles can no longer tell neighbouring pixels apart.
std::vector<View> plan_zoom(int most_frames) {
  std::vector<View> views;
  const double finest = std::abs(goal_x) * std::numeric_limits<double>::epsilon();
  double width = 3;
  double drift = 1; // The centre moves from that of the whole set to the goal.
  for (int frame = 0; frame < most_frames && width / size >= finest; ++frame) {
    const double x = std::lerp(goal_x, -0.75, drift);
    const double y = std::lerp(goal_y, 0.0, drift);
    views.push_back({x - width / 2, y + width / 2, width / size, 200 + 10 * frame});
    width /= zoom;
    drift /= zoom * zoom;
  }
  return views;
}

class Painter {
public:
  explicit Painter(const std::vector<cl::Device>& devices)
      : context_(devices), frame_(context_, CL_MEM_WRITE_ONLY, size * row_bytes) {
    const cl::Program program(context_, source);
    program.build();
    kernel_ = cl::Kernel(program, "mandelbrot");
    for (const cl::Device& device : devices) {
      workers_.push_back({.device = device,
                          .queue = cl::CommandQueue(context_, device, CL_QUEUE_PROFILING_ENABLE)});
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
  }

  void print_shares() const {
    double all_rows = 0;
    for (const Worker& worker : workers_)
      all_rows += worker.rows_drawn;
    for (const Worker& worker : workers_)
      std::printf("%6.1f%%  %s\n", 100 * worker.rows_drawn / all_rows,
                  worker.device.getInfo<CL_DEVICE_NAME>().c_str());
  }

  void save(const std::string& path) const {
    std::vector<cl_uint> picture(rows_.size());
    for (int row = 0; row < size; ++row)
      std::copy_n(&rows_[row * size], size, &picture[row * row_step % size * size]);
    png_image image{
        .version = PNG_IMAGE_VERSION, .width = size, .height = size, .format = PNG_FORMAT_RGBA};
    if (png_image_write_to_file(&image, path.c_str(), 0, picture.data(), 0, nullptr) == 0)
      throw std::runtime_error("Cannot write " + path + ": " + image.message);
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

  void start_band(Worker& worker, int first_row, const View& view) {
    const cl_buffer_region region{first_row * row_bytes, worker.rows * row_bytes};
    const cl::Buffer band = frame_.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    const auto set_arguments = [&](const auto&... arguments) {
      cl_uint index = 0;
      (kernel_.setArg(index++, arguments), ...);
    };
    set_arguments(band, first_row, row_step, view.left, view.top, view.pixel, view.limit);
    worker.queue.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(size, worker.rows),
                                      cl::NullRange, nullptr, &worker.drawing);
    worker.queue.enqueueReadBuffer(band, CL_FALSE, 0, region.size, &rows_[first_row * size]);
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

  std::vector<cl_uint> rows_ = std::vector<cl_uint>(size * size); ///< In the buffer's order
  cl::Context context_;
  cl::Buffer frame_;
  cl::Kernel kernel_;
  std::vector<Worker> workers_;
  int strip_ = 1; ///< Rows; a sub-buffer must start at a multiple of it
};

void zoom_in(const Options& options) {
  Painter painter(choose_devices(options));
  const std::vector<View> views = plan_zoom(options.frames);
  const bool on_terminal = isatty(STDOUT_FILENO) != 0;
  const auto start = std::chrono::steady_clock::now();
  for (size_t done = 1; done <= views.size(); ++done) {
    painter.draw(views[done - 1]);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const bool last = done == views.size();
    if (on_terminal || last || done % 20 == 0)
      std::printf("Frame %3zu of %zu, zoom %7.1e, %6.1f frames a second%c", done, views.size(),
                  views.front().pixel / views[done - 1].pixel,
                  static_cast<double>(done) / elapsed.count(), on_terminal && !last ? '\r' : '\n');
    std::fflush(stdout);
  }
  painter.print_shares();
  painter.save(options.output);
  std::printf("The last frame is in %s\n", options.output.c_str());
}

} // namespace

int main(int argc, char** argv) {
  return reporting_opencl_errors([&] { zoom_in(parse_options(argc, argv)); });
}
