#include "compiler/common/pipeline.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// What a word holds above the bits of the narrow value that it stands for.
enum class Top : uint8_t { zeros, sign, anything };

Top extension(bool is_signed) {
  return is_signed ? Top::sign : Top::zeros;
}

bool is_narrow(const Type* type) {
  return type->isIntegerTy(8) || type->isIntegerTy(16);
}

/// Whether it only picks bits of its operands, so that its top is like theirs.
bool only_picks(const Instruction& instruction) {
  return isa<SelectInst, PHINode>(instruction) || instruction.isBitwiseLogicOp();
}

/// The top that an instruction needs of its operands, and the top that its result then has.
struct Rule {
  Top needs;
  Top gives;
};

/// None if it stays narrow, or only picks.
std::optional<Rule> rule_of(const Instruction& instruction) {
  const auto keeps = [](Top top) { return Rule{top, top}; };
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
    return keeps(extension(extreme->isSigned()));
  if (const auto* saturating = dyn_cast<SaturatingInst>(&instruction))
    return keeps(extension(saturating->isSigned()));
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
    switch (call->getIntrinsicID()) {
    case Intrinsic::abs:
      return Rule{Top::sign, Top::zeros};
    case Intrinsic::ctpop:
    case Intrinsic::ctlz:
      return keeps(Top::zeros);
    case Intrinsic::fshl:
      return Rule{Top::zeros, Top::anything};
    default:
      return std::nullopt;
    }
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl:
  case Instruction::Trunc:
  case Instruction::Freeze:
    return keeps(Top::anything);
  case Instruction::LShr:
  case Instruction::ZExt:
  case Instruction::UIToFP:
    return keeps(Top::zeros);
  case Instruction::AShr:
  case Instruction::SExt:
  case Instruction::SIToFP:
    return keeps(Top::sign);
  case Instruction::ICmp:
    return keeps(extension(cast<ICmpInst>(instruction).isSigned()));
  default:
    return std::nullopt;
  }
}

bool is_widened(const Instruction& instruction) {
  if (only_picks(instruction))
    return is_narrow(instruction.getType());
  return rule_of(instruction) &&
         (is_narrow(instruction.getType()) || is_narrow(instruction.getOperand(0)->getType()));
}

/// Chooses the tops of the values that only pick, and of those that stay narrow. Any choice is
/// right; these save extensions.
class Tops {
public:
  explicit Tops(ArrayRef<Instruction*> instructions) {
    for (Instruction* instruction : instructions)
      if (const std::optional<Rule> rule = rule_of(*instruction)) {
        for (const Top top : {Top::zeros, Top::sign})
          if (is_narrow(instruction->getType()) && rule->gives != top)
            spread_lack(top, instruction);
        if (rule->needs == Top::sign)
          spread_wish_for_sign(instruction);
      }
  }

  Top of(const Value* value) const {
    if (!lacks(Top::sign, value) && (wants_sign_.contains(value) || lacks(Top::zeros, value)))
      return Top::sign;
    return lacks(Top::zeros, value) ? Top::anything : Top::zeros;
  }

private:
  bool lacks(Top top, const Value* value) const {
    return lacking_[top == Top::sign].contains(value);
  }

  void spread_lack(Top top, const Instruction* source) {
    auto& lacking = lacking_[top == Top::sign];
    for (SmallVector<const Instruction*> work{source}; !work.empty();)
      if (const Instruction* const next = work.pop_back_val(); lacking.insert(next).second)
        for (const User* user : next->users())
          if (only_picks(*cast<Instruction>(user)))
            work.push_back(cast<Instruction>(user));
  }

  void spread_wish_for_sign(const Instruction* source) {
    for (SmallVector<const Instruction*> work{source}; !work.empty();)
      for (const Value* operand : work.pop_back_val()->operand_values())
        if (is_narrow(operand->getType()) && wants_sign_.insert(operand).second)
          if (const auto* maker = dyn_cast<Instruction>(operand); maker && only_picks(*maker))
            work.push_back(maker);
  }

  std::array<DenseSet<const Value*>, 2> lacking_;
  DenseSet<const Value*> wants_sign_;
};

class Widener {
public:
  /// Each instruction but a phi must follow its operands.
  Widener(Function& function, ArrayRef<Instruction*> instructions)
      : function_(function), instructions_(instructions), tops_(instructions),
        builder_(function.getContext()) {}

  void run() {
    SmallVector<std::pair<Instruction*, Value*>> replacements;
    for (Instruction* old : instructions_) {
      if (!is_widened(*old))
        continue;
      builder_.SetInsertPoint(old);
      const Rule used = rule_of(*old).value_or(Rule{tops_.of(old), tops_.of(old)});
      Value* made = widen(*old, used.needs);
      if (is_narrow(old->getType())) {
        words_[old] = {made, used.gives};
        made = after(made).CreateTrunc(made, old->getType());
      }
      replacements.emplace_back(old, made);
    }
    for (const auto& [old, made] : replacements)
      if (const auto* phi = dyn_cast<PHINode>(old))
        for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(words_[old].value)->addIncoming(word(value, words_[old].top), block);
    for (const auto& [old, made] : replacements)
      old->replaceAllUsesWith(made);
  }

private:
  struct Word {
    Value* value = nullptr;
    Top top = Top::anything;
  };

