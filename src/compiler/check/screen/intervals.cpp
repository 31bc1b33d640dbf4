#include "compiler/check/screen/intervals.hpp"

#include "compiler/common/primitives.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

/// The flags of a barrier of the whole group, and `otherwise` for those that are not constant.
uint64_t flags_of(const Instruction& instruction, uint64_t otherwise) {
  if (primitive_of(instruction) != Primitive::barrier)
    return 0;
  const auto* const flags = dyn_cast<ConstantInt>(instruction.getOperand(0));
  return flags ? flags->getZExtValue() : otherwise;
}

bool ends_interval(const Instruction& instruction) {
  return (flags_of(instruction, 0) & local_fence) != 0;
}

using Sites = DenseMap<const Instruction*, const Site*>;

std::vector<const Site*> sites_from(const Instruction& start, const Sites& sites) {
  std::vector<const Site*> found;
  SetVector<const Instruction*> starts;
  starts.insert(&start);
  for (size_t next = 0; next < starts.size(); ++next)
    for (const Instruction* each = starts[next]; each && !ends_interval(*each);
         each = each->getNextNode()) {
      if (const Site* site = sites.lookup(each))
        found.push_back(site);
      if (each->isTerminator())
        for (const BasicBlock* block : successors(each))
          starts.insert(&block->front());
    }
  return found;
}

} // namespace

bool fences_global_memory(Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    return (flags_of(instruction, every_fence) & (global_fence | image_fence)) != 0;
  });
}

LocalCompany::LocalCompany(Function& kernel, ArrayRef<Site> sites) {
  Sites by_place;
  for (const Site& site : sites)
    by_place[site.place] = &site;
  const auto examine = [&](const Instruction& start) {
    const std::vector<const Site*> interval = sites_from(start, by_place);
    DenseMap<uint32_t, unsigned> kinds;
    for (const Site* site : interval)
      for (const uint32_t object : site->objects)
        kinds[object] |= 1U << static_cast<unsigned>(site->kind);
    for (const Site* site : interval)
      for (const uint32_t object : site->objects)
        if (!has_single_bit(kinds[object]))
          mixed_.insert({site, object});
  };
  examine(kernel.front().front());
  for (const Instruction& instruction : instructions(kernel))
    if (ends_interval(instruction))
      examine(*instruction.getNextNode());
}

} // namespace weft::compiler::check
