#include "compiler/ptx/passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::ptx {

using namespace llvm;
using namespace PatternMatch;

bool negate_products(Function& function) {
  bool has_changed = false;
  for (Instruction& product : make_early_inc_range(instructions(function))) {
    Value *negated = nullptr, *other = nullptr;
    if (!match(&product, m_c_FMul(m_FNeg(m_Value(negated)), m_Value(other))))
      continue;
    IRBuilder<> builder(&product);
    builder.setFastMathFlags(product.getFastMathFlags());
    product.replaceAllUsesWith(builder.CreateFNeg(builder.CreateFMul(negated, other)));
    product.eraseFromParent();
    has_changed = true;
  }
  return has_changed;
}

} // namespace weft::compiler::ptx
