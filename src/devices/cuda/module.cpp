#include "devices/cuda/module.hpp"

#include "support/error.hpp"

#include <CL/cl.h>

#include <array>

namespace weft::cuda {

LoadedEntry load_entry(const std::string& ptx, const std::string& name, bool has_lines) {
  std::string log(4096, '\0');
  std::array options{JitOption::error_log, JitOption::error_log_size, JitOption::line_info};
  // The driver takes a number in the place of a pointer.
  std::array<void*, 3> values{log.data(), reinterpret_cast<void*>(log.size() - 1),
                              reinterpret_cast<void*>(size_t{has_lines})};
  LoadedEntry entry;
  const Result result = driver().cuModuleLoadDataEx(&entry.module, ptx.c_str(), options.size(),
                                                    options.data(), values.data());
  if (result == Result::invalid_ptx)
    throw Error(CL_INVALID_PROGRAM_EXECUTABLE, "NVIDIA's driver refused the PTX of kernel '" +
                                                   name + "': " + log.substr(0, log.find('\0')));
  check(result, "load a kernel");
  const Result found = driver().cuModuleGetFunction(&entry.function, entry.module, name.c_str());
  if (found != Result::success) {
    driver().cuModuleUnload(entry.module);
    fail(found, "load a kernel");
  }
  return entry;
}

} // namespace weft::cuda
