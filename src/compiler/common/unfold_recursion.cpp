#include "compiler/common/unfold_recursion.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/function_passes.hpp"
#include "compiler/common/helpers.hpp"
#include "compiler/common/inline_calls.hpp"
#include "compiler/common/live_values.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/common/private_size.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral shared_kind = "weft.shared_between_depths";

/// A function that only calls itself has no need to save what it hands down unchanged.
bool is_handed_down(const Argument& parameter, ArrayRef<Function*> members) {
  return members.size() == 1 && all_of(calls_in(*members[0]), [&](const CallInst* call) {
           return callee_of(*call) != members[0] ||
                  call->getArgOperand(parameter.getArgNo()) == &parameter;
         });
}

/// Makes the loop that stands for one way into the recursion.
class Unfolder {
public:
  Unfolder(Function& way_in, ArrayRef<Function*> members)
      : way_in_(way_in), builder_(way_in.getContext()),
        loop_(Function::Create(way_in.getFunctionType(), Function::InternalLinkage, "unfolded",
                               way_in.getParent())) {
    builder_.SetInsertPoint(add_block("entry"));
    depth_ = builder_.CreateAlloca(builder_.getInt32Ty());
    for (Function* function : members) {
      Member& member = members_[function];
      member.start = add_block("start");
      member.leave = add_block("leave");
      for (const Argument& parameter : function->args())
        member.parameters.push_back(is_handed_down(parameter, members)
                                        ? nullptr
                                        : builder_.CreateAlloca(parameter.getType()));
      if (!function->getReturnType()->isVoidTy())
        member.result = builder_.CreateAlloca(function->getReturnType());
    }
  }

  Function& run() {
    const auto shared = to_vector_of<Value*>(make_pointer_range(loop_->front()));
    builder_.CreateStore(builder_.getInt32(0), depth_);
    pass(members_[&way_in_], to_vector_of<Value*>(make_pointer_range(loop_->args())));
    builder_.CreateBr(members_[&way_in_].start);
    copy_bodies();
    isolate_calls();
    AllocaInst* const origin =
        new AllocaInst(builder_.getInt32Ty(), 0, "origin", loop_->front().begin());
    const SmallVector<AllocaInst*> variables = find_variables(shared);
    const uint32_t levels = count_levels(variables);
    connect_returns(origin);
    for (auto [number, site] : enumerate(sites_))
      connect_call(site, number, origin, levels);
    for (AllocaInst* variable : variables)
      make_stack(*variable, levels);
    removeUnreachableBlocks(*loop_);
    promote_variables(*loop_);
    return *loop_;
  }

private:
  struct Member {
    BasicBlock* start = nullptr;
    BasicBlock* leave = nullptr;
    SmallVector<AllocaInst*> parameters; ///< Null for one that is handed down
    AllocaInst* result = nullptr;
    SwitchInst* way_back = nullptr;
  };

  BasicBlock* add_block(const char* name) {
    return BasicBlock::Create(loop_->getContext(), name, loop_);
  }

  Value* load(AllocaInst* variable) {
    return builder_.CreateLoad(variable->getAllocatedType(), variable);
  }

  void pass(const Member& member, ArrayRef<Value*> arguments) {
    for (auto [parameter, argument] : zip_equal(member.parameters, arguments))
      if (parameter)
        builder_.CreateStore(argument, parameter);
  }

  void copy_bodies() {
    Calls first_calls;
    for (auto& [function, member] : members_) {
      builder_.SetInsertPoint(member.start);
      SmallVector<Value*> arguments;
      for (auto [index, parameter] : enumerate(member.parameters))
        arguments.push_back(parameter ? load(parameter) : loop_->getArg(index));
      first_calls.push_back(builder_.CreateCall(function, arguments));
      if (member.result)
        builder_.CreateStore(first_calls.back(), member.result);
      builder_.CreateBr(member.leave);
      new UnreachableInst(loop_->getContext(), member.leave);
    }
    Calls others;
    for (CallInst* call : first_calls)
      inline_call(*call, others);
    // A variable now lives on in its level while deeper ones come and go.
    for (Instruction& instruction : make_early_inc_range(instructions(loop_)))
      if (instruction.isLifetimeStartOrEnd())
        instruction.eraseFromParent();
  }

  /// Leaves each call at the end of a block, after which comes one that only leads to the rest.
  void isolate_calls() {
    for (CallInst* call : calls_in(*loop_)) {
      const auto* const callee = members_.find(callee_of(*call));
      if (callee == members_.end())
        continue;
      BasicBlock* const rest = call->getParent()->splitBasicBlock(call->getNextNode(), "back");
      call->getParent()->splitBasicBlock(call->getNextNode(), "away");
      builder_.SetInsertPoint(rest->begin());
      if (AllocaInst* result = callee->second.result)
        call->replaceAllUsesWith(load(result));
      sites_.push_back(call);
    }
  }

  SmallVector<AllocaInst*> find_variables(ArrayRef<Value*> shared) {
    const auto pauses = map_to_vector(
        sites_, [](CallInst* call) { return call->getParent()->getSingleSuccessor(); });
    for (const auto& [value, where] : find_live_values(*loop_, pauses))
      if (!isa<AllocaInst>(value))
        DemoteRegToStack(*value);
    SmallVector<AllocaInst*> variables;
    for (Instruction& instruction : instructions(loop_))
      if (auto* variable = dyn_cast<AllocaInst>(&instruction);
          variable && !is_contained(shared, variable) && !variable->hasMetadata(shared_kind))
        variables.push_back(variable);
    return variables;
  }

