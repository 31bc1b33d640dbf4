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
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

// Costs are in simple scalar instructions.
constexpr double vector_operation = 1.3; ///< For each register; fewer units take vectors
constexpr double shuffle = 1.3;
constexpr double real_division = 8; ///< Or a square root
constexpr double division_by_constant = 4;
constexpr double integer_division = 12;
constexpr double emulated_operation = 3; ///< Integers are divided as reals, and rotated by shifts
constexpr double plain_update = 3;
constexpr double locked_update = 30;
constexpr double combining_lanes = 10; ///< For one atomic that serves them all
constexpr double testing_shape = 4;
constexpr double lane_at_known_offset = 2;
constexpr double lane_at_own_index = 3;
/// In a loop, a load from the neighbours' addresses takes a new cache line in each trip, of which
/// one work-item alone would use a word.
constexpr double fetching_line = 6;

// Cycles of latency for each unit of cost. What costs more than `slow_operation` is not pipelined.
constexpr double real_latency = 3;
constexpr double integer_latency = 1.5;
constexpr double slow_operation = 4;
constexpr double lookahead = 150; ///< The work that a processor has in flight

// Guesses about control flow.
constexpr double assumed_trips = 16;
constexpr double slowest_lane_factor = 1.3; ///< Of its trips to the average lane's
constexpr double some_lane_factor = 4;      ///< Of the chance that any lane takes a branch to one's
constexpr double rare_rate = 0.1;
constexpr double hot_share = 0.25; ///< Of the hottest block's rate

/// How often a block is expected to run, for one work-item and for one vector.
struct Visit {
  BasicBlock* block;
  double scalar;
  double vector;
  bool in_loop = false;
};

void list_visits(const std::vector<Construct>& sequence, Visit rate, const Divergence& divergence,
                 std::vector<Visit>& visits, Costs& costs) {
  for (const Construct& construct : sequence) {
    if (construct.kind == Construct::block) {
      visits.push_back({construct.head, rate.scalar, rate.vector, rate.in_loop});
    } else if (construct.kind == Construct::condition) {
      const Instruction& branch = *construct.head->getTerminator();
      uint64_t taken = 7, skipped = 3;
      extractBranchWeights(branch, taken, skipped);
      const double chance = static_cast<double>(taken) / static_cast<double>(taken + skipped + 1);
      const double vector_chance =
          divergence.diverges(&branch) ? std::min(1.0, some_lane_factor * chance) : chance;
      list_visits(construct.body,
                  {nullptr, rate.scalar * chance, rate.vector * vector_chance, rate.in_loop},
                  divergence, visits, costs);
    } else {
      const bool diverges = divergence.diverges(construct.last()->getTerminator());
      costs.has_loop |= rate.vector > rare_rate;
      costs.has_divergent_loop |= diverges && rate.vector > rare_rate;
      list_visits(construct.body,
                  {nullptr, rate.scalar * assumed_trips,
                   rate.vector * assumed_trips * (diverges ? slowest_lane_factor : 1), true},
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
    return getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread ? plain_update
                                                                         : locked_update;
  if (helper_of(instruction))
    return instruction.getNumOperands();
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (instruction.getOpcode() == Instruction::FDiv ||
      (call && call->getIntrinsicID() == Intrinsic::sqrt))
    return real_division;
  if (!instruction.isIntDivRem())
    return 1;
  return isa<Constant>(instruction.getOperand(1)) ? division_by_constant : integer_division;
}

class Estimator {
public:
  Estimator(Function& region, unsigned width, const CpuProfile& profile)
      : shapes_(region, width), width_(width), profile_(profile),
        per_part_{find_per_part_values(region, shapes_, 0),
                  find_per_part_values(region, shapes_, 1)} {}

  const Shapes& shapes() const { return shapes_; }

  /// Its index in a ByAxes.
  size_t axes_of(const Value* value) const {
    return per_part_[0].contains(value) + 2 * per_part_[1].contains(value);
  }

  unsigned registers_for(const Value* value) const {
    if (width_ == 1)
      return value->getType()->isVectorTy() && !isa<Constant>(value)
                 ? divideCeil(value->getType()->getPrimitiveSizeInBits(),
                              profile_.register_bytes * 8)
                 : 0;
    if (shapes_[value].is_exact() || isa<GetElementPtrInst>(value) ||
        value->getType()->isVectorTy())
      return 0;
    const uint64_t bits =
        value->getType()->isPointerTy() ? 64 : value->getType()->getScalarSizeInBits();
    return bits == 1 ? !profile_.native_masks
                     : divideCeil(bits * width_, profile_.register_bytes * 8);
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
      return scalar + combining_lanes;
    if (isa<AtomicRMWInst>(instruction))
      return (scalar + lane_at_own_index) * width_;
    if (differs_by_nature(instruction) ||
        (instruction.isIntDivRem() && !shapes_[&instruction].is_exact() &&
         instruction.getType()->isIntegerTy(64)))
      return (scalar + 1) * width_;
    if (shapes_[&instruction].is_exact())
      return scalar;
    const bool is_emulated =
        instruction.isIntDivRem() || (is_rotation(instruction) && !profile_.native_masks);
    return (is_emulated ? emulated_operation : vector_operation) * scalar *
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
            shape.kind == Shape::varying
                ? std::nullopt
                : cover(offsets, bytes, components, profile_.register_bytes))
      return shuffle * static_cast<double>(windows->starts.size() * llvm::bit_width(components)) +
             (shape.is_exact() ? 0 : testing_shape);
    return (shape.is_exact() ? lane_at_known_offset : lane_at_own_index) * width_ +
           shuffle * components * Log2_32_Ceil(components);
  }

  Shapes shapes_;
  unsigned width_;
  const CpuProfile& profile_;
  std::array<DenseSet<const Value*>, 2> per_part_;
};

std::vector<const Instruction*> hottest_instructions(const std::vector<Visit>& visits) {
  const double hottest = std::ranges::max(visits, {}, &Visit::vector).vector;
  std::vector<const Instruction*> hot;
  for (const Visit& visit : visits)
    if (visit.vector > hottest * hot_share)
      for (const Instruction& instruction : *visit.block)
        hot.push_back(&instruction);
  return hot;
}

/// A loop's trips overlap as far as the processor looks ahead, but for what each hands to the next.
double measure_parallelism(const std::vector<const Instruction*>& hot, const Estimator& estimator,
                           bool in_loop) {
  struct Times {
    double ready = 0;
    double since_phi = -INFINITY;
  };
  DenseMap<const Value*, Times> times;
  double work = 0, longest = 1, recurrence = 1;
  for (const Instruction* instruction : hot) {
    const double cost = estimator.vector_cost(*instruction);
    Times own;
    for (const Value* operand : instruction->operand_values()) {
      own.ready = std::max(own.ready, times.lookup(operand).ready);
      own.since_phi = std::max(own.since_phi, times.lookup(operand).since_phi);
    }
    const bool is_scalar =
        estimator.shapes()[instruction].is_exact() && !instruction->getType()->isVectorTy();
    if (isa<PHINode>(instruction) && !is_scalar)
      own.since_phi = std::max(own.since_phi, 0.0);
    const double per_unit = cost > slow_operation              ? 1
                            : isa<FPMathOperator>(instruction) ? real_latency
                                                               : integer_latency;
    own.ready += is_scalar ? 0 : cost * per_unit;
    own.since_phi += is_scalar ? 0 : cost * per_unit;
    longest = std::max(longest, own.ready);
    recurrence = std::max(recurrence, own.since_phi);
    times[instruction] = own;
    work += cost;
  }
  return work /
         (in_loop ? std::max(recurrence, longest * std::min(1.0, work / lookahead)) : longest);
}

/// By a scan in order. Values that only pass through do not count, since spilling them is cheap.
ByAxes<unsigned> count_live_registers(const std::vector<const Instruction*>& hot,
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
  std::vector<ByAxes<unsigned>> changes(positions.size() + 1);
  for (const auto& [value, last_use] : last_uses) {
    changes[positions.lookup(value)][estimator.axes_of(value)] += estimator.registers_for(value);
    changes[last_use][estimator.axes_of(value)] -= estimator.registers_for(value);
  }
  constexpr Layout typical{.parts = {2, 2}};
  ByAxes<unsigned> live{}, most{};
  for (const ByAxes<unsigned>& change : changes) {
    std::ranges::transform(live, change, live.begin(), std::plus());
    if (total_for(live, typical) > total_for(most, typical))
      most = live;
  }
  return most;
}

/// Half of them, since a transposition is quicker than as many gathers.
double components_moved(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) ? std::max(1.0, scalar_cost(instruction) / 2) : 1;
}

/// A product of two words and what takes it apart, for which processors have instructions that do
/// not need 64-bit lanes.
bool is_long_product(const Instruction& instruction) {
  using namespace PatternMatch;
  const auto word = m_CombineOr(m_ZExtOrSExt(m_Value()), m_Constant());
  const auto product = m_Mul(word, word);
  return match(&instruction, m_CombineOr(product, m_Shr(product, m_SpecificInt(32)))) ||
         (isa<CastInst>(instruction) &&
          all_of(instruction.users(), [&](const User* user) { return match(user, product); }));
}

} // namespace

