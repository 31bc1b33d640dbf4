// Shows weft/noise.hpp in a window whose keys change it, or times it on every device.
#include "opencl_errors.hpp"
#include "picture.hpp"
#include "window.hpp"

#include <weft/noise.hpp>

#include <chrono>
#include <cmath>

namespace {

namespace noise = weft::noise;

constexpr const char* usage = "usage: weft-noise [--time]";
constexpr const char* keys = "G, F, R: gradient, fractal, ridged. 2, 3: dimensions. Up, Down: "
                             "octaves. Left, Right: gain. L: lacunarity. S: seed. Wheel: zoom.";
constexpr int size = 720;

enum class Type { gradient, fractal, ridged };
constexpr const char* type_names[] = {"gradient", "fractal", "ridged"};

struct Scene {
  Type type = Type::ridged;
  int dimensions = 3;
  noise::Octaves octaves{};
  uint32_t seed = 1;
  float pixel = 1.0F / 160;
  float time = 0.4F; ///< The third coordinate
};

/// Only the type and the dimensions need a new kernel; the numbers are its arguments.
weft::Stream<float> heights(const Scene& scene) {
  return weft::generate({size, size}, [&](const auto& row, const auto& column) {
    noise::Point point{(column - size / 2) * scene.pixel, (row - size / 2) * scene.pixel};
    if (scene.dimensions == 3)
      point.emplace_back(scene.time);
    return scene.type == Type::gradient  ? noise::gradient(point, scene.seed)
           : scene.type == Type::fractal ? noise::fractal(point, scene.seed, scene.octaves)
                                         : noise::ridged(point, scene.seed, scene.octaves);
  });
}

/// From deep blue through orange to white.
weft::Stream<uint32_t> colours(const Scene& scene) {
  const auto colour = [](const auto& height) {
    const auto rise = [&](float from, float to) {
      return weft::cast<uint32_t>(255.0F * smoothstep(from, to, height));
    };
    const auto blue = max(rise(0.4F, 1.0F), (255U - rise(-0.8F, 0.6F)) / weft::literal(2U));
    return rise(-0.4F, 0.7F) | rise(-0.5F, 1.1F) << 8 | blue << 16 | 0xFF000000U;
  };
  return weft::map(colour, heights(scene));
}

void steer(Scene& scene, const SDL_Event& event) {
  if (event.type == SDL_MOUSEWHEEL)
    scene.pixel = std::clamp(scene.pixel * std::pow(1.1F, -event.wheel.preciseY), 1e-4F, 0.2F);
  if (event.type != SDL_KEYDOWN)
    return;
  const SDL_Keycode key = event.key.keysym.sym;
  if (const size_t found = std::u32string_view(U"gfr").find(key); found != std::string::npos)
    scene.type = static_cast<Type>(found);
  if (key == '2' || key == '3')
    scene.dimensions = key - '0';
  scene.seed += key == 's';
  auto& [count, lacunarity, gain] = scene.octaves;
  count = std::clamp(count + (key == SDLK_UP) - (key == SDLK_DOWN), 1, 10);
  gain = std::clamp(gain + 0.05F * ((key == SDLK_RIGHT) - (key == SDLK_LEFT)), 0.05F, 1.0F);
  if (key == 'l')
    lacunarity = lacunarity >= 3 ? 1.5F : lacunarity + 0.25F;
}

void explore() {
  const cl::Device chosen(weft::Device().raw(), true);
  const Window window(size, {chosen});
  const cl::CommandQueue queue(window.context(), chosen);
  const weft::Device device(queue());
  std::puts(keys);
  for (Scene scene; Window::poll([&](const SDL_Event& event) { steer(scene, event); });) {
    scene.time = static_cast<float>(SDL_GetTicks64()) / 5000;
    char title[100];
    std::snprintf(title, sizeof title, "%s %dD, %d octaves, gain %.2f, lacunarity %.2f",
                  type_names[static_cast<int>(scene.type)], scene.dimensions, scene.octaves.count,
                  scene.octaves.gain, scene.octaves.lacunarity);
    const auto pixels = colours(scene).on(device).vector();
    window.show(queue, cl::Buffer(pixels.raw(), true), title);
    SDL_WaitEventTimeout(nullptr, scene.dimensions == 3 ? 10 : 1000);
  }
}

void check(const std::vector<float>& values, const std::vector<float>& reference) {
  for (size_t i = 0; i < values.size(); ++i)
    if (!(std::abs(values[i]) <= 1 && std::abs(values[i] - reference[i]) < 1e-3))
      throw std::runtime_error("Sample " + std::to_string(i) + " is wrong.");
}

double samples_a_second(const Scene& scene, const weft::Device& device) {
  constexpr int frames = 5;
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < frames; ++frame)
    weft::evaluate(heights(scene).on(device));
  device.finish();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  return frames * size * size / time.count();
}

void time_every_device() {
  std::puts("Millions of samples a second, with five octaves:");
  for (const Type type : {Type::gradient, Type::fractal, Type::ridged})
    for (const int dimensions : {2, 3}) {
      const Scene scene{.type = type, .dimensions = dimensions};
      const std::vector<float> reference = heights(scene).read();
      for (const weft::Device& device : weft::Device::all()) {
        if (!device.is_available())
          continue;
        check(heights(scene).on(device).read(), reference);
        std::printf("%-8s %dD %9.1f  %s: %s\n", type_names[static_cast<int>(type)], dimensions,
                    samples_a_second(scene, device) / 1e6, device.platform_name().c_str(),
                    device.name().c_str());
      }
    }
}

} // namespace

int main(int argc, char** argv) {
  return reporting_opencl_errors([&] {
    if (argc == 2 && argv[1] == std::string_view("--time"))
      return time_every_device();
    if (argc != 1)
      throw std::runtime_error(usage);
    if (Window::has_display())
      return explore();
    Picture{size, size, colours({}).read()}.save("noise.png");
    std::puts("There is no display, so the picture is in noise.png");
  });
}
