#include "compiler/cpu/emit/polish.hpp"

#include "artifact/cpu_launch.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/emit/keep_selects.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/widen/widen.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/cut_long_code.hpp"
#include "compiler/common/function_passes.hpp"
#include "compiler/target/architecture.hpp"
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

void describe(Function& function, const CpuProfile& profile) {
  function.setDoesNotThrow();
  function.setUWTableKind(UWTableKind::Async);
  function.addFnAttr("no-builtins");
  function.addFnAttr("probe-stack", "inline-asm");
  function.addFnAttr("prefer-vector-width", std::to_string(profile.register_bytes * 8));
  function.addFnAttr("min-legal-vector-width", std::to_string(profile.register_bytes * 8));
}

void describe_parameters(Function& entry, uint64_t argument_bytes) {
  for (Argument& argument : entry.args())
    argument.addAttr(Attribute::NoAlias);
  entry.addDereferenceableParamAttr(0, sizeof(CpuLaunch));
  if (argument_bytes)
    entry.addDereferenceableParamAttr(1, argument_bytes);
}

void lower_single_thread_atomics(Function& entry) {
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    if (!instruction.isAtomic() || getAtomicSyncScopeID(&instruction) != SyncScope::SingleThread)
      continue;
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
      lowerAtomicRMWInst(update);
    else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      lowerAtomicCmpXchgInst(exchange);
  }
}

/// The atomics of OpenCL 1.x are relaxed, yet programs build locks and counters of finished groups
/// from them alone, which work where the processor orders every update.
void order_updates(Function& function) {
  constexpr AtomicOrdering both_ways = AtomicOrdering::AcquireRelease;
  for (Instruction& instruction : instructions(function)) {
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      update->setOrdering(getMergedAtomicOrdering(update->getOrdering(), both_ways));
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      exchange->setSuccessOrdering(
          getMergedAtomicOrdering(exchange->getMergedOrdering(), both_ways));
    }
  }
}

/// Memory that the application supplies may be less aligned than its type, and still must not
/// fault.
void forget_alignment(Function& entry) {
  for (Instruction& instruction : instructions(entry))
    if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() &&
        !instruction.hasMetadata(LLVMContext::MD_nontemporal))
      setLoadStoreAlignment(&instruction, Align(1));
}

/// Where a truncating store's mask is known to have one lane, LLVM 22 stores that lane untruncated,
/// over its neighbours. It may split a store first, so a mask with more lanes is no safer.
void hide_constant_store_masks(Function& entry) {
  IRBuilder<> builder(&*entry.front().getFirstNonPHIOrDbgOrAlloca());
  for (Instruction& store : instructions(entry)) {
    if (!PatternMatch::match(&store, PatternMatch::m_Intrinsic<Intrinsic::masked_store>()))
      continue;
    Use& mask = store.getOperandUse(2);
    Type* const type = mask->getType();
    const unsigned lanes = cast<FixedVectorType>(type)->getNumElements();
    if (!isa<Constant>(mask) || lanes > 64)
      continue;
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < lanes; ++lane)
      bits |= uint64_t{cast<Constant>(mask)->getAggregateElement(lane)->isOneValue()} << lane;
    mask.set(
        builder.CreateBitCast(builder.CreateTrunc(hidden_from_llvm(builder, builder.getInt64(bits)),
                                                  builder.getIntNTy(lanes)),
                              type));
  }
}

void fence_off(Instruction& integers) {
  const auto uses = to_vector(make_pointer_range(integers.uses()));
  IRBuilder<> builder(integers.getNextNode());
  Value* const fenced = behind_fence(builder, &integers);
  for (Use* use : uses)
    use->set(fenced);
}

/// LLVM has instructions for such halves of products, which a fence would hide.
bool takes_one_half(const User* user) {
  return isa<TruncInst, LShrOperator, AShrOperator>(user);
}

/// LLVM 22 cannot select AVX-512 code for some lanes of a 64-bit product of extended words. The
/// fence makes it compute them all.
void keep_products_whole(Function& function) {
  for (Instruction& product : make_early_inc_range(instructions(function))) {
    if (product.getOpcode() != Instruction::Mul || !product.getType()->isVectorTy() ||
        product.getType()->getScalarSizeInBits() != 64 ||
        none_of(product.operand_values(), IsaPred<ZExtInst, SExtInst>) ||
        all_of(product.users(), takes_one_half))
      continue;
    fence_off(product);
  }
}

/// A rotation becomes two shifts, and LLVM would take most of a hash function's compile time to ask
/// which of their bits are known.
void hide_rotations(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction);
        call && is_contained({Intrinsic::fshl, Intrinsic::fshr}, call->getIntrinsicID()) &&
        call->getType()->isVectorTy() && call->getType()->getScalarSizeInBits() >= 32)
      fence_off(instruction);
}

void simplify(Function& function, bool optimise) {
  lower_single_thread_atomics(function);
  if (optimise)
    run_function_passes(function, "early-cse,simplifycfg,instcombine<no-verify-"
                                  "fixpoint>,jump-threading,loop-mssa(licm),"
                                  "early-cse<memssa>,adce,simplifycfg");
  lower_claims(function, [&](IRBuilder<>& builder) {
    return builder.CreateIntToPtr(
        load_word(builder, function.getArg(0), offsetof(CpuLaunch, printf_buffer)),
        builder.getPtrTy());
  });
}

void ready_for_machine(Function& function, const CpuProfile& profile) {
  describe(function, profile);
  widen_masks(function, profile);
  if (profile.native_masks) {
    hide_constant_store_masks(function);
    keep_products_whole(function);
  } else {
    hide_rotations(function);
  }
  if (cpu_architecture.has_weak_updates)
    order_updates(function);
  forget_alignment(function);
  keep_selects(function);
  split_long_blocks(function);
}

} // namespace

void polish(Function& entry, const CpuProfile& profile, uint64_t argument_bytes, bool optimise) {
  Module& module = *entry.getParent();
  describe_parameters(entry, argument_bytes);
  run_passes(module, "globaldce", nullptr);
  const bool has_helpers = !reachable_helpers(entry).empty();
  for (Function* function : reachable_definitions(entry)) {
    promote_variables(*function);
    // Claims are lowered with the first parameter, which a stretch lacks.
    if (!holds_claims(*function))
      outline_stretches(*function);
  }
  if (has_helpers && optimise)
    run_passes(module, "ipsccp<no-func-spec>", nullptr);
  for (Function* function : reachable_definitions(entry))
    simplify(*function, optimise);
  run_passes(module, has_helpers ? "globaldce,deadargelim" : "globaldce", nullptr);
  for (Function* function : reachable_definitions(entry))
    ready_for_machine(*function, profile);
}

} // namespace weft::compiler::cpu
