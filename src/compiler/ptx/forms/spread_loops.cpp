#include "compiler/common/pipeline.hpp"
#include "compiler/ptx/forms/own_loop.hpp"
#include "compiler/ptx/forms/passes.hpp"
#include "compiler/ptx/forms/steps.hpp"
#include "compiler/ptx/passes.hpp"
#include "compiler/ptx/positions.hpp"
#include "compiler/ptx/written_objects.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

constexpr unsigned fewest_trips = 8;
constexpr int64_t sector_bytes = 32;
/// Up to this length, several rounds of a body run together, so that their loads overlap.
constexpr unsigned short_body = 100;
constexpr unsigned rounds_at_once = 4;

using Values = SmallVector<Value*>;

/// Whether some access goes on in small steps from trip to trip, and lies far from the neighbours'.
bool walks_alone(const OwnLoop& own, Function& entry, ScalarEvolution& evolution) {
  if (const unsigned trips = evolution.getSmallConstantMaxTripCount(own.loop);
      trips != 0 && trips < fewest_trips)
    return false;
  Steps::Seeds counters;
  for (const auto& [phi, step] : own.counters)
    counters[phi] = std::clamp(step, -Steps::far, Steps::far);
  const Steps trips(entry, std::move(counters)), items = Steps::along(entry, 0);
  return any_of(own.loop->blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& access) {
      const int64_t step = trips.of_access(access);
      return step > 0 && step < sector_bytes && items.of_access(access) >= fewest_trips * step;
    });
  });
}

/// The outermost of those that can and should be spread.
SmallVector<OwnLoop, 2> choose_loops(Function& entry, LoopAnalyses& analyses, bool forced) {
  SmallVector<OwnLoop, 2> chosen;
  if (any_of(instructions(entry), is_unrepeatable))
    return chosen;
  const SCEVExpander expander(analyses.evolution, "trips");
  for (Loop* loop : analyses.loops.getLoopsInPreorder()) {
    if (!chosen.empty() && chosen.back().loop->contains(loop))
      continue;
    std::optional<OwnLoop> own = as_own_loop(*loop, analyses);
    if (own && (forced || walks_alone(*own, entry, analyses.evolution)) &&
        expander.isSafeToExpandAt(analyses.evolution.getBackedgeTakenCount(loop),
                                  loop->getLoopPreheader()->getTerminator()))
      chosen.push_back(std::move(*own));
  }
  return chosen;
}

/// The threads that run one work-item: a segment of a warp.
class Lanes {
public:
  Lanes(Function& entry, unsigned count) : count_(count) {
    IRBuilder<> builder(&*entry.front().getFirstNonPHIOrDbgOrAlloca());
    Value* const thread = thread_id(builder, 0);
    own_ = builder.CreateAnd(thread, count - 1);
    mask_ = builder.getInt32(maskTrailingOnes<uint32_t>(count));
    if (count < warp_size)
      mask_ = builder.CreateShl(mask_, builder.CreateAnd(thread, warp_size - count));
  }

  unsigned count() const { return count_; }
  Value* own() const { return own_; }

  void meet_before(Instruction* place) const {
    IRBuilder<>(place).CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {mask_});
  }

  Value* value_in(IRBuilder<>& builder, Value* value, unsigned lane) const {
    Type* const integer = builder.getIntNTy(value->getType()->getPrimitiveSizeInBits());
    Value* const bits =
        builder.CreateZExt(builder.CreateBitCast(value, integer), builder.getInt64Ty());
    // PTX takes the bits of a lane's number that name its segment, and the last lane, in one word.
    Value* const segments = builder.getInt32((warp_size - count_) << 8 | (warp_size - 1));
    Value* result = builder.getInt64(0);
    for (unsigned shift = 0; shift < integer->getIntegerBitWidth(); shift += 32) {
      Value* const word =
          builder.CreateTrunc(builder.CreateLShr(bits, shift), builder.getInt32Ty());
      Value* const fetched = builder.CreateIntrinsic(
          Intrinsic::nvvm_shfl_sync_idx_i32, {mask_, word, builder.getInt32(lane), segments});
      result = builder.CreateOr(
          builder.CreateShl(builder.CreateZExt(fetched, bits->getType()), shift), result);
    }
    return builder.CreateBitCast(builder.CreateTrunc(result, integer), value->getType());
  }

private:
  unsigned count_;
  Value* own_;
  Value* mask_;
};

/// Replaces a loop with two. In a round, each lane runs one trip. The first loop runs whole rounds,
/// and the second the rest, in which lanes past the last trip are idle.
class Spreader {
public:
  Spreader(const OwnLoop& own, const Lanes& lanes, Value* last_trip)
      : own_(own), lanes_(lanes), preheader_(own.loop->getLoopPreheader()),
        latch_(own.loop->getLoopLatch()), exit_(own.loop->getExitBlock()),
        builder_(preheader_->getTerminator()), last_(last_trip) {}

