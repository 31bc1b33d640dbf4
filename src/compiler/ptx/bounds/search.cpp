#include "compiler/ptx/bounds/search.hpp"

#include "compiler/common/lowered_kernel.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::ptx {

using namespace llvm;

Function& add_range_search(Module& module) {
  LLVMContext& context = module.getContext();
  IRBuilder<> builder(context);
  Type* const word = builder.getInt64Ty();
  Function& search = *Function::Create(
      FunctionType::get(builder.getInt32Ty(), {builder.getPtrTy(global_space), word, word, word},
                        false),
      GlobalValue::InternalLinkage, "search_ranges", module);
  search.addFnAttr(Attribute::NoInline);
  Value *const ranges = search.getArg(0), *const count = search.getArg(1);
  Value *const address = search.getArg(2), *const size = search.getArg(3);
  const auto bound = [&](Value* range, uint64_t side) {
    LoadInst* const load = builder.CreateLoad(
        word, builder.CreateGEP(ArrayType::get(word, 2), ranges, {range, builder.getInt64(side)}));
    // Only then does the card cache the host's memory.
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
    return load;
  };
  const auto lies_in = [&](Value* begin, Value* end) {
    return builder.CreateAnd({builder.CreateICmpUGE(address, begin),
                              builder.CreateICmpULE(address, end),
                              builder.CreateICmpULE(size, builder.CreateSub(end, address))});
  };

  BasicBlock* const start = BasicBlock::Create(context, "", &search);
  BasicBlock* const halve = BasicBlock::Create(context, "halve", &search);
  BasicBlock* const found = BasicBlock::Create(context, "found", &search);
  builder.SetInsertPoint(start);
  builder.CreateBr(halve);

  // The last range that does not begin above the address is among `left` from `first`.
  builder.SetInsertPoint(halve);
  PHINode *const first = builder.CreatePHI(word, 2), *const left = builder.CreatePHI(word, 2);
  Value* const half = builder.CreateLShr(left, 1);
  Value* const middle = builder.CreateAdd(first, half);
  Value* const next =
      builder.CreateSelect(builder.CreateICmpULE(bound(middle, 0), address), middle, first);
  Value* const rest = builder.CreateSub(left, half);
  first->addIncoming(builder.getInt64(0), start);
  first->addIncoming(next, halve);
  left->addIncoming(count, start);
  left->addIncoming(rest, halve);
  builder.CreateCondBr(builder.CreateICmpUGT(rest, builder.getInt64(1)), halve, found);

  builder.SetInsertPoint(found);
  Value* const begin = bound(next, 0);
  Value* is_inside = lies_in(begin, bound(next, 1));
  for (GlobalVariable& constant : module.globals()) {
    if (constant.getAddressSpace() == local_space)
      continue;
    Value* const own = builder.CreatePtrToInt(&constant, word);
    const uint64_t bytes = module.getDataLayout().getTypeAllocSize(constant.getValueType());
    is_inside =
        builder.CreateOr(is_inside, lies_in(own, builder.CreateAdd(own, builder.getInt64(bytes))));
  }
  builder.CreateRet(builder.CreateZExt(is_inside, builder.getInt32Ty()));
  return search;
}

} // namespace weft::compiler::ptx
