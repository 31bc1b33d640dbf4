#include "compiler/cpu/plan/choose_axis.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/cpu/analysis/shapes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include <cmath>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr double assumed_trips = 16;
/// In instructions for each lane of a gather or a scatter.
constexpr double irregular_access_cost = 2;
/// Dimension 0 is usually the longer, and keeps the lanes unless the other saves this share.
constexpr double least_saving = 0.3;

void exchange_ids(Function& function) {
  Argument *x = parameter(function, Parameter::x), *y = parameter(function, Parameter::y);
  SmallVector<Use*> uses;
  for (Use& use : concat<Use>(x->uses(), y->uses()))
    if (!helper_of(*use.getUser()) || use.getOperandNo() >= item_parameters)
      uses.push_back(&use);
  for (Use* use : uses)
    use->set(use->get() == x ? y : x);
  const Attribute limits_of_x = x->getAttribute(Attribute::Range);
  if (limits_of_x.isValid()) {
    x->addAttr(y->getAttribute(Attribute::Range));
    y->addAttr(limits_of_x);
  }
}

/// What one vector of work-items costs, roughly, with nothing but its addresses looked at closely.
double estimate(Function& item, const LoopInfo& loops, unsigned width) {
  const Shapes shapes(item, width);
  const auto cost_of = [&](const Instruction& instruction) {
    const Value* const address = getLoadStorePointerOperand(&instruction);
    if (!address || isa<AllocaInst>(getUnderlyingObject(address)))
      return isa<PHINode, CastInst, GetElementPtrInst>(instruction) ? 0.0 : 1.0;
    const int64_t size = item.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
    const Shape& shape = shapes[address];
    const bool is_regular = shape.kind != Shape::varying && std::abs(shape.offset(1)) <= 4 * size;
    return is_regular ? 1.0 : irregular_access_cost * width;
  };
  double total = 0;
  for (const BasicBlock& block : item)
    for (const Instruction& instruction : block)
      total +=
          cost_of(instruction) * std::pow(assumed_trips, std::min(loops.getLoopDepth(&block), 3U));
  return total;
}

} // namespace

bool choose_axis(const BoundKernel& kernel, const KernelInfo& info, const Geometry& geometry,
                 bool forced) {
  Function& item = *kernel.item;
  const bool has_rows = geometry.knows_group_size()
                            ? geometry.extent(1) >= std::min(geometry.width, geometry.extent(0))
                            : geometry.ignores_groups && geometry.variant.has(Fact::tall_range);
  if ((!has_rows && !forced) || geometry.linear || info.uses_sub_groups || info.uses_printf ||
      parameter(item, Parameter::y)->use_empty())
    return false;
  const LoopInfo loops{DominatorTree(item)};
  const double along_x = estimate(item, loops, geometry.width);
  exchange_ids(item);
  if (!forced && estimate(item, loops, geometry.width) > (1 - least_saving) * along_x) {
    exchange_ids(item);
    return false;
  }
  for (Function* helper : kernel.helpers)
    exchange_ids(*helper);
  return true;
}

} // namespace weft::compiler::cpu
