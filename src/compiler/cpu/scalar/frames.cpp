#include "compiler/cpu/scalar/frames.hpp"

#include "compiler/common/private_size.hpp"
#include "compiler/cpu/ir/item.hpp"
#include "compiler/cpu/scalar/private_webs.hpp"
#include <llvm/ADT/MapVector.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Keeps offsets into the frames of a large group within 32 bits.
constexpr uint64_t largest_transposed_bytes = 256 << 10;

/// The size of the words to interleave, or 0 if an access could straddle two of them.
uint64_t choose_word(const PrivateWeb& web) {
  const DataLayout& layout = web.variables.front()->getDataLayout();
  Type* element = web.variables.front()->getAllocatedType();
  while (element->isArrayTy())
    element = element->getArrayElementType();
  uint64_t word = element->isStructTy() ? 4 : layout.getTypeAllocSize(element->getScalarType());
  const auto accessed_as_such = [&](Instruction* access) {
    return layout.getTypeAllocSize(getLoadStoreType(access)->getScalarType()) == word;
  };
  if (word > 8 || none_of(web.accesses, accessed_as_such))
    word = 4;

  for (Instruction* access : web.accesses) {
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
  Transposer(const PrivateWeb& web, uint64_t word)
      : web_(web), builder_(web.variables.front()->getContext()), word_(word),
        bytes_(web.has_null ? word : 0) {
    for (AllocaInst* variable : web.variables) {
      offsets_[variable] = builder_.getInt32(bytes_);
      bytes_ += alignTo(private_size(*variable), word);
    }
  }

  uint64_t bytes() const { return bytes_; }

  void run(uint64_t place) {
    place_ = place;
    // A parameter keeps its type, and carries the offset as its bits.
    for (Use* argument : web_.arguments) {
      Value* const offset = offset_of(*argument);
      builder_.SetInsertPoint(cast<Instruction>(argument->getUser()));
      argument->set(builder_.CreateIntToPtr(builder_.CreateSExt(offset, builder_.getInt64Ty()),
                                            argument->get()->getType()));
    }
    for (Instruction* access : web_.accesses) {
      rewrite(*access);
      access->eraseFromParent();
    }
    for (ICmpInst* comparison : web_.comparisons) {
      Value *left = offset_of(comparison->getOperand(0)),
            *right = offset_of(comparison->getOperand(1));
      builder_.SetInsertPoint(comparison);
      comparison->replaceAllUsesWith(
          builder_.CreateICmp(comparison->getSignedPredicate(), left, right));
      comparison->eraseFromParent();
    }
    const auto old = to_vector(make_filter_range(web_.pointers, IsaPred<Instruction>));
    for (Value* pointer : old)
      cast<Instruction>(pointer)->dropAllReferences();
    for (Value* pointer : old)
      cast<Instruction>(pointer)->eraseFromParent();
  }

private:
  /// In bytes from the start of the web, as the work-item sees it.
  Value* offset_of(Value* pointer) {
    if (Value* known = offsets_.lookup(pointer))
      return known;
    if (isa<Constant>(pointer))
      return builder_.getInt32(0);
    if (auto* own = dyn_cast<Argument>(pointer))
      return offsets_[pointer] = IRBuilder<>(&own->getParent()->front().front())
                                     .CreatePtrToInt(own, builder_.getInt32Ty());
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

  Value* start_in(Function& function) {
    Value*& start = starts_[&function];
    if (!start) {
      IRBuilder<> builder(&function.front().front());
      start = Frames::element(builder, place_, word_);
    }
    return start;
  }

  Value* address_of(Value* offset, bool whole_word) {
    Value* const within = whole_word ? builder_.getInt32(0) : builder_.CreateAnd(offset, word_ - 1);
    Function& function = *builder_.GetInsertBlock()->getParent();
    Value* const row = builder_.CreateMul(builder_.CreateSub(offset, within),
                                          parameter(function, Parameter::frame_items));
    return builder_.CreateInBoundsPtrAdd(start_in(function), builder_.CreateAdd(row, within));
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

  const PrivateWeb& web_;
  IRBuilder<> builder_;
  uint64_t word_;
  uint64_t bytes_;
  uint64_t place_ = 0;
  DenseMap<Function*, Value*> starts_;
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

void move_privates_to_frames(ArrayRef<Function*> functions, Frames& frames) {
  for (const PrivateWeb& web : find_private_webs(functions)) {
    if (const uint64_t word = web.is_closed ? choose_word(web) : 0) {
      if (Transposer transposer(web, word); transposer.bytes() <= largest_transposed_bytes) {
        transposer.run(frames.reserve(transposer.bytes(), Align(word)));
        continue;
      }
    }
    for (AllocaInst* variable : web.variables) {
      IRBuilder<> builder(variable);
      const uint64_t bytes = alignTo(private_size(*variable), variable->getAlign());
      variable->replaceAllUsesWith(
          Frames::element(builder, frames.reserve(bytes, variable->getAlign()), bytes));
      variable->eraseFromParent();
    }
  }
}

} // namespace weft::compiler::cpu
