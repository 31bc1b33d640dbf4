// Which forms are worth timing. Any of them is right for any kernel for which it can be made.
#pragma once

#include "artifact/ptx_form.hpp"

#include <llvm/IR/Function.h>

namespace weft::compiler::ptx {

struct Recipe {
  ThreadMapping mapping;
  bool shares_arrays = false;
  bool defers_exits = false;
  bool is_deep = false; ///< See Depth
};

/// For an optimised kernel whose blocks are its groups.
std::vector<Recipe> recipes_for_groups(llvm::Function& entry);

/// For a simplified kernel with independent work-items, in a range of these `extents`, or of
/// unknown ones. It asks for whole loops to be unrolled. With `other_lanes` it takes another
/// dimension or a loop for the warp wherever it can.
std::vector<Recipe> recipes_for_items(llvm::Function& entry, const Size3& extents,
                                      bool other_lanes);

/// Such as "1x8 items, y first".
std::string describe(const Recipe& recipe);

} // namespace weft::compiler::ptx
