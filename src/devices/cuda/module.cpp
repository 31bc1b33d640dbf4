#include "devices/cuda/module.hpp"

#include "support/error.hpp"

#include <CL/cl.h>

#include <array>

namespace weft::cuda {

LoadedEntry load_entry(const std::string& image, const std::string& name, Assembling how) {
  std::string log(4096, '\0');
  std::array options{JitOption::error_log, JitOption::error_log_size, JitOption::line_info,
                     JitOption::optimization_level};
  // The driver takes a number in the place of a pointer.
  std::array<void*, 4> values{log.data(), reinterpret_cast<void*>(log.size() - 1),
                              reinterpret_cast<void*>(size_t{how.keeps_lines}), nullptr};
  // The last option asks for level 0.
  const unsigned count = options.size() - (how.optimises ? 1 : 0);
  LoadedEntry entry;
  const Result result = driver().cuModuleLoadDataEx(&entry.module, image.c_str(), count,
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
