// Throws from a callback, with the system's C++ library, through frames of Weft's. It must survive.
#include <CL/cl.h>

#include <stdexcept>

int main() {
  static bool thrown = false;
  cl_context context =
      clCreateContextFromType(nullptr, CL_DEVICE_TYPE_CPU, nullptr, nullptr, nullptr);
  const char* source = "kernel void k() {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  const auto fail = [](cl_program, void*) {
    thrown = true;
    throw std::runtime_error("from the application");
  };
  clBuildProgram(program, 0, nullptr, nullptr, fail, nullptr);
  return thrown ? 0 : 1;
}
