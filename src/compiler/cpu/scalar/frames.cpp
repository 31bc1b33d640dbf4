#include "compiler/cpu/scalar/frames.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/cpu/ir/item.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Keeps offsets into the frames of a large group within 32 bits.
constexpr uint64_t largest_transposed_bytes = 256 << 10;

/// Every use of one private variable.
struct Uses {
  SetVector<Instruction*> pointers;
  SetVector<Instruction*> accesses;
  SetVector<ICmpInst*> comparisons;
};

std::optional<Uses> trace_uses(AllocaInst& variable) {
  Uses uses;
  uses.pointers.insert(&variable);
  for (size_t i = 0; i < uses.pointers.size(); ++i) {
    for (const Use& use : uses.pointers[i]->uses()) {
      auto* const user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user) &&
          user->getType()->isPointerTy())
        uses.pointers.insert(user);
      else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1))
        uses.accesses.insert(user);
      else if (auto* comparison = dyn_cast<ICmpInst>(user))
        uses.comparisons.insert(comparison);
      else
        return std::nullopt;
    }
  }
  const auto points_only_here = [&](const Instruction* user) {
    return all_of(user->operand_values(), [&](const Value* operand) {
      return !operand->getType()->isPointerTy() ||
             uses.pointers.contains(dyn_cast<Instruction>(const_cast<Value*>(operand)));
    });
  };
  if (!all_of(uses.pointers, points_only_here) || !all_of(uses.comparisons, points_only_here))
    return std::nullopt;
  return uses;
}

/// The size of the words to interleave, or 0 if an access could straddle two of them.
uint64_t choose_word(const AllocaInst& variable, const Uses& uses) {
  const DataLayout& layout = variable.getDataLayout();
  Type* element = variable.getAllocatedType();
  while (element->isArrayTy())
    element = element->getArrayElementType();
  uint64_t word = element->isStructTy() ? 4 : layout.getTypeAllocSize(element->getScalarType());
  const auto accessed_as_such = [&](Instruction* access) {
    return layout.getTypeAllocSize(getLoadStoreType(access)->getScalarType()) == word;
  };
  if (word > 8 || none_of(uses.accesses, accessed_as_such))
    word = 4;

  for (Instruction* access : uses.accesses) {
    Type* const type = getLoadStoreType(access);
    const uint64_t size = layout.getTypeStoreSize(type);
    if (access->isAtomic() || type->isAggregateType() ||
        getLoadStoreAlignment(access) < std::min(size, word) ||
        (size > word && (size % word != 0 || (type->isVectorTy() && type->isPtrOrPtrVectorTy()) ||
                         !layout.typeSizeEqualsStoreSize(type))))
      return 0;
  }
  return word;
}

class Transposer {
public:
  Transposer(AllocaInst& variable, Value* start, uint64_t word)
      : builder_(variable.getContext()), start_(start), word_(word),
        frame_items_(parameter(*variable.getFunction(), Parameter::frame_items)) {
    offsets_[&variable] = builder_.getInt32(0);
  }

