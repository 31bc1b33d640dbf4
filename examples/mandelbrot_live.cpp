// The Mandelbrot set in a window. The wheel zooms, dragging moves, and Escape quits. The title and
// the bar along the bottom show each device's share of the frame.
#include "mandelbrot_painter.hpp"
#include "opencl_errors.hpp"
#include "window.hpp"

namespace {

constexpr View whole_set{.left = -2.25, .top = 1.5, .pixel = 3.0 / size, .limit = 200};

/// Keeps the point under the mouse where it is.
void zoom(View& view, double steps) {
  int x = 0, y = 0;
  SDL_GetMouseState(&x, &y);
  const double pixel = std::clamp(view.pixel * std::pow(1.25, -steps), 2e-16, 2 * whole_set.pixel);
  view.left += x * (view.pixel - pixel);
  view.top -= y * (view.pixel - pixel);
  view.pixel = pixel;
  view.limit = whole_set.limit + static_cast<int>(45 * std::log(whole_set.pixel / pixel));
}

void explore(const std::vector<cl::Device>& devices) {
  const Window window(size, devices);
  Painter painter(window.context());
  View view = whole_set;
  const auto steer = [&](const SDL_Event& event) {
    if (event.type == SDL_MOUSEWHEEL) {
      zoom(view, event.wheel.preciseY);
    } else if (event.type == SDL_MOUSEMOTION && event.motion.state != 0) {
      view.left -= event.motion.xrel * view.pixel;
      view.top += event.motion.yrel * view.pixel;
    }
  };
  for (; Window::poll(steer); SDL_WaitEvent(nullptr)) {
    painter.draw(view);
    check_picture(painter.picture(), view);
    std::string title = "Zoom " + std::to_string(std::llround(whole_set.pixel / view.pixel));
    std::vector<double> shares;
    for (const Painter::Share& share : painter.shares()) {
      title += " | " + share.device + ' ' + std::to_string(std::lround(100 * share.now)) + '%';
      shares.push_back(share.now);
    }
    window.show(painter.queue(), painter.pixels(), title, shares);
  }
}

void save(const std::vector<cl::Device>& devices) {
  Painter painter{cl::Context(devices)};
  painter.draw(whole_set);
  const Picture picture = painter.picture();
  check_picture(picture, whole_set);
  picture.save("mandelbrot.png");
  std::puts("There is no display, so the picture is in mandelbrot.png");
}

} // namespace

int main(int argc, char** argv) {
  return reporting_opencl_errors([&] {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
      throw std::runtime_error("usage: weft-mandelbrot-live [PLATFORM]");
    const auto devices = choose_devices(CL_DEVICE_TYPE_ALL, argc == 2 ? argv[1] : "");
    Window::has_display() ? explore(devices) : save(devices);
  });
}
