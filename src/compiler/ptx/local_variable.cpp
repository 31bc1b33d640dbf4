#include "compiler/ptx/local_variable.hpp"

#include "compiler/common/lowered_kernel.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/ReplaceConstant.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

constexpr StringLiteral argument_kind = "weft.local_argument";

} // namespace

std::optional<LocalArgument> local_argument(const GlobalVariable& variable) {
  const MDNode* node = variable.getMetadata(argument_kind);
  if (!node)
    return std::nullopt;
  const auto field = [&](unsigned index) -> unsigned {
    return mdconst::extract<ConstantInt>(node->getOperand(index))->getZExtValue();
  };
  return LocalArgument{field(0), field(1)};
}

void set_local_argument(GlobalVariable& variable, LocalArgument argument) {
  LLVMContext& context = variable.getContext();
  const auto field = [&](unsigned value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value));
  };
  variable.setMetadata(argument_kind,
                       MDNode::get(context, {field(argument.parameter), field(argument.group)}));
}

SmallVector<GlobalVariable*> local_variables(Module& module) {
  SmallVector<GlobalVariable*> variables;
  for (GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == local_space)
      variables.push_back(&variable);
  return variables;
}

void expose_uses(ArrayRef<GlobalVariable*> variables) {
  convertUsersOfConstantsToInstructions(SmallVector<Constant*>(variables));
}

} // namespace weft::compiler::ptx
