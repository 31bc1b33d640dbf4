#include "compiler/cpu/plan/costs.hpp"

#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/structure.hpp"
#include "compiler/cpu/analysis/divergence.hpp"
#include "compiler/cpu/analysis/windows.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"
#include "compiler/cpu/widen/lanes.hpp"

#include "compiler/common/call_graph.hpp"
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// How often a block is expected to run, for one work-item and for one vector.
struct Visit {
  BasicBlock* block;
  double scalar;
  double vector;
  bool in_loop = false;
};

void list_visits(const std::vector<Construct>& sequence, Visit rate, const Divergence& divergence,
                 std::vector<Visit>& visits, Costs& costs) {
  constexpr double assumed_trips = 16;
  for (const Construct& construct : sequence) {
    if (construct.kind == Construct::block) {
      visits.push_back({construct.head, rate.scalar, rate.vector, rate.in_loop});
    } else if (construct.kind == Construct::condition) {
      const Instruction& branch = *construct.head->getTerminator();
      uint64_t taken = 7, skipped = 3;
      extractBranchWeights(branch, taken, skipped);
      const double chance = static_cast<double>(taken) / static_cast<double>(taken + skipped + 1);
      const double vector_chance =
          divergence.diverges(&branch) ? std::min(1.0, 4 * chance) : chance;
      list_visits(construct.body,
                  {nullptr, rate.scalar * chance, rate.vector * vector_chance, rate.in_loop},
                  divergence, visits, costs);
    } else {
      const bool diverges = divergence.diverges(construct.last()->getTerminator());
      costs.has_loop |= rate.vector > 0.1;
      costs.has_divergent_loop |= diverges && rate.vector > 0.1;
      list_visits(construct.body,
                  {nullptr, rate.scalar * assumed_trips,
                   rate.vector * assumed_trips * (diverges ? 1.3 : 1), true},
                  divergence, visits, costs);
    }
  }
}

double scalar_cost(const Instruction& instruction) {
  if (isa<PHINode, GetElementPtrInst, FreezeInst, BitCastInst, ExtractElementInst,
          InsertElementInst, TruncInst, ZExtInst, AddrSpaceCastInst>(instruction) ||
      is_contained({Special::mask, Special::bounded, Special::claim}, special_call(instruction)))
    return 0;
  if (isa<LoadInst, StoreInst>(instruction))
    return static_cast<double>(leaves_of(getLoadStoreType(&instruction)).size());
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread ? 3 : 30;
  if (helper_of(instruction))
    return instruction.getNumOperands();
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (instruction.getOpcode() == Instruction::FDiv ||
      (call && call->getIntrinsicID() == Intrinsic::sqrt))
    return 8;
  return instruction.isIntDivRem() ? (isa<Constant>(instruction.getOperand(1)) ? 4 : 12) : 1;
}

class Estimator {
public:
  Estimator(Function& region, unsigned width, const VectorUnit& unit)
      : shapes_(region, width), width_(width), unit_(unit) {}

  const Shapes& shapes() const { return shapes_; }

  unsigned registers_for(const Value* value) const {
    if (width_ == 1)
      return value->getType()->isVectorTy() && !isa<Constant>(value)
                 ? divideCeil(value->getType()->getPrimitiveSizeInBits(), unit_.register_bytes * 8)
                 : 0;
    if (shapes_[value].is_exact() || isa<GetElementPtrInst>(value) ||
        value->getType()->isVectorTy())
      return 0;
    const uint64_t bits =
        value->getType()->isPointerTy() ? 64 : value->getType()->getScalarSizeInBits();
    return bits == 1 ? !unit_.native_masks : divideCeil(bits * width_, unit_.register_bytes * 8);
  }

  bool reads_neighbours(const Instruction& instruction) const {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || load->getPointerAddressSpace() != global_space)
      return false;
    const Shape& shape = shapes_[load->getPointerOperand()];
    return shape.offset(1) != 0 && std::abs(shape.offset(1)) <= 16;
  }

  double vector_cost(const Instruction& instruction) const {
    const double scalar = scalar_cost(instruction);
    if (helper_of(instruction))
      return scalar;
    if (isa<LoadInst, StoreInst>(instruction) && !differs_by_nature(instruction))
      return access_cost(instruction);
    if (isa<AtomicRMWInst>(instruction) && shapes_[instruction.getOperand(0)].is_uniform())
      return scalar + 10;
    if (differs_by_nature(instruction) ||
        (instruction.isIntDivRem() && !shapes_[&instruction].is_exact() &&
         instruction.getType()->isIntegerTy(64)))
      return (scalar + 1) * width_;
    if (shapes_[&instruction].is_exact())
      return scalar;
    return (instruction.isIntDivRem() ? 3 : 1.3) * scalar *
           std::max(registers_for(&instruction), 1U);
  }

private:
  double access_cost(const Instruction& access) const {
    const Shape& shape = shapes_[getLoadStorePointerOperand(&access)];
    Type* const type = getLoadStoreType(&access);
    const unsigned components = leaves_of(type).size();
    if (shape.is_uniform())
      return components;
    Offsets offsets = shape.offsets;
    offsets.resize(width_);
    const unsigned bytes =
        std::max<unsigned>(access.getDataLayout().getTypeStoreSize(type->getScalarType()), 1);
    if (const std::optional<Windows> windows =
            shape.kind == Shape::varying ? std::nullopt
                                         : cover(offsets, bytes, components, unit_.register_bytes))
      return 1.3 * static_cast<double>(windows->starts.size() * llvm::bit_width(components)) +
             (shape.is_exact() ? 0 : 4);
    return (shape.is_exact() ? 2 : 3) * width_ + 1.3 * components * Log2_32_Ceil(components);
  }

  Shapes shapes_;
  unsigned width_;
  const VectorUnit& unit_;
};

