#pragma once

#include "devices/cuda/driver.hpp"

namespace weft::cuda {

/// PTX that the driver has compiled, and one entry of it.
struct LoadedEntry {
  ModuleHandle module = nullptr;
  FunctionHandle function = nullptr;
};

struct Assembling {
  bool keeps_lines = false;
  bool optimises = true;
};

/// The image is PTX or a cubin. Throws Error with the driver's log if it refuses the PTX, as it may
/// that of inline assembly.
LoadedEntry load_entry(const std::string& image, const std::string& name, Assembling how = {});

} // namespace weft::cuda