  IRBuilder<> after(Value* value) const {
    auto* const instruction = dyn_cast<Instruction>(value);
    const BasicBlock::iterator place = instruction
                                           ? instruction->getInsertionPointAfterDef().value()
                                           : function_.front().getFirstNonPHIOrDbgOrAlloca();
    return {place->getParent(), place};
  }

  /// The word that stands for a narrow value, with that top.
  Value* word(Value* narrow, Top top) {
    const Word known = words_.lookup(narrow);
    if (known.value && (top == known.top || top == Top::anything))
      return known.value;
    const bool is_signed = (top == Top::anything ? tops_.of(narrow) : top) == Top::sign;
    Value*& extended = extended_[is_signed][narrow];
    if (extended)
      return extended;
    IRBuilder<> builder = after(known.value ? known.value : narrow);
    const unsigned bits = narrow->getType()->getIntegerBitWidth();
    if (!known.value)
      return extended = builder.CreateIntCast(narrow, builder.getInt32Ty(), is_signed);
    return extended = is_signed
                          ? builder.CreateAShr(builder.CreateShl(known.value, 32 - bits), 32 - bits)
                          : builder.CreateAnd(known.value, maxUIntN(bits));
  }

  Value* widen(Instruction& old, Top top) {
    Type* const word_type = builder_.getInt32Ty();
    const auto operand = [&](unsigned index) {
      Value* const value = old.getOperand(index);
      return is_narrow(value->getType())
                 ? word(value, old.isShift() && index == 1 ? Top::zeros : top)
                 : value;
    };
    if (isa<PHINode>(old))
      return builder_.CreatePHI(word_type, old.getNumOperands());
    if (isa<TruncInst, ZExtInst, SExtInst>(old))
      return builder_.CreateIntCast(
          operand(0), is_narrow(old.getType()) ? word_type : old.getType(), isa<SExtInst>(old));
    if (const auto* call = dyn_cast<IntrinsicInst>(&old))
      return widen_call(*call, operand);
    Instruction* const copy = old.clone();
    copy->dropPoisonGeneratingAnnotations();
    if (is_narrow(old.getType()))
      copy->mutateType(word_type);
    for (unsigned index = 0; index < old.getNumOperands(); ++index)
      copy->setOperand(index, operand(index));
    return builder_.Insert(copy);
  }

  Value* widen_call(const IntrinsicInst& call, function_ref<Value*(unsigned)> operand) {
    const unsigned bits = call.getType()->getIntegerBitWidth();
    const Intrinsic::ID id = call.getIntrinsicID();
    Value* const first = operand(0);
    const auto limit = [&](Intrinsic::ID extreme, Value* value, int64_t bound) {
      return builder_.CreateBinaryIntrinsic(extreme, value,
                                            ConstantInt::getSigned(first->getType(), bound));
    };
    if (const auto* saturating = dyn_cast<SaturatingInst>(&call)) {
      Value* const exact = builder_.CreateBinOp(saturating->getBinaryOp(), first, operand(1));
      if (saturating->isSigned())
        return limit(Intrinsic::smax, limit(Intrinsic::smin, exact, maxIntN(bits)), minIntN(bits));
      return id == Intrinsic::uadd_sat ? limit(Intrinsic::smin, exact, maxIntN(bits + 1))
                                       : limit(Intrinsic::smax, exact, 0);
    }
    switch (id) {
    case Intrinsic::abs:
      return builder_.CreateBinaryIntrinsic(id, first, builder_.getFalse());
    case Intrinsic::ctpop:
      return builder_.CreateUnaryIntrinsic(id, first);
    case Intrinsic::ctlz:
      return builder_.CreateSub(builder_.CreateBinaryIntrinsic(id, first, builder_.getFalse()),
                                builder_.getInt32(32 - bits));
    case Intrinsic::fshl: {
      Value* const both = builder_.CreateOr(builder_.CreateShl(first, bits), operand(1));
      return builder_.CreateLShr(builder_.CreateShl(both, builder_.CreateAnd(operand(2), bits - 1)),
                                 bits);
    }
    default:
      return builder_.CreateBinaryIntrinsic(id, first, operand(1));
    }
  }

  Function& function_;
  ArrayRef<Instruction*> instructions_;
  Tops tops_;
  IRBuilder<> builder_;
  DenseMap<Value*, Word> words_;
  std::array<DenseMap<Value*, Value*>, 2> extended_;
};

/// As opposed to moving or converting values, or combining their bits, which is quick on whole
/// vectors.
bool computes_narrowly(const Instruction& instruction) {
  return !isa<CastInst, FreezeInst>(instruction) && rule_of(instruction) &&
         is_narrow(instruction.getOperand(0)->getType()->getScalarType());
}

} // namespace

void split_narrow_vectors(Function& function) {
  if (any_of(instructions(function), [](const Instruction& each) {
        return each.getType()->isVectorTy() && computes_narrowly(each);
      }))
    run_function_passes(function, "scalarizer,early-cse", nullptr);
}

void widen_integers(Function& function) {
  if (none_of(instructions(function), computes_narrowly))
    return;
  run_function_passes(function, "unreachableblockelim", nullptr);
  SmallVector<Instruction*> in_order;
  for (BasicBlock* block : ReversePostOrderTraversal(&function))
    append_range(in_order, make_pointer_range(*block));
  Widener(function, in_order).run();
  run_function_passes(function, "adce", nullptr);
}

} // namespace weft::compiler::ptx
