#include "compiler/cpu/analysis/ranges.hpp"
#include "compiler/cpu/analysis/shape_rules.hpp"
#include "compiler/cpu/widen/lanes.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/cpu/widen/keep_records.hpp"
#include "compiler/cpu/widen/transpositions.hpp"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

class Widener {
public:
  Widener(Function& region, const WidenOptions& options)
      : region_(region), layout_(options.layout), lanes_(region, options),
        builder_(lanes_.builder()), bases_in_doubt_(find_bases_in_doubt(region, lanes_.shapes())),
        wide_(
            Function::Create(wide_type(), Function::ExternalLinkage, "wide", region.getParent())) {}

  Function* run() {
    const ReversePostOrderTraversal<Function*> order(&region_);
    for (BasicBlock* block : order)
      starts_[block] = BasicBlock::Create(region_.getContext(), block->getName(), wide_);
    builder_.SetInsertPoint(&wide_->front());
    define_parameters();
    for (BasicBlock* block : order) {
      builder_.SetInsertPoint(starts_[block]);
      for (Instruction& instruction : *block) {
        builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
        if (isa<LoadInst, StoreInst>(instruction) && widen_access(lanes_, instruction))
          continue;
        for (const Part& part : lanes_.parts(&instruction)) {
          lanes_.select(*block, part);
          emit(instruction);
        }
      }
      ends_[block] = builder_.GetInsertBlock();
    }
    for (BasicBlock* block : order)
      for (PHINode& phi : block->phis())
        connect(phi);
    return wide_;
  }

private:
  bool is_bundled(const Argument& original) const { return !lanes_.shape(&original).is_exact(); }

  FunctionType* wide_type() const {
    const auto types = map_to_vector(region_.args(), [&](const Argument& original) {
      return is_bundled(original) ? lanes_.bundle_type(original.getType()) : original.getType();
    });
    return FunctionType::get(lanes_.bundle_type(region_.getReturnType()), types, false);
  }

  void define_parameters() {
    const Argument* const item = parameter(region_, Parameter::item);
    for (auto [original, copy] : zip_equal(region_.args(), wide_->args())) {
      if (is_bundled(original)) {
        lanes_.define_bundle(&original, &copy);
        continue;
      }
      const Part stride =
          &original == item ? Part{layout_.width, layout_.items_per_row} : Part{layout_.width, 1};
      for (const Part& part : lanes_.parts(&original)) {
        lanes_.select(region_.front(), part);
        const unsigned distance = part[0] * stride[0] + part[1] * stride[1];
        lanes_.define_scalar(
            &original, distance == 0
                           ? &copy
                           : builder_.CreateAdd(&copy, ConstantInt::get(copy.getType(), distance),
                                                "", true, true));
      }
    }
  }

  void emit(Instruction& instruction) {
    if (const Special special = special_call(instruction); special != Special::none)
      return emit_special(special, cast<CallInst>(instruction));
    if (isa<PHINode>(instruction))
      return emit_phi(instruction);
    if (helper_of(instruction) && widen_call(lanes_, cast<CallInst>(instruction)))
      return;
    if (isa<ReturnInst>(instruction) && instruction.getNumOperands() != 0) {
      builder_.CreateRet(
          lanes_.bundle(region_.getReturnType(), lanes_.vectors(instruction.getOperand(0))));
      return;
    }
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
      return widen_atomic(lanes_, *update);
    if (lanes_.shape(&instruction).is_exact())
      return emit_scalar(instruction);
    if (!widen_operation(lanes_, instruction))
      emit_for_each_lane(instruction);
  }

  void emit_phi(Instruction& phi) {
    if (lanes_.shape(&phi).is_exact())
      return lanes_.define_scalar(&phi, builder_.CreatePHI(phi.getType(), 2, phi.getName()));
    lanes_.define_vectors(&phi,
                          map_to_vector<1>(leaves_of(phi.getType()), [&](Type* leaf) -> Value* {
                            return builder_.CreatePHI(lanes_.vector_type(leaf), 2, phi.getName());
                          }));
  }

