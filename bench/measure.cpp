#include "measure.hpp"

#include <CL/opencl.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <fstream>
#include <random>
#include <sstream>

namespace weft::bench {
namespace {

size_t words_in(const Array& array) {
  return array.element == Array::byte ? array.count / 4 : array.count;
}

cl::Buffer make_buffer(const cl::Context& context, const Array& array, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<uint32_t> words(words_in(array));
  for (uint32_t& word : words) {
    word = random() << 16 ^ random();
    if (array.element == Array::real)
      word = std::bit_cast<uint32_t>(static_cast<float>(word >> 8) * 0x1p-24F);
  }
  return {context, CL_MEM_COPY_HOST_PTR, words.size() * sizeof(uint32_t), words.data()};
}

double checksum(const cl::CommandQueue& queue, const cl::Buffer& buffer, const Array& array) {
  std::vector<uint32_t> words(words_in(array));
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, words.size() * sizeof(uint32_t), words.data());
  double sum = 0;
  for (size_t i = 0; i < words.size(); ++i)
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

double median_time(const std::function<void()>& run) {
  using Clock = std::chrono::steady_clock;
  using namespace std::chrono_literals;
  run();
  std::vector<double> times;
  for (const auto end = Clock::now() + 300ms; times.size() < 5 || Clock::now() < end;) {
    const auto start = Clock::now();
    run();
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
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

  std::ostringstream source;
  source << std::ifstream(WEFT_BENCH_KERNELS "/" + workload.family + ".cl").rdbuf();
  const cl::Program program(context, source.str());
  program.build();
  cl::Kernel kernel(program, workload.kernel.c_str());
  std::vector<cl::Buffer> buffers;
  for (cl_uint index = 0; const auto& argument : workload.arguments) {
    if (const auto* array = std::get_if<Array>(&argument))
      kernel.setArg(index, buffers.emplace_back(make_buffer(context, *array, index + 1)));
    else if (const auto* integer = std::get_if<int>(&argument))
      kernel.setArg(index, *integer);
    else
      kernel.setArg(index, std::get<float>(argument));
    ++index;
  }

  const double milliseconds = median_time([&] {
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, to_range(workload.global),
                               to_range(workload.local));
    queue.finish();
  });
  return {platforms[0].getInfo<CL_PLATFORM_NAME>(), devices[0].getInfo<CL_DEVICE_NAME>(),
          milliseconds, checksum(queue, buffers[0], std::get<Array>(workload.arguments[0]))};
}

} // namespace weft::bench
