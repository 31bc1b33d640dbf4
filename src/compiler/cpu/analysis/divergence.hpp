#pragma once

#include "compiler/common/uniformity.hpp"

namespace weft::compiler::cpu {

/// Uniformity for an item function, given the parameters that differ.
class Divergence : public Uniformity {
public:
  enum class Company : uint8_t {
    /// They run each instruction at one moment, so a plain load from one address gives one value.
    lanes,
    /// They run one after the other. Then a plain load still gives one value, since another's store
    /// in between would be a race, unless they wait for each other, as at a lock.
    group,
  };

  Divergence(llvm::Function& function, llvm::ArrayRef<const llvm::Value*> sources,
             Company company = Company::lanes);
};

} // namespace weft::compiler::cpu
