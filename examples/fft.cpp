// Finds two tones in a signal with VkFFT, which takes the raw handles of Weft's C++ objects.
#include "errors.hpp"

#include <weft/stream.hpp>

#define VKFFT_BACKEND 3 // OpenCL
#include <vkFFT.h>

#include <cmath>

namespace {

constexpr int length = 4096, low_tone = 50, high_tone = 440;

void check(VkFFTResult result) {
  if (result != VKFFT_SUCCESS)
    throw std::runtime_error("VkFFT failed with error " + std::to_string(result));
}

void transform(const weft::Vector<cl_float2>& data) {
  const weft::Device& device = data.device();
  auto* platform = device.info<cl_platform_id>(CL_DEVICE_PLATFORM);
  cl_device_id id = device.raw();
  cl_context context = device.context();
  cl_command_queue queue = device.queue();
  cl_mem buffer = data.raw();
  uint64_t bytes = data.bytes();

  VkFFTConfiguration configuration{};
  configuration.FFTdim = 1;
  configuration.size[0] = data.size();
  configuration.platform = &platform;
  configuration.device = &id;
  configuration.context = &context;
  configuration.buffer = &buffer;
  configuration.bufferSize = &bytes;
  VkFFTApplication plan{};
  check(initializeVkFFT(&plan, configuration));
  VkFFTLaunchParams launch{};
  launch.commandQueue = &queue;
  const VkFFTResult result = VkFFTAppend(&plan, -1, &launch);
  device.finish();
  deleteVkFFT(&plan);
  check(result);
}

void find_tones() {
  const auto sample = [](const auto& time) {
    const auto tone = [&](int cycles) {
      return cos(time * cycles % length * (6.2831853F / length));
    };
    return weft::Value<cl_float2>(tone(low_tone) + 0.5F * tone(high_tone), 0);
  };
  const weft::Vector<cl_float2> data = weft::generate(length, sample).vector();
  transform(data);

  const auto spectrum = data.view();
  for (int cycles = 0; cycles < length / 2; ++cycles) {
    const float strength = std::hypot(spectrum[cycles].s[0], spectrum[cycles].s[1]) * 2 / length;
    const float expected = cycles == low_tone ? 1 : cycles == high_tone ? 0.5 : 0;
    if (!(std::abs(strength - expected) < 1e-3))
      throw std::runtime_error("The spectrum is wrong at " + std::to_string(cycles) + " cycles.");
    if (strength > 0.1)
      std::printf("A tone of %d cycles, with strength %.2f\n", cycles, strength);
  }
}

} // namespace

int main() {
  return reporting_errors(find_tones);
}
