#include "measure.hpp"

#include "routines.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <fstream>
#include <random>

namespace weft::bench {
namespace {

size_t words_in(const Array& array) {
  return array.element == Array::byte ? array.count / 4 : array.count;
}

/// Buffers for a GPU are so large that making and summing all their words would take longer than
/// the measurement. Past this many, the words repeat, and only some are summed.
constexpr size_t most_words = 9'999'991;

cl::Buffer make_buffer(const cl::CommandQueue& queue, const Array& array, unsigned seed) {
  std::minstd_rand random(seed);
  const size_t count = words_in(array);
  std::vector<uint32_t> words(std::min(count, most_words));
  for (uint32_t& word : words) {
    word = random() << 16 ^ random();
    if (array.element == Array::real)
      word = std::bit_cast<uint32_t>(static_cast<float>(word >> 8) * 0x1p-24F);
  }
  const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), 0, count * sizeof(uint32_t));
  for (size_t first = 0; first < count; first += words.size())
    queue.enqueueWriteBuffer(buffer, CL_TRUE, first * sizeof(uint32_t),
                             std::min(words.size(), count - first) * sizeof(uint32_t),
                             words.data());
  return buffer;
}

double checksum(const cl::CommandQueue& queue, const cl::Buffer& buffer, const Array& array) {
  std::vector<uint32_t> words(words_in(array));
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, words.size() * sizeof(uint32_t), words.data());
  double sum = 0;
  for (size_t i = 0; i < words.size(); i += i < most_words ? 1 : 17)
    sum +=
        static_cast<double>(i % 61 + 1) *
        (array.element == Array::real ? double{std::bit_cast<float>(words[i])} : words[i] % 65521);
  return sum;
}

cl::NDRange to_range(const std::vector<size_t>& sizes) {
  return sizes.empty()       ? cl::NullRange
         : sizes.size() == 1 ? cl::NDRange(sizes[0])
                             : cl::NDRange(sizes[0], sizes[1]);
}

/// The family's file without its other kernels, which some platforms would compile too.
std::string source_of(const Workload& workload) {
  std::ifstream file(WEFT_BENCH_KERNELS "/" + workload.family + ".cl");
  std::string source;
  bool is_wanted = true;
  for (std::string line; std::getline(file, line); is_wanted |= line == "}") {
    if (line.starts_with("kernel void "))
      is_wanted = line.starts_with("kernel void " + workload.kernel + "(");
    if (is_wanted)
      source += line + "\n";
  }
  return source;
}

Measurement measure_kernel(const Workload& workload, const cl::CommandQueue& queue) {
  std::vector<cl::Buffer> buffers(workload.arguments.size());
  for (size_t index = 0; index < buffers.size(); ++index)
    if (const auto* array = std::get_if<Array>(&workload.arguments[index]))
      buffers[index] = make_buffer(queue, *array, index + 1);
  queue.finish();
  // No platform's cache has seen this name.
  const std::string name = workload.kernel + "_" + std::to_string(std::random_device()());
  const std::string source = "#define " + workload.kernel + " " + name + "\n" + source_of(workload);

  const auto start = std::chrono::steady_clock::now();
  cl::Kernel kernel(cl::Program(queue.getInfo<CL_QUEUE_CONTEXT>(), source, true), name.c_str());
  for (cl_uint index = 0; const auto& argument : workload.arguments) {
    if (const auto* integer = std::get_if<int>(&argument))
      kernel.setArg(index, *integer);
    else if (const auto* real = std::get_if<float>(&argument))
      kernel.setArg(index, *real);
    else
      kernel.setArg(index, buffers[index]);
    ++index;
  }
  const auto run = [&] {
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, to_range(workload.global),
                               to_range(workload.local));
    queue.finish();
  };
  run();
  const std::chrono::duration<double, std::milli> first = std::chrono::steady_clock::now() - start;
  const double milliseconds = median_time(run);
  return {.milliseconds = milliseconds,
          .checksum = checksum(queue, buffers[0], std::get<Array>(workload.arguments[0])),
          .build_milliseconds = first.count() - milliseconds};
}

Measurement measure_routine(const Workload& workload, const cl::CommandQueue& queue) {
  const auto& array = std::get<Array>(workload.arguments[0]);
  Setting setting{queue.getInfo<CL_QUEUE_CONTEXT>(), queue, make_buffer(queue, array, 2),
                  make_buffer(queue, array, 1), array.count};
  const double milliseconds = workload.routine(setting);
  return {.milliseconds = milliseconds, .checksum = checksum(queue, setting.output, array)};
}

} // namespace

Measurement measure(const Workload& workload, bool on_gpu) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  if (platforms.size() != 1)
    throw std::runtime_error("the loader shows more than one platform");
  std::vector<cl::Device> devices;
  platforms[0].getDevices(on_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, &devices);
  const cl::Context context(devices.at(0));
  const cl::CommandQueue queue(context);
  Measurement result =
      workload.routine ? measure_routine(workload, queue) : measure_kernel(workload, queue);
  result.platform = platforms[0].getInfo<CL_PLATFORM_NAME>();
  result.device = devices[0].getInfo<CL_DEVICE_NAME>();
  return result;
}

} // namespace weft::bench
