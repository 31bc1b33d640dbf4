#include "compiler/common/normalise.hpp"

#include "compiler/common/host_library.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/retype.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool is_handle(const Type* type) {
  return type->isTargetExtTy() || (type->isAggregateType() && any_of(type->subtypes(), is_handle));
}

bool has_handles(const Module& module) {
  return any_of(module, [](const Function& function) {
    return any_of(function.getFunctionType()->subtypes(), is_handle) ||
           any_of(instructions(function), [](const Instruction& instruction) {
             const auto* slot = dyn_cast<AllocaInst>(&instruction);
             return slot && is_handle(slot->getAllocatedType());
           });
  });
}

Type* handle_as_pointer(Type* type) {
  const auto* handle = dyn_cast<TargetExtType>(type);
  if (!handle)
    return type;
  const unsigned space = handle->getName() == "spirv.Event"     ? private_space
                         : handle->getName() == "spirv.Sampler" ? constant_space
                                                                : global_space;
  return PointerType::get(type->getContext(), space);
}

} // namespace

void normalise(Module& module) {
  module.setTargetTriple(Triple("spir64-unknown-unknown"));
  module.setDataLayout(module.getTargetTriple().computeDataLayout());
  for (Function& function : module)
    if (function.isDeclaration() && any_of(function.getFunctionType()->subtypes(), is_handle))
      function.addFnAttr(handle_attribute);
  if (has_handles(module))
    retype(module, handle_as_pointer);

  for (GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == constant_space)
      variable.setConstant(true);
  for (GlobalObject& object : module.global_objects())
    object.setComdat(nullptr);
  for (Function& function : module) {
    if (function.hasAvailableExternallyLinkage())
      function.setLinkage(GlobalValue::LinkOnceODRLinkage);
    // Nothing replaces a function once it is linked, so its body can be relied on.
    if (function.hasWeakAnyLinkage())
      function.setLinkage(GlobalValue::WeakODRLinkage);
    for (const char* name : {"target-cpu", "target-features", "frame-pointer"})
      function.removeFnAttr(name);
  }
  for (const char* name : {"llvm.ident", "llvm.errno.tbaa", "opencl.ocl.version",
                           "opencl.spir.version", "nvvm.annotations"})
    if (NamedMDNode* node = module.getNamedMetadata(name))
      module.eraseNamedMetadata(node);
}

} // namespace weft::compiler