  void connect(PHINode& phi) {
    for (const Part& part : lanes_.parts(&phi)) {
      lanes_.select(*phi.getParent(), part);
      const auto forms = [&](Value* value) {
        return lanes_.shape(&phi).is_exact() ? Values{lanes_.scalar(value)} : lanes_.vectors(value);
      };
      for (auto [input, block] : zip_equal(phi.incoming_values(), phi.blocks()))
        for (auto [wide_phi, wide_input] : zip_equal(forms(&phi), forms(input)))
          cast<PHINode>(wide_phi)->addIncoming(wide_input, ends_[block]);
    }
  }

  void emit_scalar(Instruction& instruction) {
    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands())
      operand.set(isa<BasicBlock>(operand) ? starts_[cast<BasicBlock>(operand)]
                                           : lanes_.scalar(operand));
    if (Value* running = copy->isIntDivRem() ? lanes_.part_is_running(&instruction) : nullptr)
      copy->setOperand(1, builder_.CreateSelect(running, copy->getOperand(1),
                                                ConstantInt::get(copy->getType(), 1)));
    builder_.Insert(copy, instruction.getName());
    const bool is_shared = all_of(instruction.operand_values(), [&](const Value* operand) {
      return lanes_.shape(operand).is_uniform();
    });
    const bool is_true_value = is_shared || (!lanes_.shape(&instruction).is_uniform() &&
                                             !bases_in_doubt_.contains(&instruction));
    lanes_.define_scalar(&instruction, is_true_value ? copy : as_base(instruction, *copy));
    if (!is_shared && lanes_.verifies())
      verify_shape(lanes_, instruction);
  }

  /// Computes as the shape rules do, for a first lane that may be idle.
  Value* as_base(const Instruction& original, Instruction& copy) {
    if (auto* bits = dyn_cast<PossiblyDisjointInst>(&copy); bits && bits->isDisjoint())
      return builder_.CreateAdd(copy.getOperand(0), copy.getOperand(1), "", false,
                                cannot_wrap(original));
    if (isa<ZExtInst>(copy) && !rules::is_aligned(lanes_.shape(original.getOperand(0))))
      return builder_.CreateSExt(copy.getOperand(0), copy.getType());
    copy.dropPoisonGeneratingAnnotations();
    if (copy.getOpcode() == Instruction::Add)
      copy.setHasNoSignedWrap(cannot_wrap(original));
    return &copy;
  }

  /// Whether the sum of two bases stays in its type. LLVM needs that to step addresses by
  /// constants.
  bool cannot_wrap(const Instruction& sum) const {
    const __int128 limit = __int128{1} << (sum.getType()->getIntegerBitWidth() - 1);
    __int128 low = 0, high = 0;
    for (const Value* operand : sum.operand_values()) {
      const ValueRange range = range_of(operand);
      const __int128 margin = rules::span(lanes_.shape(operand));
      if (!rules::stays_clear(sum.getType()->getIntegerBitWidth(), lanes_.shape(operand), range))
        return false;
      low += range.low - margin;
      high += range.high + margin;
    }
    return low >= -limit && high < limit;
  }

  void emit_for_each_lane(Instruction& instruction) {
    lanes_.define_vectors(&instruction, lanes_.for_each_lane(
                                            instruction.getType(),
                                            [&](Value* lane) {
                                              Instruction* const copy = instruction.clone();
                                              for (Use& operand : copy->operands())
                                                operand.set(lanes_.in_lane(operand, lane));
                                              return builder_.Insert(copy);
                                            },
                                            false));
  }

  void emit_special(Special special, CallInst& call) {
    if (special == Special::mask || special == Special::sub_group_barrier)
      return;
    Value* const operand = call.getArgOperand(0);
    const Shape& shape = lanes_.shape(operand);
    if (special == Special::any)
      lanes_.define_scalar(&call, any(call));
    else if (special == Special::first ||
             (special == Special::settled && shape.kind == Shape::guessed))
      lanes_.define_scalar(&call, in_first_lane(operand));
    else if (special == Special::ballot)
      lanes_.define_scalar(&call, ballot(operand));
    else if (special == Special::shuffle)
      shuffle(call);
    else if (special == Special::claim)
      claim(call);
    else if (special == Special::bounded)
      define_either(call, operand);
    else if (shape.is_exact())
      define_either(call, special == Special::follows ? builder_.getTrue() : operand);
    else if (shape.kind == Shape::varying)
      define_either(call, special == Special::follows ? builder_.getFalse() : operand);
    else
      lanes_.define_vectors(&call, {follows(operand)});
  }

  Value* in_first_lane(Value* value) {
    return lanes_.shape(value).is_exact()
               ? lanes_.scalar(value)
               : builder_.CreateExtractElement(lanes_.vector(value), uint64_t{0});
  }

  void claim(CallInst& call) {
    const auto broken =
        std::bit_cast<BrokenClaim>(cast<ConstantInt>(call.getArgOperand(1))->getZExtValue());
    Value* const condition = call.getArgOperand(0);
    if (!lanes_.shape(condition).is_uniform())
      return compiler::claim(builder_, broken, lanes_.holds_if_running(lanes_.vector(condition)));
    // One copy may serve several parts, so this part's mask does not say whether it applies.
    Value* holds = lanes_.scalar(condition);
    if (Value* const running = lanes_.part_is_running(&call))
      holds = builder_.CreateLogicalOr(builder_.CreateNot(running), holds);
    compiler::claim(builder_, broken, holds);
  }

  void define_either(CallInst& call, Value* value) {
    if (lanes_.shape(&call).is_exact())
      lanes_.define_scalar(&call, lanes_.scalar(value));
    else
      lanes_.define_vectors(&call, lanes_.vectors(value));
  }

  Value* follows(Value* value) {
    Value* const vector = lanes_.vector(value);
    Value* const first = builder_.CreateShuffleVector(vector, SmallVector<int>(layout_.width, 0));
    return builder_.CreateICmpEQ(
        vector,
        builder_.CreateAdd(first, lanes_.constants(value->getType(), lanes_.shape(value).offsets)));
  }

  Value* any(CallInst& call) {
    Value* const mask = call.getArgOperand(0);
    if (may_overstate(call))
      return perhaps_in_any_lane(lanes_, *call.getParent(), mask);
    Value* some = nullptr;
    for (const Part& part : lanes_.parts(mask)) {
      lanes_.select(*call.getParent(), part);
      some = some ? builder_.CreateOr(some, lanes_.scalar_if_uniform(mask))
                  : lanes_.scalar_if_uniform(mask);
    }
    return some->getType()->isVectorTy() ? builder_.CreateIsNotNull(lanes_.to_bits(some)) : some;
  }

  Value* ballot(Value* predicate) {
    Value* votes = builder_.CreateIsNotNull(lanes_.vector(predicate));
    if (Value* mask = lanes_.mask())
      votes = builder_.CreateLogicalAnd(mask, votes);
    return builder_.CreateZExt(lanes_.to_bits(votes), builder_.getInt32Ty());
  }

  void shuffle(CallInst& call) {
    Value *value = call.getArgOperand(0), *source = call.getArgOperand(1);
    if (lanes_.shape(&call).is_uniform() && lanes_.shape(value).is_uniform())
      return lanes_.define_scalar(&call, lanes_.scalar(value));
    Value* const values = builder_.CreateFreeze(lanes_.vector(value));
    Value* const sources = builder_.CreateAnd(
        builder_.CreateFreeze(lanes_.scalar_if_uniform(source)), layout_.width - 1);
    if (lanes_.shape(&call).is_uniform())
      return lanes_.define_scalar(&call, builder_.CreateExtractElement(values, sources));
    Value* result = PoisonValue::get(values->getType());
    for (unsigned lane = 0; lane < layout_.width; ++lane)
      result = builder_.CreateInsertElement(
          result,
          builder_.CreateExtractElement(values, builder_.CreateExtractElement(sources, lane)),
          lane);
    lanes_.define_vectors(&call, {result});
  }

  Function& region_;
  const Layout& layout_;
  Lanes lanes_;
  IRBuilder<>& builder_;
  DenseSet<const Value*> bases_in_doubt_;
  Function* wide_;
  DenseMap<BasicBlock*, BasicBlock*> starts_;
  DenseMap<BasicBlock*, BasicBlock*> ends_;
};

} // namespace

Function* widen(Function& region, const WidenOptions& options) {
  Function* const wide = Widener(region, options).run();
  keep_records(*wide);
  lower_transpositions(*wide, options.profile);
  return wide;
}

} // namespace weft::compiler::cpu
