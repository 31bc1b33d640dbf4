#include "compiler/ptx/forms/steps.hpp"

#include "compiler/common/lowered_kernel.hpp"
#include "compiler/ptx/positions.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

int64_t limited(int64_t step) {
  return std::abs(step) < Steps::far ? step : Steps::far;
}

int64_t sum(int64_t a, int64_t b) {
  return std::max(std::abs(a), std::abs(b)) < Steps::far ? a + b : Steps::far;
}

/// A factor that is not known is taken to be large.
int64_t factor_of(const Instruction& operation) {
  const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
  if (!constant)
    return Steps::far;
  return operation.isShift() ? limited(int64_t{1} << constant->getLimitedValue(32))
                             : std::clamp(constant->getValue().trySExtValue().value_or(Steps::far),
                                          -Steps::far, Steps::far);
}

} // namespace

Steps::Steps(Function& function, Seeds seeds) : steps_(std::move(seeds)) {
  const ReversePostOrderTraversal<Function*> blocks(&function);
  for (const BasicBlock* block : blocks)
    for (const Instruction& instruction : *block)
      if (const int64_t step = limited(derive(instruction)))
        steps_.try_emplace(&instruction, step);
}

Steps Steps::along(Function& function, unsigned dimension) {
  Seeds seeds;
  for (const CallInst* position : positions_in(function, dimension))
    seeds[position] = 1;
  return {function, std::move(seeds)};
}

int64_t Steps::of_access(const Instruction& instruction) const {
  const Value* const address = getLoadStorePointerOperand(&instruction);
  if (!address || address->getType()->getPointerAddressSpace() != global_space)
    return 0;
  return std::abs(steps_.lookup(address));
}

int64_t Steps::derive(const Instruction& instruction) const {
  const auto step = [&](unsigned operand) {
    return steps_.lookup(instruction.getOperand(operand));
  };
  const auto longest = [&](unsigned first) {
    int64_t found = 0;
    for (unsigned operand = first; operand < instruction.getNumOperands(); ++operand)
      found = std::abs(step(operand)) > std::abs(found) ? step(operand) : found;
    return found;
  };
  if (longest(0) == 0)
    return 0;
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Or:
    return sum(step(0), step(1));
  case Instruction::Sub:
    return sum(step(0), -step(1));
  case Instruction::Mul:
  case Instruction::Shl:
    return step(1) != 0 ? far : step(0) * factor_of(instruction);
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::LShr:
  case Instruction::AShr:
    return step(1) != 0 || step(0) == far || factor_of(instruction) == 0
               ? far
               : step(0) / factor_of(instruction);
  case Instruction::GetElementPtr: {
    int64_t total = step(0);
    for (auto index = gep_type_begin(instruction); index != gep_type_end(instruction); ++index)
      if (const int64_t each = steps_.lookup(index.getOperand()))
        total = sum(
            total, each * static_cast<int64_t>(std::min<uint64_t>(
                              index.getSequentialElementStride(instruction.getDataLayout()), far)));
    return total;
  }
  case Instruction::Select:
    return longest(1);
  case Instruction::Load:
    return far;
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return 0;
  default:
    return longest(0);
  }
}

} // namespace weft::compiler::ptx
