#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/analysis/divergence.hpp"
#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/ir/loop_tools.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// The bytes by which an address or an index grows in each trip, supposing that nothing wraps.
std::optional<int64_t> step_of(const SCEV* value, const Loop& loop, ScalarEvolution& evolution) {
  if (evolution.isLoopInvariant(value, &loop))
    return 0;
  if (const auto* cast = dyn_cast<SCEVCastExpr>(value))
    return step_of(cast->getOperand(), loop, evolution);
  const auto* sum = dyn_cast<SCEVNAryExpr>(value);
  if (!sum || sum->getNumOperands() < 2)
    return std::nullopt;
  if (const auto* step = dyn_cast<SCEVConstant>(sum->getOperand(1));
      step && isa<SCEVAddRecExpr>(sum))
    return step->getAPInt().trySExtValue();
  if (const auto* factor = dyn_cast<SCEVConstant>(sum->getOperand(0));
      factor && isa<SCEVMulExpr>(sum) && sum->getNumOperands() == 2) {
    const std::optional<int64_t> step = step_of(sum->getOperand(1), loop, evolution);
    return step ? (factor->getAPInt() * *step).trySExtValue() : std::nullopt;
  }
  if (!isa<SCEVAddExpr>(sum))
    return std::nullopt;
  uint64_t total = 0;
  for (const SCEV* term : sum->operands()) {
    const std::optional<int64_t> step = step_of(term, loop, evolution);
    if (!step)
      return std::nullopt;
    total += *step;
  }
  return total;
}

} // namespace

void unroll_row_walks(Function& region) {
  constexpr uint64_t largest_body = 40;
  constexpr unsigned trips = 4;
  LoopTools tools(region);
  if (tools.loops().empty())
    return;
  const Shapes shapes(region, 4);
  const Divergence divergence(region, varying_parameters(region, {}));
  const auto walks_a_row = [&](Instruction& load, const Loop& loop) {
    Value* const address =
        isa<LoadInst>(load) && !differs_by_nature(load) ? load.getOperand(0) : nullptr;
    const int64_t size =
        address ? region.getDataLayout().getTypeStoreSize(load.getType()).getFixedValue() : 0;
    return address &&
           (shapes[address].kind == Shape::varying ||
            std::abs(shapes[address].offset(1)) >= trips * size) &&
           step_of(tools.evolution().getSCEV(address), loop, tools.evolution()) == size;
  };

  SmallVector<Loop*> chosen;
  for (Loop* loop : tools.loops()) {
    BasicBlock& body = *loop->getHeader();
    if (loop->getNumBlocks() == 1 && loop_size(*loop) <= largest_body &&
        !divergence.diverges(body.getTerminator()) &&
        any_of(body, [&](Instruction& instruction) { return walks_a_row(instruction, *loop); }))
      chosen.push_back(loop);
  }
  for (Loop* loop : chosen)
    tools.unroll(*loop, trips, true);
  if (!chosen.empty())
    run_function_passes(region, "instsimplify,simplifycfg");
  for (Instruction& instruction : make_early_inc_range(instructions(region)))
    if (isa<AssumeInst>(instruction))
      instruction.eraseFromParent();
}

} // namespace weft::compiler::cpu
