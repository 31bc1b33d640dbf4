#include "compiler/ptx/merge/merge_groups.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/ptx/local_variable.hpp"
#include "compiler/ptx/merge/markers.hpp"
#include "compiler/ptx/merge/outline_regions.hpp"
#include "compiler/ptx/positions.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

bool may_notice_merging(const Instruction& instruction) {
  if (const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction))
    return !atomic->use_empty();
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    if (const auto* assembly = dyn_cast<InlineAsm>(call->getCalledOperand()))
      return assembly->hasSideEffects() || assembly->getAsmString().contains('%');
  return instruction.isAtomic() || instruction.isVolatile();
}

/// Makes each use of a local variable or of a position go through one instruction at the start,
/// which regions then take as an argument.
void gather_sources(Function& entry) {
  removeUnreachableBlocks(entry);
  for (Instruction& instruction : make_early_inc_range(instructions(entry)))
    if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    const SmallVector<CallInst*> positions = positions_in(entry, dimension);
    if (positions.empty())
      continue;
    Instruction* const only = positions.front()->clone();
    only->insertBefore(entry.front().getFirstNonPHIOrDbgOrAlloca());
    for (CallInst* position : positions) {
      position->replaceAllUsesWith(only);
      position->eraseFromParent();
    }
  }
  const SmallVector<GlobalVariable*> variables = local_variables(*entry.getParent());
  expose_uses(variables);
  IRBuilder<> builder(&*entry.front().getFirstNonPHIOrDbgOrAlloca());
  for (GlobalVariable* variable : variables) {
    CallInst* address = mark(builder, Marker::local, variable);
    variable->replaceUsesWithIf(address, [&](Use& use) {
      return isa<Instruction>(use.getUser()) && use.getUser() != address;
    });
  }
}

/// Moves each store down to the next one, if nothing between them touches memory.
void gather_stores(Function& entry) {
  for (BasicBlock& block : entry) {
    Instruction* next_store = nullptr;
    for (Instruction& instruction : make_early_inc_range(reverse(block))) {
      if (isa<StoreInst>(instruction) && next_store)
        instruction.moveBefore(next_store->getIterator());
      if (instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects())
        next_store = isa<StoreInst>(instruction) ? &instruction : nullptr;
    }
  }
}

/// Keeps the local variables apart that the groups would share, and compares what they read there.
/// False if a branch would then differ, as it may where the kernel looks at their addresses.
bool verify_shared_locals(Function& entry, GroupDependence& dependence) {
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    auto* const load = dyn_cast<LoadInst>(&instruction);
    if (!load || dependence.differs(load) || load->getPointerAddressSpace() != local_space ||
        load->getType()->getPrimitiveSizeInBits() == 0)
      continue;
    IRBuilder<> builder(load->getNextNode());
    CallInst* const same = mark(builder, Marker::same, load);
    load->replaceUsesWithIf(same, [&](const Use& use) { return use.getUser() != same; });
  }
  dependence.separate_locals();
  return none_of(
      entry, [&](const BasicBlock& block) { return dependence.differs(block.getTerminator()); });
}

/// Repeats each instruction that differs, once for each group.
class Interleaver {
public:
  Interleaver(Function& entry, const Merge& merge, unsigned merged_already)
      : entry_(entry), merge_(merge),
        factor_(merge.factors[0] * merge.factors[1] * merge.factors[2]),
        merged_already_(merged_already) {}

  void run(const GroupDependence& dependence) {
    SmallVector<Instruction*> originals, conditions;
    for (Instruction& instruction : instructions(entry_)) {
      if (dependence.differs(&instruction))
        originals.push_back(&instruction);
      else if (unites_groups(&instruction))
        conditions.push_back(&instruction);
    }
    SmallVector<std::pair<Instruction*, unsigned>> clones;
    for (ArrayRef<Instruction*> rest = originals; !rest.empty();) {
      const ArrayRef<Instruction*> run = rest.take_front(run_length(rest));
      rest = rest.drop_front(run.size());
      for (unsigned group = 0; group < factor_; ++group)
        for (Instruction* original : run) {
          Value* copy = make_copy(*original, group, *run.front());
          copies_[original].push_back(copy);
          if (!is_source(*original))
            clones.emplace_back(cast<Instruction>(copy), group);
        }
    }
    for (const auto& [clone, group] : clones)
      for (Use& operand : clone->operands())
        operand = copy_of(operand, group);
    for (Instruction* condition : conditions)
      resolve(*condition);

    erase_if(originals, [](const Instruction* original) { return dimension_of(original); });
    for (Instruction* original : originals)
      original->dropAllReferences();
    for (Instruction* original : originals)
      original->eraseFromParent();
  }

private:
  /// Adjacent stores stay together, since the card joins those that fill one sector of memory.
  static size_t run_length(ArrayRef<Instruction*> instructions) {
    size_t length = 1;
    while (length < instructions.size() && isa<StoreInst>(instructions[0]) &&
           isa<StoreInst>(instructions[length]) &&
           instructions[length - 1]->getNextNode() == instructions[length])
      ++length;
    return length;
  }

  static bool is_source(const Instruction& instruction) {
    return dimension_of(&instruction) || is_marker(&instruction, Marker::local);
  }

  Value* make_copy(Instruction& original, unsigned group, Instruction& before) {
    if (is_marker(&original, Marker::local))
      return copy_variable(*cast<GlobalVariable>(original.getOperand(0)), group);
    if (const std::optional<unsigned> dimension = dimension_of(&original))
      return copy_position(cast<CallInst>(original), *dimension, group);
    Instruction* copy = original.clone();
    copy->insertBefore(before.getIterator());
    return copy;
  }

