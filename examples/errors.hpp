#pragma once

#include <CL/opencl.hpp>

#include <cstdio>

/// Runs an example, and turns its exceptions into a message and an exit status.
template <class Example>
int reporting_errors(const Example& example) {
  try {
    try {
      example();
      return 0;
    } catch (const cl::BuildError& error) {
      for (const auto& [device, log] : error.getBuildLog())
        std::fprintf(stderr, "%s\n", log.c_str());
      throw;
    }
  } catch (const cl::Error& error) {
    if (error.err() == CL_PLATFORM_NOT_FOUND_KHR)
      std::fprintf(stderr, "There is no OpenCL platform.\n");
    else
      std::fprintf(stderr, "%s failed with error %d\n", error.what(), error.err());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 1;
}
