#include "compiler/chains/find_reach.hpp"

#include "compiler/chains/stride_loop.hpp"
#include "compiler/chains/terms.hpp"
#include "compiler/common/call_graph.hpp"
#include "compiler/common/pointer_origins.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::chains {

using namespace llvm;

namespace {

/// A kernel beyond these does so much that its memory traffic is of little account.
constexpr size_t most_touches = 256;
constexpr uint32_t most_instructions = 4000;
/// A device may find no room for more, and the failure must be that launch's alone.
constexpr uint64_t most_private_bytes = 2048;

void restrict_to(Reach& reach, Liberty liberty, const char* reason) {
  if (liberty < reach.liberty) {
    reach.liberty = liberty;
    reach.restriction = reason;
  }
}

void restrict_by_description(Reach& reach, const LoweredKernel& kernel) {
  const KernelInfo& info = kernel.info;
  const auto is_image = [](const ArgumentInfo& argument) {
    return argument.kind == ArgumentInfo::Kind::image ||
           argument.kind == ArgumentInfo::Kind::sampler;
  };
  const auto is_local = [](const ArgumentInfo& argument) {
    return argument.kind == ArgumentInfo::Kind::local;
  };
  if (info.uses_printf_buffer() || info.calls_host)
    restrict_to(reach, Liberty::none, "reports to the host, or calls it");
  if (info.private_memory > most_private_bytes)
    restrict_to(reach, Liberty::none, "needs much private memory");
  if (any_of(info.arguments, is_image))
    restrict_to(reach, Liberty::replay, "uses an image or a sampler");
  if (takes_pointers_from_memory(*kernel.function))
    restrict_to(reach, Liberty::replay, "takes pointers from memory");
  if (kernel.debug || !kernel.optimise)
    restrict_to(reach, Liberty::replay, "is built for debugging");
  if (info.local_memory != 0 || any_of(info.arguments, is_local))
    restrict_to(reach, Liberty::tile, "uses local memory");
  if (info.uses_sub_groups || info.requires_sub_group_size)
    restrict_to(reach, Liberty::tile, "uses sub-groups");
}

bool has_cycle(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

void restrict_by_code(Reach& reach, Function& kernel) {
  bool loops = false, watches = false;
  for (const Function* function : reachable_definitions(kernel)) {
    loops |= has_cycle(*function);
    for (const Instruction& instruction : instructions(function)) {
      ++reach.instructions;
      const auto* const call = dyn_cast<CallInst>(&instruction);
      if (call && call->isInlineAsm())
        restrict_to(reach, Liberty::none, "has inline assembly");
      if (isa<FenceInst>(instruction) || primitive_of(instruction) == Primitive::barrier) {
        restrict_to(reach, Liberty::tile, "has a barrier or a fence");
      } else if (instruction.isAtomic() || instruction.isVolatile()) {
        restrict_to(reach, Liberty::replay, "has atomic or volatile accesses");
        watches |= !instruction.use_empty();
      } else if (primitive_of(instruction) == Primitive::program_variables) {
        restrict_to(reach, Liberty::replay, "uses variables at program scope");
      }
    }
  }
  if (loops && watches)
    restrict_to(reach, Liberty::none, "may wait for an atomic or volatile value");
  if (reach.instructions > most_instructions)
    restrict_to(reach, Liberty::replay, "is long");
}

class TouchFinder {
public:
  TouchFinder(Reach& reach, const LoweredKernel& kernel)
      : reach_(reach), kernel_(*kernel.function), info_(kernel.info), dominators_(kernel_),
        loops_(dominators_), stride_loop_(find_stride_loop(kernel_, loops_)),
        terms_(reach.terms, dominators_, loops_, stride_loop_ ? stride_loop_->counter : nullptr) {}

  void run() {
    for (Instruction& instruction : instructions(kernel_)) {
      if (reach_.touches.size() > most_touches)
        return restrict_to(reach_, Liberty::replay, "has many accesses");
      if (dominators_.isReachableFromEntry(instruction.getParent()))
        visit(instruction);
    }
    if (stride_loop_)
      describe_stride_loop(*stride_loop_);
  }

private:
  void visit(Instruction& instruction) {
    if (isa<LoadInst, StoreInst>(instruction))
      return touch(instruction, *getLoadStorePointerOperand(&instruction),
                   kernel_.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction)),
                   isa<StoreInst>(instruction));
    auto* const call = dyn_cast<CallInst>(&instruction);
    if (!call || call->doesNotAccessMemory())
      return;
    const auto* const block = dyn_cast<MemIntrinsic>(call);
    const auto* const length = block ? dyn_cast<ConstantInt>(block->getLength()) : nullptr;
    for (const Use& argument : call->args())
      if (argument->getType()->isPointerTy())
        touch(instruction, *argument, length ? length->getZExtValue() : 0,
              !block || argument.getOperandNo() == 0);
      else if (argument->getType()->isAggregateType() || argument->getType()->isPtrOrPtrVectorTy())
        restrict_to(reach_, Liberty::replay, "passes structs to a function");
  }