Costs linearise_and_estimate(Function& region, unsigned width, const CpuProfile& profile,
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
  const Estimator estimator(region, width, profile);
  double size = 0;
  for (const Visit& visit : visits) {
    for (const Instruction& instruction : *visit.block) {
      if (helper_of(instruction)) {
        const Costs inside = call_costs(cast<CallInst>(instruction), estimator.shapes());
        costs.has_calls = true;
        costs.scalar += visit.scalar * inside.scalar;
        costs.vector += visit.vector * inside.vector;
        costs.work.back() += visit.vector * inside.vector;
        costs.memory += visit.vector * inside.memory;
        costs.wide += visit.vector * inside.wide;
      }
      const double once = estimator.vector_cost(instruction);
      const double fetch =
          visit.in_loop && estimator.reads_neighbours(instruction) ? fetching_line : 0;
      const double cost = visit.vector * (once + fetch);
      size += once;
      costs.scalar +=
          visit.scalar * ((original.contains(&instruction) ? scalar_cost(instruction) : 0) + fetch);
      costs.irregular += width > 1 && once > width * components_moved(instruction) ? cost : 0;
      costs.vector += cost;
      costs.memory +=
          isa<LoadInst, StoreInst>(instruction) &&
                  !estimator.shapes()[getLoadStorePointerOperand(&instruction)].is_uniform()
              ? cost
              : 0;
      costs.wide += instruction.getType()->getScalarSizeInBits() == 64 &&
                            estimator.registers_for(&instruction) && !is_long_product(instruction)
                        ? cost
                        : 0;
      costs.work[estimator.axes_of(&instruction)] += cost;
      costs.code[estimator.axes_of(&instruction)] += once;
    }
  }
  costs.size = static_cast<unsigned>(size);
  const std::vector<const Instruction*> hot = hottest_instructions(visits);
  costs.registers = count_live_registers(hot, estimator);
  costs.parallelism = measure_parallelism(hot, estimator, costs.has_loop);
  costs.has_serial_atomics = any_of(hot, IsaPred<AtomicRMWInst, AtomicCmpXchgInst>);
  return costs;
}

} // namespace weft::compiler::cpu
