#include "cli/doctor/findings.hpp"
#include "cli/platform.hpp"

#include <fmt/format.h>

#include <array>

namespace weft::cli {
namespace {

void CL_CALLBACK remember(const char* message, const void* /*detail*/, size_t /*size*/,
                          void* last) {
  *static_cast<std::string*>(last) = message;
}

/// It runs in a process of its own, whose end releases everything.
std::string run_small_kernel(size_t index) {
  const Platform platform = weft_platform();
  const cl_icd_dispatch& api = platform.api();
  cl_device_id device = platform.devices().at(index);
  const std::string name = platform.text(device, CL_DEVICE_NAME);
  static std::string last_message;
  cl_int status = CL_SUCCESS;
  const auto check = [&](const char* function) {
    if (status != CL_SUCCESS)
      throw std::runtime_error(
          fmt::format("{}: {} failed with error {}\n{}", name, function, status, last_message));
  };

  cl_context context = api.clCreateContext(nullptr, 1, &device, remember, &last_message, &status);
  check("clCreateContext");
  cl_command_queue queue = api.clCreateCommandQueue(context, device, 0, &status);
  check("clCreateCommandQueue");
  const char* source = "kernel void squares(global uint* out) {"
                       "  uint i = get_global_id(0); out[i] = i * i; }";
  cl_program program = api.clCreateProgramWithSource(context, 1, &source, nullptr, &status);
  check("clCreateProgramWithSource");
  status = api.clBuildProgram(program, 1, &device, "", nullptr, nullptr);
  check("clBuildProgram");
  cl_kernel kernel = api.clCreateKernel(program, "squares", &status);
  check("clCreateKernel");

  std::array<cl_uint, 1000> squares{};
  const size_t count = squares.size();
  cl_mem buffer = api.clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof squares, nullptr, &status);
  check("clCreateBuffer");
  status = api.clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  check("clSetKernelArg");
  status =
      api.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
  check("clEnqueueNDRangeKernel");
  status = api.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof squares, squares.data(), 0,
                                   nullptr, nullptr);
  check("clEnqueueReadBuffer");
  for (size_t i = 0; i < count; ++i)
    if (squares[i] != i * i)
      throw std::runtime_error(
          fmt::format("{}: a kernel gave {} for {} squared", name, squares[i], i));
  return name + " runs a kernel correctly";
}

} // namespace

void examine_devices(Findings& findings) {
  findings.section("Weft's devices");
  const ProbeResult count = probe([] { return std::to_string(weft_platform().devices().size()); });
  if (!count.succeeded)
    return findings.problem("Weft does not load: " + count.text,
                            "Build it again with `./dev build`, and keep bin/ and lib/ together.");
  if (count.text == "0")
    return findings.problem("there is no device", "Add cpu to WEFT_DEVICES, or unset it.");
  for (size_t index = 0; index < std::stoul(count.text); ++index) {
    const ProbeResult result = probe([&] { return run_small_kernel(index); });
    if (result.succeeded)
      findings.fine(result.text);
    else
      findings.problem(fmt::format("device {}: {}", index, result.text),
                       "Fix the problems above first. WEFT_DEVICES can leave the device out.");
  }
}

} // namespace weft::cli
