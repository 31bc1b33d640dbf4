#include "compiler/common/pointer_writes.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/signature.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool builtin_only_reads(const CallBase& call, StringRef name, unsigned operand) {
  if (isa<MemTransferInst>(call) || name.starts_with("async_work_group_"))
    return operand == 1;
  return call.getIntrinsicID() == Intrinsic::fake_use || name.starts_with("vload") ||
         name.starts_with("atomic_load") || name == "prefetch" || name == "printf" ||
         name == "get_fence";
}

} // namespace

bool PointerWrites::may_write(const Argument& pointer) {
  if (const auto [entry, fresh] = known_.try_emplace(&pointer, true); !fresh)
    return entry->second;
  const bool result = follow(pointer);
  return known_[&pointer] = result;
}

bool PointerWrites::follow(const Argument& pointer) {
  SmallPtrSet<const Value*, 16> seen;
  SmallVector<const Value*> pending{&pointer};
  while (!pending.empty()) {
    for (const Use& use : pending.pop_back_val()->uses()) {
      const User* user = use.getUser();
      if (isa<GetElementPtrInst, BitCastInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
        if (seen.insert(user).second)
          pending.push_back(user);
      } else if (const auto* call = dyn_cast<CallBase>(user)) {
        const Function* callee = callee_of(*call);
        const unsigned operand = use.getOperandNo();
        if (!callee || !call->isArgOperand(&use))
          return true;
        if (call->isByValArgument(operand))
          continue;
        if (callee->isDeclaration()
                ? !builtin_only_reads(*call, base_name(callee->getName()), operand)
                : operand >= callee->arg_size() || may_write(*callee->getArg(operand)))
          return true;
      } else if (!isa<LoadInst, ICmpInst>(user)) {
        return true;
      }
    }
  }
  return false;
}

} // namespace weft::compiler