  /// A size of 0 stands for any.
  void touch(Instruction& access, Value& pointer, uint64_t size, bool writes) {
    if (is_contained({private_space, local_space}, pointer.getType()->getPointerAddressSpace()))
      return;
    SmallVector<const Value*> objects;
    getUnderlyingObjects(&pointer, objects, nullptr, 0);
    for (const Value* object : objects) {
      const auto* const argument = dyn_cast<Argument>(object);
      if (!argument && !isa<AllocaInst, GlobalVariable, ConstantData>(object))
        restrict_to(reach_, Liberty::replay, "has a pointer whose origin is unclear");
      if (argument && is_buffer(*argument))
        add_touch(access, pointer, *argument, size, writes);
    }
  }

  bool is_buffer(const Argument& argument) const {
    return is_contained({ArgumentInfo::Kind::global, ArgumentInfo::Kind::constant},
                        info_.arguments[argument.getArgNo()].kind);
  }

  void add_touch(Instruction& access, Value& pointer, const Argument& buffer, uint64_t size,
                 bool writes) {
    if (loops_.getLoopDepth(access.getParent()) > (stride_loop_ ? 1U : 0U))
      restrict_to(reach_, Liberty::tile, "walks through memory in a loop");
    uint32_t offset = terms_.offset_of(pointer, buffer);
    // An index that all work-items share is often the number of a time step, which would make every
    // launch look different.
    if (size == 0 || size > UINT32_MAX || !terms_.follows_ids(offset))
      offset = terms_.unknown(64);
    reach_.touches.push_back({buffer.getArgNo(), offset, static_cast<uint32_t>(size),
                              writes && info_.arguments[buffer.getArgNo()].may_write,
                              terms_.guards_of(*access.getParent())});
  }

  void describe_stride_loop(const CountedLoop& loop) {
    if (const std::optional<Test> test =
            terms_.test_of(loop.test->getPredicate(), *loop.start, *loop.test->getOperand(1)))
      reach_.stride_loop = {*test, terms_.of(*loop.step)};
    else
      restrict_to(reach_, Liberty::replay, "has an index of more than 64 bits");
  }

  Reach& reach_;
  Function& kernel_;
  const KernelInfo& info_;
  DominatorTree dominators_;
  LoopInfo loops_;
  std::optional<CountedLoop> stride_loop_;
  TermWriter terms_;
};

std::vector<uint32_t> steering_arguments(const Reach& reach) {
  std::vector<bool> used(reach.terms.size());
  const auto use_test = [&](const Test& test) { used[test.left] = used[test.right] = true; };
  for (const Touch& touch : reach.touches) {
    used[touch.offset] = true;
    for_each(touch.guards, use_test);
  }
  if (reach.stride_loop) {
    use_test(reach.stride_loop->first_test);
    used[reach.stride_loop->step] = true;
  }
  std::vector<uint32_t> arguments;
  for (size_t index = used.size(); index-- > 0;) {
    if (!used[index])
      continue;
    const Term& term = reach.terms[index];
    for (const uint32_t part : parts_of(term))
      used[part] = true;
    if (term.kind == Term::Kind::argument)
      arguments.push_back(term.value);
  }
  return arguments;
}

} // namespace

Reach find_reach(const LoweredKernel& kernel) {
  Reach reach{.liberty = Liberty::join};
  restrict_by_description(reach, kernel);
  restrict_by_code(reach, *kernel.function);
  if (reach.liberty >= Liberty::tile)
    TouchFinder(reach, kernel).run();
  if (reach.liberty < Liberty::tile)
    return {.liberty = reach.liberty, .restriction = reach.restriction};
  reach.steering = steering_arguments(reach);
  return reach;
}

} // namespace weft::compiler::chains