std::vector<const Instruction*> hottest_instructions(const std::vector<Visit>& visits) {
  const double hottest = std::ranges::max(visits, {}, &Visit::vector).vector;
  std::vector<const Instruction*> hot;
  for (const Visit& visit : visits)
    if (visit.vector * 4 > hottest)
      for (const Instruction& instruction : *visit.block)
        hot.push_back(&instruction);
  return hot;
}

double measure_parallelism(const std::vector<const Instruction*>& hot, const Estimator& estimator) {
  DenseMap<const Value*, double> ready;
  double work = 0, longest = 1;
  for (const Instruction* instruction : hot) {
    const double cost = estimator.vector_cost(*instruction);
    double start = 0;
    for (const Value* operand : instruction->operand_values())
      start = std::max(start, ready.lookup(operand));
    const double latency =
        estimator.shapes()[instruction].is_exact() && !instruction->getType()->isVectorTy() ? 0
        : cost > 4                                                                          ? cost
                   : cost * (isa<FPMathOperator>(instruction) ? 3 : 1.5);
    longest = std::max(longest, ready[instruction] = start + latency);
    work += cost;
  }
  return work / longest;
}

/// By a scan in order. Values that only pass through do not count, since spilling them is cheap.
unsigned count_live_registers(const std::vector<const Instruction*>& hot,
                              const Estimator& estimator) {
  DenseMap<const Value*, size_t> positions;
  for (const Instruction* instruction : hot)
    positions.try_emplace(instruction, positions.size());

  DenseMap<const Value*, size_t> last_uses;
  for (const auto& [user, position] : positions) {
    const auto* phi = dyn_cast<PHINode>(user);
    for (const Use& use : cast<User>(user)->operands()) {
      const auto needed = positions.find(phi ? phi->getIncomingBlock(use)->getTerminator() : user);
      if (needed != positions.end())
        last_uses[use] =
            std::max(last_uses[use], positions.contains(use) ? needed->second : positions.size());
    }
  }
  std::vector<int> changes(positions.size() + 1);
  for (const auto& [value, last_use] : last_uses) {
    const int count = static_cast<int>(estimator.registers_for(value));
    changes[positions.lookup(value)] += count;
    changes[last_use] -= count;
  }
  int live = 0, most = 0;
  for (const int change : changes)
    most = std::max(most, live += change);
  return most;
}

} // namespace

Costs linearise_and_estimate(Function& region, unsigned width, const VectorUnit& unit,
                             CallCosts call_costs) {
  const Layout layout{.width = width};
  Costs costs;
  std::vector<Visit> visits;
  list_visits(read_structure(region), {nullptr, 1, 1},
              Divergence(region, varying_parameters(region, layout)), visits, costs);

  DenseSet<const Instruction*> original;
  for (const Instruction& instruction : instructions(region))
    original.insert(&instruction);

  linearise(region, layout);
  const Estimator estimator(region, width, unit);
  const std::array per_part{find_per_part_values(region, estimator.shapes(), 0),
                            find_per_part_values(region, estimator.shapes(), 1)};
  double size = 0;
  for (const Visit& visit : visits) {
    for (const Instruction& instruction : *visit.block) {
      if (helper_of(instruction)) {
        const Costs inside = call_costs(cast<CallInst>(instruction), estimator.shapes());
        costs.has_calls = true;
        costs.scalar += visit.scalar * inside.scalar;
        costs.vector += visit.vector * inside.vector;
        costs.memory += visit.vector * inside.memory;
        costs.wide += visit.vector * inside.wide;
      }
      const double once = estimator.vector_cost(instruction);
      // In a loop, such a load takes a new cache line in each trip, of which one work-item alone
      // would use a word.
      const double fetch = visit.in_loop && estimator.reads_neighbours(instruction) ? 6 : 0;
      const double cost = visit.vector * (once + fetch);
      size += once;
      costs.scalar +=
          visit.scalar * ((original.contains(&instruction) ? scalar_cost(instruction) : 0) + fetch);
      costs.irregular += width > 1 && once > width ? cost : 0;
      costs.vector += cost;
      costs.memory +=
          isa<LoadInst, StoreInst>(instruction) &&
                  !estimator.shapes()[getLoadStorePointerOperand(&instruction)].is_uniform()
              ? cost
              : 0;
      costs.wide += instruction.getType()->getScalarSizeInBits() == 64 &&
                            estimator.registers_for(&instruction)
                        ? cost
                        : 0;
      for (const size_t d : {0, 1})
        costs.shared[d] += per_part[d].contains(&instruction) ? 0 : cost;
    }
  }
  costs.size = static_cast<unsigned>(size);
  const std::vector<const Instruction*> hot = hottest_instructions(visits);
  costs.registers = count_live_registers(hot, estimator);
  costs.parallelism = measure_parallelism(hot, estimator);
  costs.has_serial_atomics = any_of(hot, IsaPred<AtomicRMWInst, AtomicCmpXchgInst>);
  return costs;
}

} // namespace weft::compiler::cpu
