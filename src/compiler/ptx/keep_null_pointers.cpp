#include "compiler/common/address_spaces.hpp"
#include "compiler/ptx/local_variable.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// As a choice of integers, since LLVM would move a choice of pointers to before the cast.
void guard(AddrSpaceCastInst& cast) {
  IRBuilder<> builder(cast.getNextNode());
  Value* const moved = builder.CreatePtrToInt(&cast, builder.getInt64Ty());
  Value* const is_null = builder.CreateIsNull(cast.getPointerOperand());
  Value* const kept = builder.CreateIntToPtr(
      builder.CreateSelect(is_null, builder.getInt64(0), moved), cast.getType());
  cast.replaceUsesWithIf(kept, [&](const Use& use) {
    const User* const user = use.getUser();
    return user != moved && !isa<LoadInst>(user) &&
           !(isa<StoreInst>(user) && use.getOperandNo() == 1);
  });
}

} // namespace

void keep_null_pointers(Function& function) {
  Constant* const flat =
      ConstantPointerNull::get(PointerType::get(function.getContext(), flat_space));
  Constant* const local =
      ConstantPointerNull::get(PointerType::get(function.getContext(), local_space));
  ConstantExpr::getAddrSpaceCast(flat, local->getType())->replaceAllUsesWith(local);
  ConstantExpr::getAddrSpaceCast(local, flat->getType())->replaceAllUsesWith(flat);
  fold_choices_of_null(function, flat_space);

  expose_uses(local_variables(*function.getParent()));
  for (Instruction& instruction : instructions(function))
    if (auto* cast = dyn_cast<AddrSpaceCastInst>(&instruction))
      if (cast->getSrcAddressSpace() == local_space || cast->getDestAddressSpace() == local_space)
        guard(*cast);
}

} // namespace weft::compiler::ptx
