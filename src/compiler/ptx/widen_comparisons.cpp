#include "compiler/common/pipeline.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

bool is_narrow(const Type* type) {
  return type->isIntegerTy(8) || type->isIntegerTy(16);
}

/// Whether it only picks bits of its operands, so that their extensions give its own.
bool only_picks(const Value* value, bool is_signed) {
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(value))
    return is_signed || !extreme->isSigned();
  const auto* instruction = dyn_cast<Instruction>(value);
  return instruction && (isa<SelectInst, PHINode>(instruction) || instruction->isBitwiseLogicOp());
}

class Widener {
public:
  explicit Widener(Function& function) : function_(function) {}

  /// The value extended to 32 bits.
  Value* wide(Value* value, bool is_signed) {
    if (Value* const known = made_[is_signed].lookup(value))
      return known;
    auto* const instruction = dyn_cast<Instruction>(value);
    IRBuilder<> builder(instruction ? &*instruction->getInsertionPointAfterDef().value()
                                    : &*function_.front().getFirstNonPHIOrDbgOrAlloca());
    Type* const word = builder.getInt32Ty();
    if (!only_picks(value, is_signed))
      return made_[is_signed][value] = builder.CreateIntCast(value, word, is_signed);

    // It is known before its operands are, since they may lead back to it.
    Instruction* copy = nullptr;
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(value)) {
      Value* const later = PoisonValue::get(word);
      copy = CallInst::Create(
          Intrinsic::getOrInsertDeclaration(function_.getParent(), extreme->getIntrinsicID(), word),
          {later, later});
    } else {
      copy = instruction->clone();
      copy->mutateType(word);
    }
    copy->insertBefore(instruction->getIterator());
    made_[is_signed][value] = copy;
    for (const Use& operand : instruction->operands())
      if (operand->getType() == value->getType())
        copy->setOperand(operand.getOperandNo(), wide(operand, is_signed));
    return copy;
  }

private:
  Function& function_;
  std::array<DenseMap<Value*, Value*>, 2> made_;
};

/// What takes the place of an instruction that compares or extends narrow integers, or null.
Value* widened(Instruction& instruction, Widener& widener) {
  IRBuilder<> builder(&instruction);
  const auto operand = [&](unsigned index, bool is_signed) {
    return widener.wide(instruction.getOperand(index), is_signed);
  };
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
    return builder.CreateTrunc(widener.wide(&instruction, extreme->isSigned()),
                               instruction.getType());
  if (const auto* test = dyn_cast<ICmpInst>(&instruction))
    return builder.CreateICmp(test->getPredicate(), operand(0, test->isSigned()),
                              operand(1, test->isSigned()));
  const bool is_signed = isa<SExtInst>(instruction);
  if (isa<ZExtInst, SExtInst>(instruction) && only_picks(instruction.getOperand(0), is_signed))
    return builder.CreateIntCast(operand(0, is_signed), instruction.getType(), is_signed);
  return nullptr;
}

} // namespace

void widen_comparisons(Function& function) {
  const auto has_extreme = [&](auto is_wanted) {
    return any_of(instructions(function), [&](const Instruction& each) {
      return isa<MinMaxIntrinsic>(each) && is_wanted(each.getType());
    });
  };
  if (has_extreme(
          [](const Type* type) { return type->isVectorTy() && type->isIntOrIntVectorTy(8); }))
    run_function_passes(function, "scalarizer", nullptr);
  if (!has_extreme(is_narrow))
    return;

  SmallVector<Instruction*> users;
  for (Instruction& instruction : instructions(function))
    if (instruction.getNumOperands() > 0 && is_narrow(instruction.getOperand(0)->getType()))
      users.push_back(&instruction);
  Widener widener(function);
  SmallVector<std::pair<Instruction*, WeakTrackingVH>> replacements;
  for (Instruction* user : users)
    if (Value* const value = widened(*user, widener))
      replacements.emplace_back(user, value);
  for (auto& [old, value] : replacements)
    old->replaceAllUsesWith(value);
  run_function_passes(function, "adce", nullptr);
}

} // namespace weft::compiler::ptx
