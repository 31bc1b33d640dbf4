#include "compiler/cpu/analysis/divergence.hpp"

#include "compiler/cpu/analysis/may_wait.hpp"
#include "compiler/cpu/ir/item.hpp"

namespace weft::compiler::cpu {
namespace {

using namespace llvm;
using Nature = Uniformity::Nature;

Nature nature_of(const Value& value, ArrayRef<const Value*> sources, bool memory_changes) {
  const auto* instruction = dyn_cast<Instruction>(&value);
  if (!instruction)
    return is_contained(sources, &value) ? Nature::differs : Nature::follows_operands;
  const Special special = special_call(value);
  if (speaks_for_all(value))
    return Nature::shared;
  const bool reads_changing_memory = memory_changes && isa<LoadInst>(value) &&
                                     !instruction->hasMetadata(LLVMContext::MD_invariant_load);
  return special == Special::ballot || special == Special::shuffle ||
                 differs_by_nature(*instruction) || reads_changing_memory
             ? Nature::differs
             : Nature::follows_operands;
}

} // namespace

Divergence::Divergence(Function& function, ArrayRef<const Value*> sources, Company company)
    : Uniformity(function, [sources, changes = company == Company::group && may_wait(function)](
                               const Value& value) { return nature_of(value, sources, changes); }) {
}

} // namespace weft::compiler::cpu
