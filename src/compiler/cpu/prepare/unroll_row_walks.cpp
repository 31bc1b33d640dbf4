#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/analysis/divergence.hpp"
#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/ir/loop_tools.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {

using namespace llvm;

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
  // Each work-item should have about 16 bytes to load at once.
  const auto is_short = [](const Instruction& load) {
    return isa<LoadInst>(load) && load.getType()->getScalarSizeInBits() == 16;
  };
  for (Loop* loop : chosen)
    tools.unroll(*loop, any_of(*loop->getHeader(), is_short) ? 2 * trips : trips, true);
  if (!chosen.empty())
    run_function_passes(region, "instsimplify,simplifycfg");
  for (Instruction& instruction : make_early_inc_range(instructions(region)))
    if (isa<AssumeInst>(instruction))
      instruction.eraseFromParent();
}

} // namespace weft::compiler::cpu
