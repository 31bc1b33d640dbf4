#pragma once

#include "artifact/screen.hpp"
#include "artifact/screen_launch.hpp"
#include "compiler/common/lowered_kernel.hpp"

namespace weft::compiler::check {

/// What the device tells a screen, as the kernel's own parameters. See ScreenHeader and ScreenSlot.
struct Parameters {
  struct Slot {
    llvm::Value* size = nullptr;
    llvm::Value* records = nullptr;
  };

  llvm::Value* zero = nullptr;
  llvm::Value* local_records = nullptr; ///< Null unless they were asked for
  llvm::Value* local_words = nullptr;
  llvm::Value* epochs = nullptr;
  std::vector<Slot> slots;
};

/// Replaces the kernel's function by one that has them too.
Parameters add_parameters(LoweredKernel& kernel, const Survey& survey, bool has_local_records);

} // namespace weft::compiler::check
