#include "compiler/cpu/scalar/private_webs.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/cpu/ir/item.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

bool derives_pointer(const Value* value) {
  return isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(value) &&
         value->getType()->isPointerTy();
}

bool is_own_parameter(const Value* value) {
  const auto* parameter = dyn_cast<Argument>(value);
  return parameter && parameter->getArgNo() >= item_parameters;
}

class Tracer {
public:
  PrivateWeb trace(AllocaInst& first) {
    add(&first);
    for (size_t traced = 0; traced != web_.pointers.size();) {
      Value* const pointer = web_.pointers[traced++];
      add_sources(*pointer);
      for (Use& use : pointer->uses())
        add_use(use);
    }
    return std::move(web_);
  }

private:
  void add(Value* pointer) {
    if (isa<Constant>(pointer) &&
        isa<ConstantPointerNull, UndefValue>(pointer->stripPointerCasts()))
      web_.has_null = true;
    else if (isa<AllocaInst>(pointer) || derives_pointer(pointer) || is_own_parameter(pointer))
      web_.pointers.insert(pointer);
    else
      web_.is_closed = false;
  }

  void add_operands(User& user) {
    for (Value* operand : user.operand_values())
      if (operand->getType()->isPointerTy())
        add(operand);
  }

  void add_sources(Value& pointer) {
    if (auto* variable = dyn_cast<AllocaInst>(&pointer)) {
      web_.variables.push_back(variable);
    } else if (auto* parameter = dyn_cast<Argument>(&pointer)) {
      for (User* call : parameter->getParent()->users()) {
        web_.arguments.push_back(&call->getOperandUse(parameter->getArgNo()));
        add(*web_.arguments.back());
      }
    } else {
      add_operands(cast<User>(pointer));
    }
  }

  void add_use(Use& use) {
    auto* const user = cast<Instruction>(use.getUser());
    if (derives_pointer(user)) {
      add(user);
    } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
      web_.accesses.insert(user);
    } else if (auto* comparison = dyn_cast<ICmpInst>(user)) {
      web_.comparisons.insert(comparison);
      add_operands(*comparison);
    } else if (Function* helper = helper_of(*user)) {
      add(helper->getArg(use.getOperandNo()));
    } else {
      web_.is_closed = false;
    }
  }

  PrivateWeb web_;
};

} // namespace

std::vector<PrivateWeb> find_private_webs(ArrayRef<Function*> functions) {
  std::vector<PrivateWeb> webs;
  DenseSet<const AllocaInst*> seen;
  for (Function* function : functions)
    for (Instruction& instruction : instructions(function))
      if (auto* variable = dyn_cast<AllocaInst>(&instruction); variable && !seen.contains(variable))
        seen.insert_range(webs.emplace_back(Tracer().trace(*variable)).variables);
  return webs;
}

} // namespace weft::compiler::cpu
