#pragma once

#include "errors.hpp"

#include <CL/opencl.hpp>

/// For examples on Khronos's C++ bindings, whose exceptions say little by themselves.
template <class Example>
int reporting_opencl_errors(const Example& example) {
  return reporting_errors([&] {
    try {
      example();
    } catch (const cl::Error& error) {
      if (error.err() == CL_PLATFORM_NOT_FOUND_KHR)
        throw std::runtime_error("There is no OpenCL platform.");
      std::string message;
      if (const auto* failed = dynamic_cast<const cl::BuildError*>(&error))
        for (const auto& [device, log] : failed->getBuildLog())
          message += log + '\n';
      throw std::runtime_error(message + error.what() + " failed with error " +
                               std::to_string(error.err()));
    }
  });
}
