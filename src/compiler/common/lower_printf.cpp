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

struct Conversion {
  char letter = 0; ///< Zero if the format is not known
  uint32_t precision = printf_capacity;
};

SmallVector<Conversion> conversions_of(StringRef format) {
  SmallVector<Conversion> conversions;
  while (true) {
    format = format.substr(format.find('%')).substr(1);
    const size_t end = format.find_first_of("diouxXfFeEgGaAcsp%");
    if (end == StringRef::npos)
      return conversions;
    Conversion conversion{format[end]};
    if (StringRef digits = format.take_front(end).drop_until([](char c) { return c == '.'; });
        digits.consume_front(".") && digits.consumeInteger(10, conversion.precision))
      conversion.precision = 0;
    if (conversion.letter != '%')
      conversions.push_back(conversion);
    format = format.drop_front(end + 1);
  }
}

bool is_literal(const Value* pointer) {
  StringRef text;
  return getConstantStringInfo(pointer, text);
}

/// Emits `for (i = 0; i < limit && step(i); ++i)`, and gives the last i.
Value* count_while(IRBuilder<>& builder, Value* limit, function_ref<Value*(Value*)> step) {
  BasicBlock* before = builder.GetInsertBlock();
  const BasicBlock::iterator place = builder.GetInsertPoint();
  BasicBlock* after = before->splitBasicBlock(place);
  BasicBlock* head = BasicBlock::Create(builder.getContext(), "", before->getParent(), after);
  BasicBlock* body = BasicBlock::Create(builder.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, head);

  builder.SetInsertPoint(head);
  PHINode* index = builder.CreatePHI(builder.getInt32Ty(), 2);
  index->addIncoming(builder.getInt32(0), before);
  builder.CreateCondBr(builder.CreateICmpULT(index, limit), body, after);
  builder.SetInsertPoint(body);
  index->addIncoming(builder.CreateAdd(index, builder.getInt32(1)), body);
  builder.CreateCondBr(step(index), head, after);
  builder.SetInsertPoint(after, place);
  return index;
}

Value* character_at(IRBuilder<>& builder, Value* text, Value* index) {
  return builder.CreateLoad(builder.getInt8Ty(), builder.CreateInBoundsPtrAdd(text, index));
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
  Value* value; ///< For a text, its address
  PrintfItem::Kind kind;
  Value* size;
  uint32_t components = 1;
};

Item plain_item(IRBuilder<>& builder, Value* value, PrintfItem::Kind kind) {
  const auto* vector = dyn_cast<FixedVectorType>(value->getType());
  const uint32_t components = vector ? vector->getNumElements() : 1;
  return {value, kind,
          builder.getInt32(components * divide_up(value->getType()->getScalarSizeInBits(), 8)),
          components};
}

/// Reads no further than the precision, where a text need not have ended. Null is an empty text.
Item text_item(IRBuilder<>& builder, Value* text, uint32_t precision) {
  Value* limit = builder.CreateSelect(builder.CreateIsNull(text), builder.getInt32(0),
                                      builder.getInt32(std::min(precision, printf_capacity)));
  return {text, PrintfItem::text, count_while(builder, limit, [&](Value* index) {
            return builder.CreateIsNotNull(character_at(builder, text, index));
          })};
}

Item item_for(IRBuilder<>& builder, Value* value, Conversion conversion, StringTable& strings) {
  Type* type = value->getType();
  if (!type->isPointerTy())
    return plain_item(builder, value,
                      type->isFPOrFPVectorTy() ? PrintfItem::floating : PrintfItem::integer);
  if (conversion.letter == 's' && !is_literal(value))
    return text_item(builder, value, conversion.precision);
  if (conversion.letter == 's' ||
      (conversion.letter == 0 && type->getPointerAddressSpace() == constant_space))
    return plain_item(builder, strings.index_of(builder, value), PrintfItem::string);
  return plain_item(builder, builder.CreatePtrToInt(value, builder.getInt64Ty()),
                    PrintfItem::pointer);
}

/// What the item takes in a record.
Value* space_for(IRBuilder<>& builder, const Item& item) {
  return builder.CreateAnd(builder.CreateAdd(item.size, builder.getInt32(sizeof(PrintfItem) + 7)),
                           ~uint32_t{7});
}

/// Gives the address after it.
Value* store_head(IRBuilder<>& builder, Value* place, Value* size, Value* tag) {
  const auto at = [&](uint64_t offset) {
    return builder.CreateInBoundsPtrAdd(place, builder.getInt64(offset));
  };
  builder.CreateAlignedStore(size, at(offsetof(PrintfItem, size)), Align(4));
  builder.CreateAlignedStore(tag, at(offsetof(PrintfItem, tag)), Align(4));
  return at(sizeof(PrintfItem));
}

void store_item(IRBuilder<>& builder, Value* place, const Item& item) {
  Value* data =
      store_head(builder, place, item.size, builder.getInt32(item.kind << 16 | item.components));
  if (item.kind != PrintfItem::text) {
    builder.CreateAlignedStore(item.value, data, Align(8));
    return;
  }
  count_while(builder, item.size, [&](Value* index) {
    builder.CreateStore(character_at(builder, item.value, index),
                        builder.CreateInBoundsPtrAdd(data, index));
    return builder.getTrue();
  });
}

void lower_call(CallInst& call, StringTable& strings) {
  IRBuilder<> builder(&call);
  SmallVector<Item> items;
  Value* format_index = builder.getInt32(PrintfItem::format_follows);
  StringRef format;
  if (getConstantStringInfo(call.getArgOperand(0), format))
    format_index = strings.index_of(builder, call.getArgOperand(0));
  else
    items.push_back(text_item(builder, call.getArgOperand(0), printf_capacity));
  SmallVector<Conversion> conversions = conversions_of(format);
  conversions.resize(call.arg_size());
  for (auto [argument, conversion] : zip(drop_begin(call.args()), conversions))
    items.push_back(item_for(builder, argument, conversion, strings));

  Value* size = builder.getInt32(sizeof(PrintfItem));
  for (const Item& item : items) {
    size = builder.CreateAdd(size, space_for(builder, item));
    // The sum must not wrap, and anything above the capacity is dropped.
    if (item.kind == PrintfItem::text)
      size = builder.CreateBinaryIntrinsic(Intrinsic::umin, size,
                                           builder.getInt32(printf_capacity + sizeof(PrintfItem)));
  }
  const FunctionCallee reserve = call.getModule()->getOrInsertFunction(
      "__weft_reserve_printf", builder.getPtrTy(global_space), builder.getInt32Ty());
  Value* record = builder.CreateCall(reserve, size);
  Value* dropped = builder.CreateIsNull(record);
  call.replaceAllUsesWith(builder.CreateSExt(dropped, call.getType()));
  builder.SetInsertPoint(SplitBlockAndInsertIfElse(dropped, call.getIterator(), false));

  Value* place = store_head(builder, record, size, format_index);
  for (const Item& item : items) {
    store_item(builder, place, item);
    place = builder.CreateInBoundsPtrAdd(place, space_for(builder, item));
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
