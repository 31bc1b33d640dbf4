#include "compiler/chains/stride_loop.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::chains {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool asks_about_range(const Instruction& instruction) {
  const std::optional<Primitive> primitive = primitive_of(instruction);
  return primitive && *primitive <= Primitive::work_dim;
}

bool range_reaches_only(Function& kernel, const PHINode& counter) {
  SmallVector<const Instruction*> pending;
  for (const Function* function : reachable_definitions(kernel))
    for (const Instruction& instruction : instructions(function))
      if (asks_about_range(instruction))
        pending.push_back(&instruction);
  SmallPtrSet<const Instruction*, 16> seen{&counter};
  while (!pending.empty()) {
    const Instruction* const next = pending.pop_back_val();
    if (!seen.insert(next).second)
      continue;
    if (!isa<BinaryOperator, CastInst>(next) && !asks_about_range(*next))
      return false;
    for (const User* user : next->users())
      pending.push_back(cast<Instruction>(user));
  }
  return true;
}

/// A private array could carry values from trip to trip.
bool trips_are_separate(Function& kernel, const Loop& loop) {
  const BasicBlock* const header = loop.getHeader();
  return hasSingleElement(header->phis()) && loop.getExitingBlock() == header &&
         none_of(instructions(kernel), [&](const Instruction& instruction) {
           const bool in_trip = loop.contains(&instruction) && instruction.getParent() != header;
           return isa<AllocaInst>(instruction) || (instruction.mayWriteToMemory() && !in_trip);
         });
}

} // namespace

std::optional<CountedLoop> as_counted(PHINode& counter, const Loop& loop) {
  BasicBlock *entrance = nullptr, *latch = nullptr;
  if (counter.getParent() != loop.getHeader() || !loop.getIncomingAndBackEdge(entrance, latch))
    return std::nullopt;
  const auto* const branch = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
  if (!branch || !branch->isConditional() || loop.contains(branch->getSuccessor(1)))
    return std::nullopt;
  CountedLoop counted{&counter, counter.getIncomingValueForBlock(entrance), nullptr,
                      dyn_cast<ICmpInst>(branch->getCondition())};
  // An `int` that is stepped by a `size_t` is widened for the sum.
  const auto itself = m_ZExtOrSExtOrSelf(m_Specific(&counter));
  const bool counts = counted.test && match(counted.test->getOperand(0), itself) &&
                      match(counter.getIncomingValueForBlock(latch),
                            m_TruncOrSelf(m_c_Add(itself, m_Value(counted.step))));
  return counts ? std::optional(counted) : std::nullopt;
}

std::optional<CountedLoop> find_stride_loop(Function& kernel, const LoopInfo& loops) {
  if (!hasSingleElement(loops) || !trips_are_separate(kernel, **loops.begin()))
    return std::nullopt;
  const Loop& loop = **loops.begin();
  const std::optional<CountedLoop> counted = as_counted(*loop.getHeader()->phis().begin(), loop);
  if (counted && ICmpInst::isLT(counted->test->getPredicate()) &&
      range_reaches_only(kernel, *counted->counter))
    return counted;
  return std::nullopt;
}

void take_one_trip(Function& kernel) {
  const LoopInfo loops{DominatorTree(kernel)};
  const std::optional<CountedLoop> counted = find_stride_loop(kernel, loops);
  if (!counted)
    throw CompileError("error: a kernel's grid-stride loop was not found again");
  BasicBlock* const header = counted->counter->getParent();
  BasicBlock* const latch = loops.getLoopFor(header)->getLoopLatch();

  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstInsertionPt());
  Value* const id =
      call_primitive(builder, Primitive::global_id, builder.getInt64Ty(), builder.getInt32(0));
  counted->counter->replaceAllUsesWith(builder.CreateTrunc(id, counted->counter->getType()));
  counted->counter->eraseFromParent();

  builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "done", &kernel));
  latch->getTerminator()->replaceSuccessorWith(header, builder.CreateRetVoid()->getParent());
}

} // namespace weft::compiler::chains