  void run() {
    if (own_.stores)
      lanes_.meet_before(preheader_->getTerminator());
    preheader_->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(preheader_);
    Values state{number(0)};
    for (const PHINode* phi : own_.carried)
      state.push_back(phi->getIncomingValueForBlock(preheader_));
    emit_rest(state = emit_whole_rounds(state));

    for (PHINode& result : exit_->phis()) {
      Value* value = result.getIncomingValue(0);
      for (auto [phi, last] : zip(own_.carried, drop_begin(state)))
        if (phi->getIncomingValueForBlock(latch_) == result.getIncomingValue(0))
          value = last;
      result.addIncoming(value, builder_.GetInsertBlock());
    }
    if (own_.stores)
      lanes_.meet_before(&*exit_->getFirstInsertionPt());
  }

private:
  Value* number(uint64_t value) const { return ConstantInt::get(last_->getType(), value); }

  BasicBlock* new_block(StringRef name) const {
    return BasicBlock::Create(exit_->getContext(), name, exit_->getParent(), exit_);
  }

  /// The state is the first trip of the next round, and then the carried values.
  BasicBlock* begin_loop(Values& state) {
    BasicBlock *const before = builder_.GetInsertBlock(), *const header = new_block("round");
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    for (Value*& value : state) {
      PHINode* const phi = builder_.CreatePHI(value->getType(), 2);
      phi->addIncoming(value, before);
      value = phi;
    }
    return header;
  }

  void end_loop(BasicBlock* header, const Values& state, Instruction* branch) {
    for (auto [phi, value] : zip(header->phis(), state))
      phi.addIncoming(value, builder_.GetInsertBlock());
    LLVMContext& context = header->getContext();
    branch->setMetadata(
        LLVMContext::MD_loop,
        makePostTransformationMetadata(
            context, nullptr, {},
            {MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"))}));
  }

  /// Leaves at least one trip.
  Values emit_whole_rounds(Values state) {
    size_t length = 0;
    for (const BasicBlock* block : own_.loop->blocks())
      length += block->size();
    const unsigned rounds = length <= short_body && own_.loop->isInnermost() ? rounds_at_once : 1;
    Value* const trips = number(uint64_t{rounds} * lanes_.count());

    BasicBlock *const header = begin_loop(state), *const body = new_block("whole"),
                      *const after = new_block("rest");
    Values next = state;
    builder_.CreateCondBr(builder_.CreateICmpUGE(builder_.CreateNUWSub(last_, state[0]), trips),
                          body, after);
    builder_.SetInsertPoint(body);
    SmallVector<Values> terms;
    for (uint64_t round = 0; round < rounds; ++round)
      terms.push_back(emit_trip(builder_.CreateNUWAdd(state[0], number(round * lanes_.count()))));
    for (const Values& of_round : terms)
      for (unsigned lane = 0; lane < lanes_.count(); ++lane)
        emit_chain(next, of_round, lane, nullptr);
    next[0] = builder_.CreateNUWAdd(state[0], trips);
    end_loop(header, next, builder_.CreateBr(header));
    builder_.SetInsertPoint(after);
    return state;
  }

  void emit_rest(Values& state) {
    BasicBlock *const header = begin_loop(state), *const body = new_block("trip"),
                      *const after = new_block("chain");
    Value* const left = builder_.CreateNUWSub(last_, state[0]);
    builder_.CreateCondBr(builder_.CreateICmpULE(own_lane(), left), body, after);
    builder_.SetInsertPoint(body);
    Values terms = emit_trip(state[0]);
    BasicBlock* const end_of_body = builder_.GetInsertBlock();
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
    for (Value*& term : terms) {
      PHINode* const phi = builder_.CreatePHI(term->getType(), 2);
      phi->addIncoming(term, end_of_body);
      phi->addIncoming(Constant::getNullValue(term->getType()), header);
      term = phi;
    }
    for (unsigned lane = 0; lane < lanes_.count(); ++lane)
      emit_chain(state, terms, lane,
                 lane > 0 ? builder_.CreateICmpULE(number(lane), left) : nullptr);
    state[0] = builder_.CreateAdd(state[0], number(lanes_.count()));
    end_loop(
        header, state,
        builder_.CreateCondBr(builder_.CreateICmpUGE(left, number(lanes_.count())), header, exit_));
  }

  Value* own_lane() { return builder_.CreateZExt(lanes_.own(), last_->getType()); }

  Value* counter_in(const OwnLoop::Counter& counter, Value* trip) {
    Value* const start = counter.phi->getIncomingValueForBlock(preheader_);
    const bool is_pointer = start->getType()->isPointerTy();
    Type* const type = is_pointer ? builder_.getInt64Ty() : start->getType();
    Value* const gone = builder_.CreateMul(builder_.CreateZExtOrTrunc(trip, type),
                                           ConstantInt::getSigned(type, counter.step));
    return is_pointer ? builder_.CreatePtrAdd(start, gone) : builder_.CreateAdd(start, gone);
  }

  /// A copy of the body without the chain, for this lane's trip of a round. Returns its terms.
  Values emit_trip(Value* first_of_round) {
    Value* const trip = builder_.CreateNUWAdd(first_of_round, own_lane());
    ValueToValueMapTy copies;
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : own_.loop->blocks())
      copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", exit_->getParent()));
    remapInstructionsInBlocks(blocks, copies);
    const auto replace = [&](Instruction* original, Value* value) {
      auto* const copy = cast<Instruction>(copies[original]);
      copy->replaceAllUsesWith(value);
      copy->eraseFromParent();
    };
    for (const OwnLoop::Counter& counter : own_.counters)
      replace(counter.phi, counter_in(counter, trip));
    for (Instruction* link : own_.chain)
      replace(link, PoisonValue::get(link->getType()));
    for (PHINode* phi : own_.carried)
      replace(phi, PoisonValue::get(phi->getType()));

    builder_.CreateBr(blocks.front());
    auto* const end = cast<BasicBlock>(copies[latch_]);
    end->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(end);
    Values terms;
    for (Instruction* term : own_.terms)
      terms.push_back(builder_.CreateFreeze(copies[term]));
    return terms;
  }

  /// Takes the state past the trip of one lane, if that `exists`.
  void emit_chain(Values& state, const Values& terms, unsigned lane, Value* exists) {
    DenseMap<const Value*, Value*> copies;
    for (auto [phi, value] : zip(own_.carried, drop_begin(state)))
      copies[phi] = value;
    for (auto [term, value] : zip(own_.terms, terms))
      copies[term] = lanes_.value_in(builder_, value, lane);
    const auto copy_of = [&](Value* value) { return copies.lookup_or(value, value); };
    for (Instruction* link : own_.chain) {
      Instruction* const copy = builder_.Insert(link->clone());
      copy->dropUBImplyingAttrsAndMetadata();
      for (Use& operand : copy->operands())
        operand = copy_of(operand);
      copies[link] = copy;
    }
    for (auto [phi, value] : zip(own_.carried, drop_begin(state))) {
      Value* const next = copy_of(phi->getIncomingValueForBlock(latch_));
      value = exists ? builder_.CreateSelect(exists, next, value) : next;
    }
  }

  const OwnLoop& own_;
  const Lanes& lanes_;
  BasicBlock *preheader_, *latch_, *exit_;
  IRBuilder<> builder_;
  Value* last_; ///< The number of the last trip; the first has 0
};

void meet_at_other_stores(Function& entry, ArrayRef<OwnLoop> spread, const Lanes& lanes) {
  const auto is_private = [](const Value* object) { return isa_and_present<AllocaInst>(object); };
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    if (!isa<StoreInst, MemIntrinsic>(instruction) ||
        all_of(written_objects(instruction), is_private) ||
        any_of(spread, [&](const OwnLoop& own) { return own.loop->contains(&instruction); }))
      continue;
    lanes.meet_before(&instruction);
    lanes.meet_before(instruction.getNextNode());
  }
}

void simplify_loops(Function& entry) {
  run_function_passes(entry, "loop-simplify,lcssa", nullptr);
}

} // namespace

