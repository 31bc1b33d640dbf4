// Zooms into the Mandelbrot set on all devices at once, and saves the last frame.
#include "mandelbrot_painter.hpp"
#include "opencl_errors.hpp"

#include <charconv>
#include <chrono>
#include <getopt.h>
#include <unistd.h>

namespace {

constexpr const char* usage =
    "usage: weft-mandelbrot [cpu|gpu|all] [--platform NAME] [--frames N] [--output FILE.png]";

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

void zoom_in(const Options& options) {
  Painter painter{cl::Context(choose_devices(options.type, options.platform))};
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
  const Picture picture = painter.picture();
  check_picture(picture, views.back());
  picture.save(options.output);
  std::printf("The last frame is in %s\n", options.output.c_str());
}

} // namespace

int main(int argc, char** argv) {
  return reporting_opencl_errors([&] { zoom_in(parse_options(argc, argv)); });
}
