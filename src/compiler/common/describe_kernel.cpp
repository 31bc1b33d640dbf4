#include "compiler/common/describe_kernel.hpp"

#include "artifact/launch.hpp"
#include "compiler/common/builtins.hpp"
#include "compiler/common/call_graph.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/common/code_options.hpp"
#include "compiler/common/host_library.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/pointer_writes.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/common/signature.hpp"

#include "artifact/claim.hpp"
#include <CL/cl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler {

using namespace llvm;

namespace {

using Kind = ArgumentInfo::Kind;

StringRef argument_text(const Function& kernel, StringRef list, unsigned index) {
  const MDNode* node = kernel.getMetadata(list);
  if (!node || index >= node->getNumOperands())
    return "";
  const auto* text = dyn_cast<MDString>(node->getOperand(index));
  return text ? text->getString() : "";
}

uint32_t image_type(StringRef name) {
  return StringSwitch<uint32_t>(name)
      .Case("image1d_t", CL_MEM_OBJECT_IMAGE1D)
      .Case("image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER)
      .Case("image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY)
      .Cases({"image2d_t", "image2d_depth_t"}, CL_MEM_OBJECT_IMAGE2D)
      .Cases({"image2d_array_t", "image2d_array_depth_t"}, CL_MEM_OBJECT_IMAGE2D_ARRAY)
      .Case("image3d_t", CL_MEM_OBJECT_IMAGE3D)
      .Default(0);
}

Kind kind_of(const Argument& argument, StringRef base_type) {
  if (!argument.getType()->isPointerTy() || argument.hasByValAttr())
    return Kind::value;
  if (image_type(base_type) != 0)
    return Kind::image;
  if (base_type == "sampler_t")
    return Kind::sampler;
  const unsigned space = argument.getType()->getPointerAddressSpace();
  return space == local_space      ? Kind::local
         : space == constant_space ? Kind::constant
                                   : Kind::global;
}

/// All but the slot and `may_write`.
ArgumentInfo describe_argument(const Argument& argument) {
  const auto text = [&](StringRef list) {
    return argument_text(*argument.getParent(), list, argument.getArgNo());
  };
  ArgumentInfo info;
  info.kind = kind_of(argument, text("kernel_arg_base_type"));
  info.is_integer = argument.getType()->isIntegerTy();
  info.image_type = image_type(text("kernel_arg_base_type"));
  info.access = StringSwitch<uint32_t>(text("kernel_arg_access_qual"))
                    .Case("read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY)
                    .Case("write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
                    .Case("read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE)
                    .Default(CL_KERNEL_ARG_ACCESS_NONE);
  const StringRef qualifiers = text("kernel_arg_type_qual");
  if (qualifiers.contains("const") || info.kind == Kind::constant)
    info.type_qualifiers |= CL_KERNEL_ARG_TYPE_CONST;
  if (qualifiers.contains("restrict"))
    info.type_qualifiers |= CL_KERNEL_ARG_TYPE_RESTRICT;
  if (qualifiers.contains("volatile"))
    info.type_qualifiers |= CL_KERNEL_ARG_TYPE_VOLATILE;
  info.name = text("kernel_arg_name");
  info.type_name = text("kernel_arg_type");
  return info;
}

/// Size and alignment.
std::pair<uint64_t, uint64_t> slot_of(const Argument& argument, Kind kind) {
  if (kind == Kind::image)
    return {sizeof(ImageDescriptor), alignof(ImageDescriptor)};
  if (kind == Kind::sampler)
    return {4, 4};
  const DataLayout& layout = argument.getParent()->getDataLayout();
  Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
  Align alignment = layout.getABITypeAlign(type);
  if (argument.hasByValAttr())
    alignment = std::max(alignment, argument.getParamAlign().valueOrOne());
  return {layout.getTypeAllocSize(type), std::min(alignment.value(), max_alignment)};
}

void describe_arguments(Function& kernel, KernelInfo& info) {
  PointerWrites writes;
  for (auto [argument, in_body] : zip(kernel.args(), kernel_body(kernel).args())) {
    ArgumentInfo& entry = info.arguments.emplace_back(describe_argument(argument));
    const auto [size, alignment] = slot_of(argument, entry.kind);
    entry.offset = round_up(info.argument_block_size, alignment);
    entry.size = size;
    info.argument_block_size = entry.offset + entry.size;
    if (entry.kind == Kind::image)
      entry.may_write = entry.access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    else if (entry.kind == Kind::global || entry.kind == Kind::local)
      entry.may_write = writes.may_write(in_body);
    info.observes_groups |= entry.kind == Kind::local;
  }
}

std::array<uint32_t, 3> sizes_in(const MDNode& node) {
  std::array<uint32_t, 3> sizes{1, 1, 1};
  for (auto [size, operand] : zip(sizes, node.operands()))
    size = mdconst::extract<ConstantInt>(operand)->getZExtValue();
  return sizes;
}

std::string hinted_type(const MDNode& hint) {
  const Type* type = cast<ValueAsMetadata>(hint.getOperand(0))->getType();
  const bool is_signed = !mdconst::extract<ConstantInt>(hint.getOperand(1))->isZero();
  const unsigned bits = type->getScalarSizeInBits();
  std::string name = bits == 16 ? "half" : bits == 32 ? "float" : "double";
  if (type->isIntOrIntVectorTy()) {
    name = is_signed ? "" : "u";
    name += bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  }
  if (const auto* vector = dyn_cast<FixedVectorType>(type))
    name += std::to_string(vector->getNumElements());
  return name;
}

void describe_attributes(const Function& kernel, KernelInfo& info) {
  std::vector<std::string> attributes;
  for (const char* name : {"reqd_work_group_size", "work_group_size_hint"})
    if (const MDNode* node = kernel.getMetadata(name))
      attributes.push_back(fmt::format("{}({})", name, fmt::join(sizes_in(*node), ",")));
  if (info.requires_sub_group_size)
    attributes.push_back(fmt::format("intel_reqd_sub_group_size({})", info.sub_group_size));
  if (const MDNode* hint = kernel.getMetadata("vec_type_hint"))
    attributes.push_back(fmt::format("vec_type_hint({})", hinted_type(*hint)));
  info.attributes = fmt::format("{}", fmt::join(attributes, " "));
  if (const MDNode* node = kernel.getMetadata("reqd_work_group_size"))
    info.required_local_size = sizes_in(*node);
  info.needs_uniform_groups = kernel.getFnAttribute("uniform-work-group-size").getValueAsBool();
}

void collect_locals(const Value* value, SetVector<const GlobalVariable*>& locals) {
  if (const auto* variable = dyn_cast<GlobalVariable>(value)) {
    if (variable->getAddressSpace() == local_space)
      locals.insert(variable);
  } else if (isa<ConstantExpr, ConstantAggregate>(value)) {
    for (const Value* operand : cast<Constant>(value)->operands())
      collect_locals(operand, locals);
  }
}

void describe_code(Function& body, KernelInfo& info) {
  const DataLayout& layout = body.getDataLayout();
  SetVector<const GlobalVariable*> locals;
  unsigned group_use = 0;
  SmallVector<const Function*> functions;
  for (const CallGroup& group : call_groups(body)) {
    append_range(functions, group.members);
    info.recurses |= group.recurses;
    info.private_memory += group.recurses ? recursion_stack_bytes : 0;
  }
  for (const Function* function : functions) {
    if (function->isDeclaration()) {
      info.uses_printf |= base_name(function->getName()) == "printf";
      info.traps |= is_trap(*function);
      group_use |= group_use_of_builtin(function->getName());
    }
    for (const Instruction& instruction : instructions(function)) {
      if (const auto* slot = dyn_cast<AllocaInst>(&instruction))
        info.private_memory += slot->getAllocationSize(layout).value_or(TypeSize::getZero());
      if (const auto* call = dyn_cast<CallBase>(&instruction)) {
        info.observes_groups |= call->isInlineAsm();
        info.calls_host |= is_host_call(*call);
      }
      for (const Value* operand : instruction.operands())
        collect_locals(operand, locals);
    }
  }
  for (const GlobalVariable* local : locals)
    info.local_memory = alignTo(info.local_memory, local->getAlign().valueOrOne()) +
                        layout.getTypeAllocSize(local->getValueType());
  if (group_use & uses_scratch)
    info.local_memory = round_up(info.local_memory, 8) +
                        collective_scratch_size({.sub_group_size = info.sub_group_size});
  info.observes_groups |= !locals.empty() || (group_use & observes_groups) != 0;
  info.uses_sub_groups = (group_use & uses_sub_groups) != 0;
}

} // namespace

Function& kernel_body(Function& kernel) {
  Function* body =
      kernel.getParent()->getFunction("__clang_ocl_kern_imp_" + kernel.getName().str());
  return body && body->getFunctionType() == kernel.getFunctionType() ? *body : kernel;
}

uint64_t collective_scratch_size(const Target& target) {
  return max_work_group_size / std::max(target.sub_group_size, 1U) * sizeof(uint64_t);
}

KernelInfo describe_kernel(Function& kernel, const Target& target) {
  KernelInfo info;
  info.name = kernel.getName();
  info.observes_groups = false;
  const MDNode* const required = kernel.getMetadata("intel_reqd_sub_group_size");
  info.requires_sub_group_size = required != nullptr;
  info.sub_group_size = required ? sizes_in(*required)[0] : target.sub_group_size;
  const CodeOptions options = recorded_options(*kernel.getParent());
  info.flushes_denormals = options.flush_denormals != 0;
  // The code for the checker and the debugger relies on no analysis.
  info.verifies_facts = options.verify_facts != 0 && !target.is_inspected();
  describe_code(kernel_body(kernel), info);
  describe_arguments(kernel, info);
  describe_attributes(kernel, info);
  return info;
}

} // namespace weft::compiler