  void run(const Uses& uses) {
    for (Instruction* access : uses.accesses) {
      rewrite(*access);
      access->eraseFromParent();
    }
    for (ICmpInst* comparison : uses.comparisons) {
      Value *left = offset_of(comparison->getOperand(0)),
            *right = offset_of(comparison->getOperand(1));
      builder_.SetInsertPoint(comparison);
      comparison->replaceAllUsesWith(
          builder_.CreateICmp(comparison->getSignedPredicate(), left, right));
      comparison->eraseFromParent();
    }
    for (Instruction* pointer : uses.pointers)
      pointer->dropAllReferences();
    for (Instruction* pointer : uses.pointers)
      pointer->eraseFromParent();
  }

private:
  /// In bytes from the start of the variable, as the work-item sees it.
  Value* offset_of(Value* pointer) {
    if (Value* known = offsets_.lookup(pointer))
      return known;
    auto* const instruction = cast<Instruction>(pointer);
    IRBuilder<> builder(instruction);
    if (auto* phi = dyn_cast<PHINode>(instruction)) {
      PHINode* const offset = builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues());
      offsets_[pointer] = offset;
      for (auto [input, block] : zip_equal(phi->incoming_values(), phi->blocks()))
        offset->addIncoming(offset_of(input), block);
      return offset;
    }
    Value* offset = nullptr;
    if (auto* select = dyn_cast<SelectInst>(instruction))
      offset = builder.CreateSelect(select->getCondition(), offset_of(select->getTrueValue()),
                                    offset_of(select->getFalseValue()));
    else
      offset = offset_of(instruction->getOperand(0));
    if (const auto* step = dyn_cast<GetElementPtrInst>(instruction)) {
      SmallMapVector<Value*, APInt, 4> terms;
      APInt constant(64, 0);
      step->collectOffset(step->getDataLayout(), 64, terms, constant);
      for (const auto& [index, scale] : terms)
        offset = builder.CreateAdd(
            offset, builder.CreateMul(builder.CreateSExtOrTrunc(index, builder.getInt32Ty()),
                                      builder.getInt(scale.trunc(32))));
      offset = builder.CreateAdd(offset, builder.getInt(constant.trunc(32)));
    }
    return offsets_[pointer] = offset;
  }

  Value* address_of(Value* offset, bool whole_word) {
    Value* const within = whole_word ? builder_.getInt32(0) : builder_.CreateAnd(offset, word_ - 1);
    Value* const row = builder_.CreateMul(builder_.CreateSub(offset, within), frame_items_);
    return builder_.CreateInBoundsPtrAdd(start_, builder_.CreateAdd(row, within));
  }

  Value* reinterpret(Value* value, Type* type) {
    if (value->getType()->isPointerTy() || type->isPointerTy())
      value = builder_.CreateBitOrPointerCast(value, builder_.getInt64Ty());
    return builder_.CreateBitOrPointerCast(value, type);
  }

  void rewrite(Instruction& access) {
    Value* const offset = offset_of(getLoadStorePointerOperand(&access));
    builder_.SetInsertPoint(&access);
    Type* const type = getLoadStoreType(&access);
    const uint64_t size = access.getDataLayout().getTypeStoreSize(type);
    Value* const stored = isa<StoreInst>(access) ? access.getOperand(0) : nullptr;
    if (size <= word_) {
      Value* const address = address_of(offset, size == word_);
      if (stored)
        builder_.CreateAlignedStore(stored, address, Align(1));
      else
        access.replaceAllUsesWith(builder_.CreateAlignedLoad(type, address, Align(1)));
      return;
    }

    Type* const word = type->getScalarSizeInBits() == word_ * 8 ? type->getScalarType()
                                                                : builder_.getIntNTy(word_ * 8);
    auto* const words_type = FixedVectorType::get(word, size / word_);
    Value* words = stored ? reinterpret(stored, words_type) : PoisonValue::get(words_type);
    for (unsigned i = 0; i < words_type->getNumElements(); ++i) {
      Value* const address =
          address_of(builder_.CreateAdd(offset, builder_.getInt32(i * word_)), true);
      if (stored)
        builder_.CreateAlignedStore(builder_.CreateExtractElement(words, i), address, Align(1));
      else
        words = builder_.CreateInsertElement(
            words, builder_.CreateAlignedLoad(word, address, Align(1)), i);
    }
    if (!stored)
      access.replaceAllUsesWith(reinterpret(words, type));
  }

  IRBuilder<> builder_;
  Value* start_;
  uint64_t word_;
  Value* frame_items_;
  DenseMap<Value*, WeakTrackingVH> offsets_;
};

} // namespace

uint64_t Frames::reserve(uint64_t bytes, Align alignment) {
  const uint64_t place = alignTo(item_bytes_, std::max(alignment, Align(4)));
  item_bytes_ = place + bytes;
  return place;
}

Value* Frames::element(IRBuilderBase& builder, uint64_t place, uint64_t bytes) {
  Function& function = *builder.GetInsertBlock()->getParent();
  Value* const items =
      builder.CreateZExt(parameter(function, Parameter::frame_items), builder.getInt64Ty());
  Value* const array = builder.CreateInBoundsPtrAdd(
      parameter(function, Parameter::frames), builder.CreateMul(items, builder.getInt64(place)));
  return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), bytes), array,
                                   parameter(function, Parameter::item));
}

void move_privates_to_frames(Function& item, Frames& frames) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : instructions(item))
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      variables.push_back(variable);

  for (AllocaInst* variable : variables) {
    const std::optional<TypeSize> size = variable->getAllocationSize(item.getDataLayout());
    if (!size)
      throw CompileError("error: a private array's size is not a constant");
    IRBuilder<> builder(variable);
    const std::optional<Uses> uses = trace_uses(*variable);
    const uint64_t word =
        uses && *size <= largest_transposed_bytes ? choose_word(*variable, *uses) : 0;
    if (word) {
      const uint64_t place = frames.reserve(alignTo(*size, word), Align(word));
      Transposer(*variable, Frames::element(builder, place, word), word).run(*uses);
    } else {
      const uint64_t bytes = alignTo(*size, variable->getAlign());
      variable->replaceAllUsesWith(
          Frames::element(builder, frames.reserve(bytes, variable->getAlign()), bytes));
      variable->eraseFromParent();
    }
  }
}

} // namespace weft::compiler::cpu
