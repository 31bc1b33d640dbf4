// Squares some numbers on the default device, and checks the result.
#include "opencl_errors.hpp"

#include <numeric>

namespace {

constexpr const char* source = R"(
kernel void square(global const float* in, global float* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] * in[i];
}
)";

void square_numbers() {
  constexpr size_t count = 4096;
  constexpr size_t bytes = count * sizeof(float);
  std::vector<float> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0.0F);

  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();
  const cl::CommandQueue queue(context, device);
  const cl::Program program(context, source);
  program.build();

  const cl::Buffer in(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, numbers.data());
  const cl::Buffer out(context, CL_MEM_WRITE_ONLY, bytes);
  cl::Kernel square(program, "square");
  square.setArg(0, in);
  square.setArg(1, out);
  queue.enqueueNDRangeKernel(square, cl::NullRange, count);

  std::vector<float> squares(count);
  queue.enqueueReadBuffer(out, CL_TRUE, 0, bytes, squares.data());
  for (size_t i = 0; i < count; ++i)
    if (squares[i] != numbers[i] * numbers[i])
      throw std::runtime_error("The square of " + std::to_string(i) + " is wrong.");
  std::printf("%s squared %zu numbers correctly.\n", device.getInfo<CL_DEVICE_NAME>().c_str(),
              count);
}

} // namespace

int main() {
  return reporting_opencl_errors(square_numbers);
}
