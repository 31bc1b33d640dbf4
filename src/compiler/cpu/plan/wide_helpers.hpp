#pragma once

#include "compiler/cpu/plan/costs.hpp"
#include "compiler/cpu/prepare/narrow_indices.hpp"
#include "compiler/cpu/widen/widen.hpp"

#include <deque>
#include <map>

namespace weft::compiler::cpu {

/// Makes vector code of helpers as calls ask for it.
///
/// A version of a helper is made for a width, for the strides of its arguments between lanes, and
/// with or without a mask, which is one more parameter. It serves a call whose arguments have those
/// strides, and one that knows nothing of an argument serves any. Each helper has few versions.
///
///     if (x > 0) f(p + x, n, a[x])     f(first address, n, a vector, the mask), for strides 4 and
///     0
class WideHelpers {
public:
  /// If `forced`, lanes never call a helper one by one.
  WideHelpers(const WidenOptions& widening, const ObjectSizes& sizes, bool forced)
      : widening_(widening), sizes_(sizes), forced_(forced) {}

  /// These take a call in a linearised region.
  Costs costs(const llvm::CallInst& call, const Shapes& shapes, unsigned width);
  llvm::Function* widened(const llvm::CallInst& call, const Shapes& shapes, unsigned width);

private:
  struct Signature {
    llvm::SmallVector<LaneStride> strides;
    bool is_masked = false;

    bool operator==(const Signature&) const = default;
  };

  struct Version {
    Signature signature;
    llvm::Function* linearised = nullptr;
    Costs costs;
    llvm::Function* wide = nullptr;
  };

  static Signature signature_of(const llvm::CallInst& call, const Shapes& shapes);
  static Signature common(Signature first, const Signature& second);
  Version& version_for(const llvm::CallInst& call, const Shapes& shapes, unsigned width);
  Version prepare(llvm::Function& helper, const Signature& signature, unsigned width);
  bool is_worthwhile(const Costs& costs, unsigned width) const;

  const WidenOptions& widening_;
  const ObjectSizes& sizes_;
  bool forced_;
  std::map<std::pair<llvm::Function*, unsigned>, std::deque<Version>> versions_;
};

} // namespace weft::compiler::cpu
