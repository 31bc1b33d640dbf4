#include "compiler/cpu/widen/transpositions.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr StringLiteral to_records = "weft.to_records.", to_components = "weft.to_components.";

/// A block is a stretch of lanes within which shuffles are cheap. Each block is transposed by
/// itself, and whole blocks move before or after that.
class Shuffles {
public:
  Shuffles(CallInst& call, const CpuProfile& profile)
      : builder_(&call), type_(cast<FixedVectorType>(call.getArgOperand(0)->getType())),
        width_(type_->getNumElements()), count_(call.arg_size()) {
    const uint64_t bits = call.getDataLayout().getTypeSizeInBits(type_->getElementType());
    block_ = std::min<uint64_t>(width_, profile.shuffle_bytes * 8 / bits);
    if (block_ * bits == uint64_t{profile.register_bytes} * 8)
      block_ = width_;
  }

  Values emit(const Values& inputs, Order to) {
    if (to == Order::components)
      return within_blocks(move_blocks(inputs, to), to);
    if (width_ % count_ == 0 && all_of(inputs, getSplatValue))
      return Values(count_, repeat(inputs));
    return move_blocks(within_blocks(inputs, to), to);
  }

private:
  /// A record that all lanes share.
  Value* repeat(const Values& splats) {
    Value* record = PoisonValue::get(FixedVectorType::get(type_->getElementType(), count_));
    for (auto [index, splat] : enumerate(splats))
      record = builder_.CreateInsertElement(record, getSplatValue(splat), index);
    return builder_.CreateShuffleVector(
        record, map_to_vector(seq(width_), [&](unsigned lane) -> int { return lane % count_; }));
  }

  /// A load reads the block where it is wanted, which takes no shuffle.
  Value* block_of(Value* vector, unsigned index) {
    const auto* load = dyn_cast<LoadInst>(vector);
    if (!load)
      return builder_.CreateShuffleVector(vector, createSequentialMask(index * block_, block_, 0));
    IRBuilder<> there(cast<Instruction>(vector));
    LoadInst* const part = there.CreateAlignedLoad(
        FixedVectorType::get(type_->getElementType(), block_),
        there.CreateConstGEP1_64(type_->getElementType(), load->getOperand(0), index * block_),
        Align(1));
    part->copyMetadata(*load);
    return part;
  }

  /// In records' order, the N blocks that hold one block's lanes follow each other. For shuffles
  /// they must lie at one place in N vectors.
  Values move_blocks(const Values& vectors, Order to) {
    const unsigned blocks = width_ / block_;
    if (blocks == 1)
      return vectors;
    return map_to_vector<1>(seq(count_), [&](unsigned vector) {
      return concatenateVectors(
          builder_, map_to_vector(seq(blocks), [&](unsigned place) {
            const unsigned spread = place * count_ + vector, in_order = vector * blocks + place;
            return to == Order::components
                       ? block_of(vectors[spread / blocks], spread % blocks)
                       : block_of(vectors[in_order % count_], in_order / count_);
          }));
    });
  }

  /// A record that is longer than a block is several squares, which do not mix.
  Values within_blocks(const Values& vectors, Order to) {
    const unsigned side = std::min(count_, block_), squares = count_ / side;
    Values results(count_);
    for (const unsigned square : seq(squares)) {
      const auto place = [&](unsigned row, Order order) {
        return order == Order::records ? row * squares + square : square * side + row;
      };
      const Order from = to == Order::records ? Order::components : Order::records;
      Values rows =
          map_to_vector<1>(seq(side), [&](unsigned i) { return vectors[place(i, from)]; });
      for (unsigned done = 1; done < side; done *= 2)
        rows = round(rows, to);
      for (const unsigned row : seq(side))
        results[place(row, to)] = rows[row];
    }
    return results;
  }

  /// Such rounds take n log n steps, where picking each result from all inputs takes n squared.
  Values round(const Values& rows, Order to) {
    const size_t half = rows.size() / 2;
    Values next(rows.size());
    for (const size_t i : seq(half))
      for (const unsigned side : {0, 1}) {
        const auto mask = map_to_vector(seq(width_), [&](unsigned lane) -> int {
          const unsigned own = lane % block_;
          const unsigned pick =
              to == Order::records ? own % 2 * block_ + (side * block_ + own) / 2 : 2 * own + side;
          return pick / block_ * width_ + lane - own + pick % block_;
        });
        if (to == Order::records)
          next[2 * i + side] = builder_.CreateShuffleVector(rows[i], rows[half + i], mask);
        else
          next[side * half + i] = builder_.CreateShuffleVector(rows[2 * i], rows[2 * i + 1], mask);
      }
    return next;
  }

  IRBuilder<> builder_;
  FixedVectorType* type_;
  unsigned width_;
  unsigned count_;
  unsigned block_;
};

} // namespace

Values transpose(IRBuilderBase& builder, ArrayRef<Value*> vectors, Order to) {
  if (vectors.size() == 1)
    return Values(vectors);
  Type* const type = vectors[0]->getType();
  std::string name(to == Order::records ? to_records : to_components);
  raw_string_ostream(name) << vectors.size() << *type;
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, FunctionType::get(ArrayType::get(type, vectors.size()),
                              SmallVector<Type*>(vectors.size(), type), false));
  Value* const call = builder.CreateCall(callee, vectors);
  return map_to_vector<1>(seq<unsigned>(vectors.size()),
                          [&](unsigned i) { return builder.CreateExtractValue(call, i); });
}

std::optional<Order> transposes_to(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const StringRef name = call ? call->getCalledOperand()->getName() : "";
  if (name.starts_with(to_records))
    return Order::records;
  return name.starts_with(to_components) ? std::optional(Order::components) : std::nullopt;
}

void lower_transpositions(Function& function, const CpuProfile& profile) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (transposes_to(instruction))
      calls.push_back(cast<CallInst>(&instruction));
  for (CallInst* call : calls) {
    const Values results =
        Shuffles(*call, profile).emit(Values(call->args()), *transposes_to(*call));
    for (User* user : make_early_inc_range(call->users())) {
      auto* const result = cast<ExtractValueInst>(user);
      result->replaceAllUsesWith(results[result->getIndices()[0]]);
      result->eraseFromParent();
    }
    call->eraseFromParent();
  }
}

} // namespace weft::compiler::cpu