  static uint64_t bytes_of(const AllocaInst& variable) {
    return alignTo(private_size(variable), variable.getAlign());
  }

  static uint32_t count_levels(ArrayRef<AllocaInst*> variables) {
    uint64_t bytes = 0;
    for (const AllocaInst* variable : variables)
      bytes += bytes_of(*variable);
    return std::clamp<uint64_t>(recursion_stack_bytes / std::max<uint64_t>(bytes, 1),
                                least_recursion_depth, most_recursion_depth);
  }

  void connect_returns(AllocaInst* origin) {
    BasicBlock* const done = add_block("done");
    builder_.SetInsertPoint(done);
    builder_.SetCurrentDebugLocation({});
    if (AllocaInst* result = members_[&way_in_].result)
      builder_.CreateRet(load(result));
    else
      builder_.CreateRetVoid();
    for (auto& [function, member] : members_) {
      member.leave->getTerminator()->eraseFromParent();
      builder_.SetInsertPoint(member.leave);
      BasicBlock* const up = add_block("up");
      Value* const depth = load(depth_);
      builder_.CreateCondBr(builder_.CreateIsNull(depth), done, up);
      builder_.SetInsertPoint(up);
      builder_.CreateStore(builder_.CreateSub(depth, builder_.getInt32(1)), depth_);
      member.way_back = builder_.CreateSwitch(load(origin), done);
    }
  }

  void connect_call(CallInst* call, uint32_t number, AllocaInst* origin, uint32_t levels) {
    const Member& callee = members_[callee_of(*call)];
    BasicBlock* const block = call->getParent();
    BasicBlock* const away = block->getSingleSuccessor();
    callee.way_back->addCase(builder_.getInt32(number), away);
    block->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(block);
    builder_.SetCurrentDebugLocation(call->getDebugLoc());
    builder_.CreateStore(builder_.getInt32(number), origin);
    pass(callee, to_vector_of<Value*>(call->args()));
    Value* const depth = builder_.CreateAdd(load(depth_), builder_.getInt32(1));
    claim(builder_, {Claim::depth_of_recursion, levels},
          builder_.CreateICmpULT(depth, builder_.getInt32(levels)));
    builder_.CreateStore(depth, depth_);
    builder_.CreateBr(callee.start);
    call->eraseFromParent();
  }

  void make_stack(AllocaInst& variable, uint32_t levels) {
    Type* const level = variable.isArrayAllocation() ||
                                variable.getAlign() > variable.getDataLayout().getABITypeAlign(
                                                          variable.getAllocatedType())
                            ? ArrayType::get(builder_.getInt8Ty(), bytes_of(variable))
                            : variable.getAllocatedType();
    auto* const stack =
        new AllocaInst(ArrayType::get(level, levels), 0, nullptr, variable.getAlign(),
                       variable.getName(), loop_->front().begin());
    for (DbgVariableRecord* record : findDVRDeclares(&variable))
      record->eraseFromParent();
    DenseMap<std::pair<User*, BasicBlock*>, Value*> made;
    for (Use& use : make_early_inc_range(variable.uses())) {
      Instruction* const place = place_of(use);
      // A phi can name one block twice, and must then have one value for it.
      Value*& address = made[{use.getUser(), place->getParent()}];
      builder_.SetInsertPoint(place);
      if (!address)
        address = builder_.CreateInBoundsGEP(level, stack, load(depth_));
      use.set(address);
    }
    variable.eraseFromParent();
  }

  Function& way_in_;
  IRBuilder<> builder_;
  Function* loop_;
  AllocaInst* depth_ = nullptr;
  MapVector<Function*, Member> members_;
  Calls sites_;
};

bool is_way_in(Function& function, ArrayRef<Function*> members) {
  return any_of(function.users(), [&](User* user) {
    auto* const call = dyn_cast<CallInst>(user);
    return !call || !is_contained(members, call->getFunction());
  });
}

} // namespace

void share_between_depths(AllocaInst& variable) {
  variable.setMetadata(shared_kind, MDNode::get(variable.getContext(), {}));
}

void unfold_recursion(ArrayRef<Function*> functions) {
  for (Function* function : functions) {
    for (const CallInst* call : calls_in(*function))
      if (is_contained(functions, callee_of(*call)) &&
          (!call->getCalledFunction() || call->getFunctionType()->isVarArg()))
        throw CompileError(error_prefix(*call) + "a recursive call does not match its definition");
    make_plain(*function);
  }
  for (Function* function : functions)
    run_function_passes(*function, "simplifycfg<no-speculate-blocks>,tailcallelim");
  if (!call_groups(*functions.front()).back().recurses)
    return;

  SmallVector<std::pair<Function*, Function*>> loops;
  for (Function* function : functions)
    if (is_way_in(*function, functions))
      loops.emplace_back(function, nullptr);
  for (auto& [function, loop] : loops)
    loop = &Unfolder(*function, functions).run();
  for (auto& [function, loop] : loops)
    function->replaceAllUsesWith(loop);
}

} // namespace weft::compiler
