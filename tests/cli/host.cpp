// An ordinary OpenCL program for the tools to watch. It asks for a GPU where there is one.
//
//   weft-test-host FILE [OPTIONS]  runs each kernel of a source or binary file, and prints `a`
//   weft-test-host --misuse        misuses the API
//   weft-test-host --probe         tries other vendors' queries, properties and options
//
// Each kernel gets 64 work-items in two groups, and the first of these arguments that it takes:
// `a` (64 zeros), `input` (0 to 63, read-only), `fresh` (64 ints that nothing wrote), `part` (the
// middle third of 96 zeros), `scratch` (32 local ints) and `zero`.
#include <CL/cl.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr size_t items = 64;
constexpr size_t group = 32;
constexpr size_t bytes = items * sizeof(int);

cl_device_id device;
cl_context context;
cl_command_queue queue;

void must(cl_int status) {
  if (status != CL_SUCCESS) {
    std::fprintf(stderr, "error %d\n", status);
    std::exit(3);
  }
}

cl_program build(const std::string& text, const char* options) {
  const char* data = text.data();
  const size_t size = text.size();
  cl_program program = text.starts_with("WEFTBIN")
                           ? clCreateProgramWithBinary(
                                 context, 1, &device, &size,
                                 reinterpret_cast<const unsigned char**>(&data), nullptr, nullptr)
                           : clCreateProgramWithSource(context, 1, &data, &size, nullptr);
  const cl_int status = clBuildProgram(program, 1, &device, options, nullptr, nullptr);
  std::vector<char> log(1 << 16);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
  std::fputs(status != CL_SUCCESS ? log.data() : "", stderr);
  must(status);
  return program;
}

void run(cl_kernel kernel) {
  std::array<int, 96> zeros{};
  std::array<int, items> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  const cl_buffer_region middle{128, 128};
  cl_mem whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros.data(), nullptr);
  const std::array buffers{
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, zeros.data(), nullptr),
      clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, numbers.data(),
                     nullptr),
      clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr),
      clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &middle, nullptr)};

  cl_uint count = 0;
  must(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr));
  for (cl_uint index = 0; index < count; ++index)
    must(index < 4    ? clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[index])
         : index == 4 ? clSetKernelArg(kernel, index, group * sizeof(int), nullptr)
                      : clSetKernelArg(kernel, index, sizeof(int), zeros.data()));
  must(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr));
  must(clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, bytes, numbers.data(), 0, nullptr,
                           nullptr));

  char name[100] = "";
  must(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr));
  std::printf("%s:", name);
  for (const int number : numbers)
    std::printf(" %d", number);
  std::printf("\n");
  for (cl_mem buffer : buffers)
    must(clReleaseMemObject(buffer));
  must(clReleaseMemObject(whole));
}

void run_file(const char* path, const char* options) {
  std::ifstream file(path, std::ios::binary);
  cl_program program = build({std::istreambuf_iterator<char>(file), {}}, options);
  std::vector<cl_kernel> kernels(100);
  cl_uint count = 0;
  must(clCreateKernelsInProgram(program, kernels.size(), kernels.data(), &count));
  kernels.resize(count);
  for (cl_kernel kernel : kernels) {
    run(kernel);
    must(clReleaseKernel(kernel));
  }
  must(clReleaseProgram(program));
}

void misuse() {
  std::array<int, items> data{};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data.data(), nullptr);
  for (const size_t offset : {4, 8, 12})
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, data.data(), 0, nullptr, nullptr);

  cl_program program = build("kernel void set(global int* a) { *a = 1; }", "");
  cl_kernel kernel = clCreateKernel(program, "set", nullptr);
  must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  const auto launch = [&] {
    must(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  };
  void* const mapped =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 16, 0, nullptr, nullptr, nullptr);
  must(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 16, data.data(), 0, nullptr, nullptr));
  must(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 16, 16, data.data(), 0, nullptr, nullptr));
  launch();
  must(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  launch();
  must(clFinish(queue));

  must(clReleaseProgram(program));
  clReleaseProgram(program); // The kernel keeps it alive.
  must(clReleaseKernel(kernel));
  must(clReleaseMemObject(buffer));
  cl_mem never_used = clCreateBuffer(context, 0, bytes, nullptr, nullptr);
  must(clReleaseMemObject(never_used));
  for (int leaks = 0; leaks < 2; ++leaks)
    clCreateBuffer(context, 0, bytes, nullptr, nullptr);
  clEnqueueWriteBuffer(queue, never_used, CL_TRUE, 0, bytes, data.data(), 0, nullptr, nullptr);
}

void probe() {
  constexpr cl_uint warp_size_nv = 0x4003, allocations_intel = 0x425A, priority_khr = 0x1096,
                    channel_intel = 0x4213, mip_filter_khr = 0x1155, external_memory_khr = 0x2044;
  constexpr cl_mem_flags persistent_amd = 1 << 6;
  const auto refused = [](cl_int status) { must(status != CL_SUCCESS ? CL_SUCCESS : 1); };
  cl_int status = CL_SUCCESS;
  size_t size = 0;
  refused(clGetDeviceInfo(device, warp_size_nv, 0, nullptr, &size));
  refused(clGetPlatformInfo(nullptr, external_memory_khr, 0, nullptr, &size));
  const cl_ulong queue_properties[] = {priority_khr, 1, 0};
  clCreateCommandQueueWithProperties(context, device, queue_properties, &status);
  refused(status);
  const cl_ulong memory_properties[] = {channel_intel, 1, 0};
  clCreateBufferWithProperties(context, memory_properties, 0, bytes, nullptr, &status);
  refused(status);
  clCreateBuffer(context, persistent_amd, bytes, nullptr, &status);
  refused(status);
  const cl_ulong sampler_properties[] = {mip_filter_khr, CL_FILTER_LINEAR, 0};
  clCreateSamplerWithProperties(context, sampler_properties, &status);
  refused(status);

  cl_program program = build("kernel void k() {}", "");
  refused(clBuildProgram(program, 1, &device, "-cl-vendor-special", nullptr, nullptr));
  must(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  refused(clGetKernelWorkGroupInfo(kernel, device, allocations_intel, 0, nullptr, &size));
  must(clReleaseKernel(kernel));
  must(clReleaseProgram(program));
}

} // namespace

int main(int argc, char** argv) {
  cl_platform_id platform = nullptr;
  must(clGetPlatformIDs(1, &platform, nullptr));
  const bool on_gpu =
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr) == CL_SUCCESS;
  if (!on_gpu)
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  std::fputs(on_gpu ? "got a GPU\n" : "", stderr);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  if (std::string(argv[1]) == "--misuse")
    misuse();
  else if (std::string(argv[1]) == "--probe")
    probe();
  else
    run_file(argv[1], argc > 2 ? argv[2] : "");
  must(clReleaseCommandQueue(queue));
  must(clReleaseContext(context));
}
