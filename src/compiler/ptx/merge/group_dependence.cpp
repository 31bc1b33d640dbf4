#include "compiler/ptx/merge/group_dependence.hpp"

#include "compiler/ptx/merge/markers.hpp"
#include "compiler/ptx/passes.hpp"
#include "compiler/ptx/positions.hpp"
#include "compiler/ptx/written_objects.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

GroupDependence::GroupDependence(Function& entry, const Shape3& factors)
    : entry_(entry), factors_(factors) {
  for (const Instruction& instruction : entry.getEntryBlock())
    if (is_marker(&instruction, Marker::local))
      locals_.push_back(&instruction);
  update();
}

bool GroupDependence::is_source(const Instruction& instruction) const {
  if (const std::optional<unsigned> dimension = dimension_of(&instruction))
    return factors_[*dimension] > 1;
  return isa<AllocaInst, AtomicRMWInst>(instruction) || is_region_call(&instruction) ||
         spoiled_locals_.contains(&instruction);
}

SmallVector<const Instruction*> GroupDependence::spoil_locals(const Instruction& writer) {
  SmallVector<const Instruction*> spoiled;
  // A region's own instructions were noted before it became a call.
  if (is_region_call(&writer))
    return spoiled;
  for (const Value* object : written_objects(writer)) {
    if (object &&
        (isa<AllocaInst>(object) || object->getType()->getPointerAddressSpace() == global_space))
      continue;
    const bool known = is_marker(object, Marker::local);
    for (const Instruction* local : locals_)
      if ((!known || local == object) && spoiled_locals_.insert(local).second)
        spoiled.push_back(local);
  }
  return spoiled;
}

void GroupDependence::note_conditional(const Instruction& instruction) {
  spoil_locals(instruction);
}

void GroupDependence::separate_locals() {
  spoiled_locals_.insert_range(locals_);
  update();
}

void GroupDependence::update() {
  differing_.clear();
  SmallVector<const Instruction*> worklist;
  for (const Instruction& instruction : instructions(entry_))
    if (is_source(instruction))
      worklist.push_back(&instruction);
  while (!worklist.empty()) {
    const Instruction* instruction = worklist.pop_back_val();
    if (unites_groups(instruction) || !differing_.insert(instruction).second)
      continue;
    for (const User* user : instruction->users())
      worklist.push_back(cast<Instruction>(user));
    append_range(worklist, spoil_locals(*instruction));
  }
}

} // namespace weft::compiler::ptx
