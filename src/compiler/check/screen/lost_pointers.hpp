#pragma once

#include "compiler/check/screen/sites.hpp"
#include <map>

namespace weft::compiler::check {

/// Finds the object of a pointer that comes from memory or from an integer, by its address.
///
/// It is taken to be in the object that starts closest below it, of those whose addresses the
/// kernel lets go. A wrong guess fails the test of that object's bounds, so it is only suspected.
///
///     local int* sides[2] = {a, b};      a and b are let go
///     sides[i][k] = 0;                   in b if sides[i] + k - b < sides[i] + k - a, unsigned
class LostPointers {
public:
  /// `starts` has the pointer to the start of each object that `provenance` has met, or null.
  LostPointers(llvm::Function& kernel, Provenance& provenance,
               const std::vector<llvm::Value*>& starts);

  /// Sets the site's objects, choice and position. It gets no object if none could hold it.
  void locate(llvm::IRBuilder<>& builder, llvm::Value* pointer, Site& site) const;

private:
  std::map<uint32_t, llvm::Value*> let_go_; ///< Their starts, by their numbers in the survey
};

} // namespace weft::compiler::check