OwnLoops find_own_loops(Function& entry, bool forced) {
  simplify_loops(entry);
  LoopAnalyses analyses(entry);
  const SmallVector<OwnLoop, 2> loops = choose_loops(entry, analyses, forced);
  if (loops.empty())
    return OwnLoops::none;
  return all_of(loops, [](const OwnLoop& own) { return own.carried.empty(); })
             ? OwnLoops::independent
             : OwnLoops::chained;
}

bool spread_loops(Function& entry, unsigned lanes, bool forced) {
  simplify_loops(entry);
  LoopAnalyses analyses(entry);
  const SmallVector<OwnLoop, 2> loops = choose_loops(entry, analyses, forced);
  if (loops.empty())
    return false;
  Values last_trips;
  for (const OwnLoop& own : loops) {
    ScalarEvolution& evolution = analyses.evolution;
    const SCEV* const last = evolution.getBackedgeTakenCount(own.loop);
    const bool is_wide = evolution.getUnsignedRangeMax(last).getActiveBits() > 32;
    Type* const type = Type::getIntNTy(entry.getContext(), is_wide ? 64 : 32);
    last_trips.push_back(SCEVExpander(evolution, "trips")
                             .expandCodeFor(evolution.getTruncateOrZeroExtend(last, type), type,
                                            own.loop->getLoopPreheader()->getTerminator()));
  }
  const Lanes segment(entry, lanes);
  meet_at_other_stores(entry, loops, segment);
  for (auto [own, last] : zip(loops, last_trips))
    Spreader(own, segment, last).run();
  EliminateUnreachableBlocks(entry);
  return true;
}

} // namespace weft::compiler::ptx
