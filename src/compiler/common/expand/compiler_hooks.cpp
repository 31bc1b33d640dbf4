#include "compiler/common/expand/compiler_hooks.hpp"

#include "artifact/launch.hpp"
#include "compiler/common/describe_kernel.hpp"
#include "compiler/common/entry.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/signature.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

using namespace llvm;

namespace {

Value* descriptor_of(IRBuilder<>& builder, Value* image) {
  return builder.CreateAddrSpaceCast(image->stripPointerCasts(), builder.getPtrTy());
}

Value* format_of(IRBuilder<>& builder, Value* image) {
  Value* descriptor = descriptor_of(builder, image);
  if (const auto* parameter = dyn_cast<Argument>(descriptor)) {
    const Attribute known = parameter->getParent()->getAttributes().getParamAttr(
        parameter->getArgNo(), known_format_attribute);
    uint32_t format = 0;
    if (known.isValid() && !known.getValueAsString().getAsInteger(10, format))
      return builder.getInt32(format);
  }
  return builder.CreateLoad(builder.getInt32Ty(),
                            builder.CreateInBoundsPtrAdd(
                                descriptor, builder.getInt64(offsetof(ImageDescriptor, format))));
}

Value* collective_scratch(Module& module, const Target& target) {
  constexpr const char* name = "weft.collective_scratch";
  Type* type =
      ArrayType::get(Type::getInt8Ty(module.getContext()), collective_scratch_size(target));
  return module.getOrInsertGlobal(name, type, [&] {
    auto* scratch =
        new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                           name, nullptr, GlobalValue::NotThreadLocal, local_space);
    scratch->setAlignment(Align(8));
    return scratch;
  });
}

Value* value_of(CallInst& call, StringRef name, const Target& target) {
  IRBuilder<> builder(&call);
  if (name == "__translate_sampler_initializer")
    return builder.CreateIntToPtr(builder.CreateZExt(call.getArgOperand(0), builder.getInt64Ty()),
                                  call.getType());
  if (!name.consume_front("__weft_"))
    return nullptr;
  if (name == "sampler_flags")
    return builder.CreateTrunc(builder.CreatePtrToInt(call.getArgOperand(0), builder.getInt64Ty()),
                               call.getType());
  if (name == "image_descriptor")
    return descriptor_of(builder, call.getArgOperand(0));
  if (name == "image_format")
    return format_of(builder, call.getArgOperand(0));
  if (name == "collective_scratch")
    return collective_scratch(*call.getModule(), target);
  if (name == "max_sub_group_size")
    return builder.getInt32(target.sub_group_size);
  return nullptr;
}

} // namespace

bool expand_compiler_hook(CallInst& call, const Target& target) {
  const Function* callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration())
    return false;
  Value* value = value_of(call, base_name(callee->getName()), target);
  if (!value)
    return false;
  call.replaceAllUsesWith(value);
  call.eraseFromParent();
  return true;
}

} // namespace weft::compiler
