#include "compiler/common/entry.hpp"

#include "artifact/launch.hpp"
#include "compiler/common/pointer_writes.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

using namespace llvm;

namespace {

using Kind = ArgumentInfo::Kind;

Function& declare_entry(Function& body, const KernelInfo& info) {
  IRBuilder<> builder(body.getContext());
  SmallVector<Type*> types;
  for (auto [old, argument] : zip(body.args(), info.arguments))
    types.push_back(argument.kind == Kind::image     ? builder.getPtrTy()
                    : argument.kind == Kind::sampler ? builder.getInt32Ty()
                                                     : old.getType());
  if (GlobalValue* namesake = body.getParent()->getNamedValue(info.name))
    namesake->setName("");
  Function* entry = Function::Create(FunctionType::get(builder.getVoidTy(), types, false),
                                     GlobalValue::ExternalLinkage, info.name, body.getParent());
  entry->setCallingConv(CallingConv::SPIR_KERNEL);
  entry->setConvergent();
  entry->setDoesNotThrow();
  entry->setDoesNotRecurse();

  for (auto [old, parameter, argument] : zip(body.args(), entry->args(), info.arguments)) {
    parameter.setName(argument.name);
    AttrBuilder attributes(body.getContext());
    if (argument.kind == Kind::image) {
      attributes.addByValAttr(ArrayType::get(builder.getInt64Ty(), sizeof(ImageDescriptor) / 8));
      attributes.addAlignmentAttr(alignof(ImageDescriptor));
    } else if (old.hasByValAttr()) {
      attributes.addByValAttr(old.getParamByValType());
      attributes.addAlignmentAttr(std::min(old.getParamAlign().valueOrOne(), Align(max_alignment)));
    }
    if (attributes.hasAttributes())
      parameter.addAttrs(attributes.addAttribute(Attribute::ReadOnly));
  }
  return *entry;
}

Value* private_copy(IRBuilder<>& builder, Argument& parameter, Align alignment) {
  Type* type = parameter.getParamByValType();
  AllocaInst* copy = builder.CreateAlloca(type);
  copy->setAlignment(std::max(copy->getAlign(), alignment));
  builder.CreateMemCpy(copy, copy->getAlign(), &parameter, parameter.getParamAlign(),
                       parameter.getParent()->getDataLayout().getTypeAllocSize(type));
  return copy;
}

} // namespace

Function& make_entry(Function& body, const KernelInfo& info, const Variant& variant) {
  Function& entry = declare_entry(body, info);
  entry.splice(entry.begin(), &body);
  if (DISubprogram* subprogram = body.getSubprogram()) {
    body.setSubprogram(nullptr);
    subprogram->replaceLinkageName(nullptr);
    entry.setSubprogram(subprogram);
  }

  PointerWrites writes;
  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
  for (auto [old, parameter, argument] : zip(body.args(), entry.args(), info.arguments)) {
    const auto known =
        std::ranges::find(variant.known_arguments, old.getArgNo(), &KnownArgument::index);
    Value* value = &parameter;
    if (known != variant.known_arguments.end()) {
      if (argument.kind == Kind::image)
        parameter.addAttr(Attribute::get(entry.getContext(), known_format_attribute,
                                         std::to_string(known->value)));
      else if (auto* type = dyn_cast<IntegerType>(parameter.getType()))
        value = builder.getInt(APInt(64, known->value).trunc(type->getBitWidth()));
    }
    if (argument.kind == Kind::image)
      value = builder.CreateAddrSpaceCast(value, old.getType());
    else if (argument.kind == Kind::sampler)
      value =
          builder.CreateIntToPtr(builder.CreateZExt(value, builder.getInt64Ty()), old.getType());
    else if (old.hasByValAttr() && writes.may_write(old))
      value = private_copy(builder, parameter, old.getParamAlign().valueOrOne());
    old.replaceAllUsesWith(value);
  }
  body.deleteBody();
  return entry;
}

} // namespace weft::compiler
