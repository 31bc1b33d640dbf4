// Shows how the time to build and first launch a program grows when the program grows tenfold.
#include "programs.hpp"

#include <CL/opencl.hpp>
#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>

namespace weft::growth {
namespace {

constexpr unsigned growth = 10;
constexpr double most_slowdown = 15;

struct Request {
  std::vector<std::string> kinds;
  std::string options;
  double scale = 1;
  unsigned rounds = 1;
  bool on_gpu = false;
  bool prints = false;
};

struct Seconds {
  double wall = 0;
  double cpu = 0;
};

double cpu_seconds(int who) {
  rusage use{};
  getrusage(who, &use);
  return static_cast<double>(use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
         static_cast<double>(use.ru_utime.tv_usec + use.ru_stime.tv_usec) / 1e6;
}

cl::Device open_device(bool on_gpu) {
  const std::filesystem::path tree =
      std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  // Only some loaders take a library here, and some need the slash.
  setenv("OCL_ICD_VENDORS", (tree / "vendors/").c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  setenv("WEFT_CACHE", "0", 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  const cl::Platform platform = cl::Platform::getDefault();
  if (platform.getInfo<CL_PLATFORM_NAME>() != "Weft")
    throw std::runtime_error("the loader chose " + platform.getInfo<CL_PLATFORM_NAME>());
  std::vector<cl::Device> devices;
  platform.getDevices(on_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, &devices);
  if (devices.empty())
    throw std::runtime_error("Weft has no such device here");
  return devices[0];
}

/// Returns the wall time, and the processor time that had passed before it began.
Seconds build_and_launch(const Program& program, const Request& request) {
  const cl::Context context(open_device(request.on_gpu));
  const cl::CommandQueue queue(context);
  std::vector<uint32_t> inputs = program.in, results(program.out.size());
  const cl::Buffer in(queue, inputs.begin(), inputs.end(), true),
      out(queue, results.begin(), results.end(), false);

  const double before = cpu_seconds(RUSAGE_SELF);
  const auto start = std::chrono::steady_clock::now();
  const cl::Program built(context, program.source);
  built.build(request.options.c_str());
  for (unsigned number = 0; number < program.kernels; ++number) {
    cl::Kernel kernel(built, fmt::format("k{}", number).c_str());
    kernel.setArg(0, out);
    kernel.setArg(1, in);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, group_size);
  }
  queue.finish();
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;

  cl::copy(queue, out, results.begin(), results.end());
  if (results != program.out)
    throw std::runtime_error("the results differ from the host's");
  return {wall.count(), before};
}

/// Each measurement has a process of its own. The compilers that it starts end with it, and then
/// become children of this process, which so learns their processor time.
Seconds measure(const Program& program, const Request& request) {
  std::fflush(nullptr);
  const double before = cpu_seconds(RUSAGE_CHILDREN);
  std::array<int, 2> ends{};
  const pid_t child = prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0)
    throw std::system_error(errno, std::system_category(), "cannot start a process");
  Seconds reply;
  if (child == 0) {
    try {
      reply = build_and_launch(program, request);
      _exit(write(ends[1], &reply, sizeof reply) < 0 ? 1 : 0);
    } catch (const std::exception& error) {
      fmt::print(stderr, "weft-growth: {}\n", error.what());
      _exit(1);
    }
  }
  close(ends[1]);
  const bool answered = read(ends[0], &reply, sizeof reply) == sizeof reply;
  close(ends[0]);
  while (wait(nullptr) > 0)
    continue;
  if (!answered)
    throw std::runtime_error("a measurement failed");
  return {reply.wall, cpu_seconds(RUSAGE_CHILDREN) - before - reply.cpu};
}

Seconds least_time(const Program& program, const Request& request) {
  Seconds least = measure(program, request);
  for (unsigned round = 1; round < request.rounds; ++round) {
    const Seconds next = measure(program, request);
    least = {std::min(least.wall, next.wall), std::min(least.cpu, next.cpu)};
  }
  return least;
}

/// Prints a row, and returns whether the time grew in proportion.
bool compare(const Kind& kind, unsigned size, const Request& request) {
  const Seconds small = least_time(kind.make(size), request),
                large = least_time(kind.make(growth * size), request);
  const Seconds ratio{large.wall / small.wall, large.cpu / small.cpu};
  fmt::print("{:12}{:7}{:9.2f}{:9.2f}{:7.1f}{:9.2f}{:9.2f}{:7.1f}\n", kind.name, size, small.wall,
             large.wall, ratio.wall, small.cpu, large.cpu, ratio.cpu);
  return std::max(ratio.wall, ratio.cpu) <= most_slowdown;
}

int run(int argc, char** argv) {
  Request request;
  std::vector<std::string> names;
  for (const Kind& kind : kinds())
    names.emplace_back(kind.name);
  CLI::App app("Times the build and first launch of programs of size N and 10N, without a cache.\n"
               "The status is 1 if one takes more than 15 times as long as the other.");
  app.add_option("kinds", request.kinds, "What grows; by default each in turn")
      ->check(CLI::IsMember(names));
  app.add_option("--scale", request.scale, "Multiplies each N")->check(CLI::Range(0.0, 1000.0));
  app.add_option("--rounds", request.rounds, "Report the least time of this many");
  app.add_option("--options", request.options, "For clBuildProgram");
  app.add_flag("--gpu", request.on_gpu, "Use the GPU, not the CPU");
  app.add_flag("--print", request.prints, "Print the programs of size N, and run none");
  CLI11_PARSE(app, argc, argv);

  if (!request.prints)
    fmt::print("{:19}{:>25}{:>25}\n{:12}{:>7}{:>9}{:>9}{:>7}{:>9}{:>9}{:>7}\n", "", "wall time, s",
               "processor time, s", "", "N", "N", "10N", "ratio", "N", "10N", "ratio");
  bool is_in_proportion = true;
  for (const Kind& kind : kinds()) {
    if (!request.kinds.empty() && std::ranges::count(request.kinds, kind.name) == 0)
      continue;
    const unsigned size = std::max(1L, std::lround(kind.size * request.scale));
    if (request.prints)
      fmt::print("{}", kind.make(size).source);
    else
      is_in_proportion &= compare(kind, size, request);
  }
  return is_in_proportion ? 0 : 1;
}

} // namespace
} // namespace weft::growth

int main(int argc, char** argv) {
  try {
    return weft::growth::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft-growth: %s\n", error.what());
    return 2;
  }
}
