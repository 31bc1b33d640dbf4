#include "compiler/ptx/grid_header.hpp"

#include "compiler/ptx/functions.hpp"

#include <fmt/format.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

constexpr const char* offset_attribute = "weft.header_offset";

Function* placeholder(Module& module, Type* type, size_t offset) {
  const std::string name = fmt::format("weft.header.{}.{}", offset,
                                       type->isPointerTy() ? 0 : type->getIntegerBitWidth());
  Function* const function = pure_placeholder(module, name, type);
  function->addFnAttr(offset_attribute, std::to_string(offset));
  return function;
}

} // namespace

Instruction* read_header(IRBuilder<>& builder, Type* type, size_t offset) {
  Function& function = *builder.GetInsertBlock()->getParent();
  if (!is_entry(function))
    return builder.CreateCall(placeholder(*function.getParent(), type, offset));
  Value* header = function.getArg(function.arg_size() - 1);
  return builder.CreateAlignedLoad(
      type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), header, offset),
      commonAlignment(Align(alignof(GridHeader)), offset));
}

void read_header_for_helpers(Function& entry) {
  IRBuilder<> builder(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Function& function : make_early_inc_range(*entry.getParent())) {
    if (!function.hasFnAttribute(offset_attribute) || function.use_empty())
      continue;
    Value* const field = read_header(builder, function.getReturnType(),
                                     function.getFnAttributeAsParsedInteger(offset_attribute));
    for (User* call : make_early_inc_range(function.users())) {
      call->replaceAllUsesWith(field);
      cast<Instruction>(call)->eraseFromParent();
    }
    function.eraseFromParent();
  }
}

} // namespace weft::compiler::ptx
