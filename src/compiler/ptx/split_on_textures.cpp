#include "compiler/common/primitives.hpp"
#include "compiler/ptx/grid_header.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler::ptx {

using namespace llvm;

void assume_textures(Module& module) {
  if (Function* query = module.getFunction(symbol_of(Primitive::textures_ready)))
    for (User* call : make_early_inc_range(query->users())) {
      call->replaceAllUsesWith(ConstantInt::get(call->getType(), 1));
      cast<Instruction>(call)->eraseFromParent();
    }
}

void split_on_textures(Function& entry) {
  Function* query = entry.getParent()->getFunction(symbol_of(Primitive::textures_ready));
  if (!query || query->use_empty())
    return;
  BasicBlock& start = entry.getEntryBlock();
  BasicBlock* body = start.splitBasicBlock(start.getFirstNonPHIOrDbgOrAlloca());

  const SmallVector<BasicBlock*> originals(make_pointer_range(drop_begin(entry)));
  SmallVector<BasicBlock*> copies;
  ValueToValueMapTy values;
  for (BasicBlock* block : originals)
    values[block] = copies.emplace_back(CloneBasicBlock(block, values, ".plain", &entry));
  remapInstructionsInBlocks(copies, values);

  for (User* user : make_early_inc_range(query->users())) {
    auto* call = cast<CallInst>(user);
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), values.count(call->getParent())));
    call->eraseFromParent();
  }
  start.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&start);
  Value* ready = read_header(builder, builder.getInt32Ty(), offsetof(GridHeader, textures_ready));
  builder.CreateCondBr(builder.CreateIsNotNull(ready), body, copies.front());
}

} // namespace weft::compiler::ptx
