#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// What one work-item moves, from which a launch decides whether to write past the caches. It is an
/// estimate, on which only speed depends.
struct Streams {
  /// The offsets in the argument block of the buffers that are only written.
  llvm::DenseSet<uint64_t> outputs;
  /// Those that it writes there, and reads from other buffers beside them; zero without an output.
  uint64_t bytes = 0;
};

Streams find_streams(llvm::Function& item);

} // namespace weft::compiler::cpu
