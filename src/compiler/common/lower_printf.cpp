#include "compiler/common/lower_printf.hpp"

#include "artifact/launch.hpp"
#include "compiler/common/lowered_kernel.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

namespace weft::compiler {

using namespace llvm;

namespace {

/// The letter that ends each conversion of a format.
std::string conversions_of(StringRef format) {
  std::string letters;
  while (true) {
    format = format.substr(format.find('%')).substr(1);
    format = format.substr(format.find_first_of("diouxXfFeEgGaAcsp%"));
    if (format.empty())
      return letters;
    if (format.front() != '%')
      letters += format.front();
    format = format.drop_front();
  }
}

class StringTable {
public:
  /// The index of the string at `pointer`, chosen at run time unless that is a constant.
  Value* index_of(IRBuilder<>& builder, Value* pointer) {
    StringRef text;
    if (getConstantStringInfo(pointer, text))
      return builder.getInt32(add(text));
    Value* index = builder.getInt32(add(""));
    for (GlobalVariable& variable : builder.GetInsertBlock()->getModule()->globals()) {
      if (!variable.getValueType()->isArrayTy() ||
          !variable.getValueType()->getArrayElementType()->isIntegerTy(8) ||
          !getConstantStringInfo(&variable, text))
        continue;
      Value* address = builder.CreateAddrSpaceCast(&variable, pointer->getType());
      index = builder.CreateSelect(builder.CreateICmpEQ(pointer, address),
                                   builder.getInt32(add(text)), index);
    }
    return index;
  }

  std::vector<std::string> take() { return std::move(strings_); }

private:
  uint32_t add(StringRef text) {
    const auto [entry, fresh] = indices_.try_emplace(text.str(), strings_.size());
    if (fresh)
      strings_.push_back(entry->first);
    return entry->second;
  }

  std::vector<std::string> strings_;
  std::map<std::string, uint32_t> indices_;
};

struct Item {
  Value* value;
  PrintfItem::Kind kind;

  uint32_t components() const {
    const auto* vector = dyn_cast<FixedVectorType>(value->getType());
    return vector ? vector->getNumElements() : 1;
  }
  uint32_t size() const {
    return components() * divide_up(value->getType()->getScalarSizeInBits(), 8);
  }
  uint32_t space() const { return sizeof(PrintfItem) + round_up(size(), 8); }
};

/// `conversion` is zero if the format is not known.
Item item_for(IRBuilder<>& builder, Value* value, char conversion, StringTable& strings) {
  Type* type = value->getType();
  if (type->isFPOrFPVectorTy())
    return {value, PrintfItem::floating};
  if (!type->isPointerTy())
    return {value, PrintfItem::integer};
  if (conversion == 's' || (conversion == 0 && type->getPointerAddressSpace() == constant_space))
    return {strings.index_of(builder, value), PrintfItem::string};
  return {builder.CreatePtrToInt(value, builder.getInt64Ty()), PrintfItem::pointer};
}

void lower_call(CallInst& call, StringTable& strings) {
  IRBuilder<> builder(&call);
  StringRef format;
  getConstantStringInfo(call.getArgOperand(0), format);
  std::string conversions = conversions_of(format);
  conversions.resize(call.arg_size());
  Value* format_index = strings.index_of(builder, call.getArgOperand(0));

  SmallVector<Item> items;
  uint32_t size = sizeof(PrintfItem);
  for (auto [argument, conversion] : zip(drop_begin(call.args()), conversions))
    size += items.emplace_back(item_for(builder, argument, conversion, strings)).space();

  const FunctionCallee reserve = call.getModule()->getOrInsertFunction(
      "__weft_reserve_printf", builder.getPtrTy(global_space), builder.getInt32Ty());
  Value* record = builder.CreateCall(reserve, builder.getInt32(size));
  Value* dropped = builder.CreateIsNull(record);
  call.replaceAllUsesWith(builder.CreateSExt(dropped, call.getType()));
  builder.SetInsertPoint(SplitBlockAndInsertIfElse(dropped, call.getIterator(), false));

  const auto store = [&](Value* value, uint64_t offset) {
    builder.CreateAlignedStore(value,
                               builder.CreateInBoundsPtrAdd(record, builder.getInt64(offset)),
                               commonAlignment(Align(8), offset));
  };
  store(builder.getInt32(size), offsetof(PrintfItem, size));
  store(format_index, offsetof(PrintfItem, tag));
  uint64_t offset = sizeof(PrintfItem);
  for (const Item& item : items) {
    store(builder.getInt32(item.size()), offset + offsetof(PrintfItem, size));
    store(builder.getInt32(item.kind << 16 | item.components()),
          offset + offsetof(PrintfItem, tag));
    store(item.value, offset + sizeof(PrintfItem));
    offset += item.space();
  }
  call.eraseFromParent();
}

} // namespace

std::vector<std::string> lower_printf(Module& module) {
  const Function* printf = module.getFunction("printf");
  if (!printf)
    return {};
  SmallVector<CallInst*> calls;
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (auto* call = dyn_cast<CallInst>(&instruction); call && call->getCalledOperand() == printf)
        calls.push_back(call);
  StringTable strings;
  for (CallInst* call : reverse(calls))
    lower_call(*call, strings);
  return strings.take();
}

} // namespace weft::compiler
