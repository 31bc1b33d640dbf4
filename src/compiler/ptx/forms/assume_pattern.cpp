#include "compiler/ptx/forms/passes.hpp"

#include <llvm/IR/Constants.h>

namespace weft::compiler::ptx {

using namespace llvm;

void assume_pattern(Function& entry, const LaunchPattern& pattern) {
  for (const KnownArgument& known : pattern.integers)
    if (Argument* const parameter = entry.getArg(known.index); parameter->getType()->isIntegerTy())
      parameter->replaceAllUsesWith(ConstantInt::get(
          entry.getContext(),
          APInt(64, known.value).trunc(parameter->getType()->getIntegerBitWidth())));
  for (Argument& parameter : entry.args())
    if (pattern.is_aligned && parameter.getType()->isPointerTy() && !parameter.hasByValAttr())
      parameter.addAttr(Attribute::getWithAlignment(entry.getContext(), Align(vector_alignment)));
}

} // namespace weft::compiler::ptx
