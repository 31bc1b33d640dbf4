#pragma once

#include "compiler/check/track_private.hpp"
#include "compiler/common/lowered_kernel.hpp"

namespace weft::compiler::check {

/// A kernel that still makes every access that its source names, and only those. If it is to be
/// checked, it holds IndexMarks.
struct WrittenKernel : LoweredKernel {
  std::vector<PrivateRead> private_reads{};
};

enum class Tracking : uint8_t {
  none,
  after_good_accesses, ///< See track_private_memory
  after_any_access,
};

/// Keeps lowering from optimising faults and variables away. Throws CompileError.
WrittenKernel lower_as_written(llvm::LLVMContext& context, CodeRequest request, Tracking tracking);

} // namespace weft::compiler::check