  Value* copy_position(CallInst& position, unsigned dimension, unsigned group) const {
    const uint32_t factor = merge_.factors[dimension], spacing = merge_.spacing[dimension];
    if (const std::optional<ConstantRange> range = position.getRange(); range && group == 0)
      bound_position(position, range->getUpper().getZExtValue() / factor);
    for (unsigned faster = 0; faster < dimension; ++faster)
      group /= merge_.factors[faster];
    IRBuilder<> builder(position.getNextNode());
    const auto add = [&](Value* a, Value* b) { return builder.CreateAdd(a, b, "", true, true); };
    Value* first = builder.CreateMul(builder.CreateAnd(&position, ~(spacing - 1)),
                                     builder.getInt32(factor), "", true, true);
    first = add(first, builder.CreateAnd(&position, spacing - 1));
    return add(first, builder.getInt32(group % factor * spacing));
  }

  GlobalVariable* copy_variable(GlobalVariable& variable, unsigned group) const {
    if (group == 0)
      return &variable;
    auto* copy = new GlobalVariable(*variable.getParent(), variable.getValueType(), false,
                                    variable.getLinkage(), nullptr, variable.getName(), nullptr,
                                    GlobalValue::NotThreadLocal, variable.getAddressSpace());
    copy->setAlignment(variable.getAlign());
    if (const std::optional<LocalArgument> argument = local_argument(variable))
      set_local_argument(*copy, {argument->parameter, argument->group + group * merged_already_});
    return copy;
  }

  Value* copy_of(Value* value, unsigned group) const {
    const auto found = copies_.find(value);
    return found == copies_.end() ? value : found->second[group];
  }

  void resolve(Instruction& marker) {
    Value* condition = marker.getOperand(0);
    Value* result = copy_of(condition, 0);
    if (is_marker(&marker, Marker::agree)) {
      IRBuilder<> builder(&marker);
      Value *all = result, *any = result;
      for (unsigned group = 1; group < factor_; ++group) {
        all = builder.CreateAnd(all, copy_of(condition, group));
        any = builder.CreateOr(any, copy_of(condition, group));
      }
      result = builder.CreateOr(all, builder.CreateNot(any));
    } else if (is_marker(&marker, Marker::same)) {
      IRBuilder<> builder(&marker);
      for (unsigned group = 1; group < factor_; ++group)
        claim(builder, Claim::shared_by_merged_groups,
              have_same_bits(builder, result, copy_of(condition, group)));
    }
    marker.replaceAllUsesWith(result);
    marker.eraseFromParent();
  }

  Function& entry_;
  Merge merge_;
  unsigned factor_;
  unsigned merged_already_;
  DenseMap<const Value*, SmallVector<Value*, 4>> copies_;
};

/// Puts the regions back in line. A marker that is left in one speaks of a single group.
bool remove_calls(Function& entry) {
  for (;;) {
    SmallVector<CallInst*> calls;
    for (Instruction& instruction : instructions(entry))
      if (is_region_call(&instruction))
        calls.push_back(cast<CallInst>(&instruction));
    if (calls.empty())
      break;
    for (CallInst* call : calls)
      if (InlineFunctionInfo details;
          !InlineFunction(*call, details, false, nullptr, false).isSuccess())
        return false;
  }
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    if (is_marker(&instruction, Marker::agree))
      instruction.replaceAllUsesWith(ConstantInt::getTrue(entry.getContext()));
    else if (is_marker(&instruction, Marker::common) || is_marker(&instruction, Marker::local))
      instruction.replaceAllUsesWith(instruction.getOperand(0));
    else
      continue;
    instruction.eraseFromParent();
  }
  Module& module = *entry.getParent();
  for (Function& function : module)
    if (&function != &entry)
      function.deleteBody();
  for (Function& function : make_early_inc_range(module))
    if (&function != &entry && function.use_empty())
      function.eraseFromParent();
  return true;
}

bool merge_at_once(Function& entry, const Merge& merge, unsigned merged_already) {
  gather_sources(entry);
  gather_stores(entry);
  GroupDependence dependence(entry, merge.factors);
  if (!outline_regions(entry, dependence) ||
      (makes_claims(entry) && !verify_shared_locals(entry, dependence)))
    return false;
  Interleaver(entry, merge, merged_already).run(dependence);
  if (!remove_calls(entry))
    return false;
  verify(*entry.getParent(), "merging groups");
  return true;
}

} // namespace

bool is_mergeable(const Function& entry) {
  return none_of(instructions(entry), helper_of) &&
         none_of(instructions(entry), may_notice_merging);
}

bool merge_groups(Function& entry, const Merge& merge) {
  // One dimension at a time shares more, but a second merge would copy all paths of a branch.
  const GroupDependence dependence(entry, merge.factors);
  if (any_of(entry, [&](BasicBlock& block) { return dependence.differs(block.getTerminator()); }))
    return merge_at_once(entry, merge, 1);
  for (unsigned dimension = 0, merged = 1; dimension < 3; merged *= merge.factors[dimension++]) {
    Merge along_one{.spacing = merge.spacing};
    along_one.factors[dimension] = merge.factors[dimension];
    if (merge.factors[dimension] == 1)
      continue;
    if (merged > 1)
      run_function_passes(entry, "early-cse", nullptr);
    if (!merge_at_once(entry, along_one, merged))
      return false;
  }
  return true;
}

} // namespace weft::compiler::ptx
