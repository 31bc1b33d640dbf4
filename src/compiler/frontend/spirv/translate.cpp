#include "compiler/frontend/spirv/translate.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/common/program_variables.hpp"
#include "compiler/common/signature.hpp"
#include "compiler/frontend/spirv/annotations.hpp"
#include "compiler/frontend/spirv/built_in_variables.hpp"
#include "compiler/frontend/spirv/clang_faults.hpp"
#include "compiler/frontend/spirv/constants.hpp"
#include "compiler/frontend/spirv/host_access.hpp"
#include "compiler/frontend/spirv/reader.hpp"
#include "compiler/frontend/spirv/simplify.hpp"
#include "compiler/frontend/sub_group_demands.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <spirv-tools/libspirv.hpp>

#include <cstring>
#include <llvm/IR/MDBuilder.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Only a module that could not be read is validated, since compilers write modules with harmless
/// faults, and other platforms run them.
[[noreturn]] void explain_failure(const Bytes& module, const std::string& symptom) {
  spirv::Words words(module.size() / sizeof(uint32_t));
  std::memcpy(words.data(), module.data(), words.size() * sizeof(uint32_t));
  std::string fault;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t /*level*/, const char* /*source*/,
                               const spv_position_t& /*position*/,
                               const char* message) { fault = StringRef(message).trim(); });
  if (tools.Validate(words))
    throw CompileError("error: the SPIR-V module cannot be read: " + symptom);
  throw CompileError("error: the SPIR-V module is not valid: " + fault +
                     "\nnote: the reader failed: " + symptom);
}

void require_physical_addresses(const spirv::Module& module) {
  if (none_of(module.declarations, [](const spirv::Instruction& instruction) {
        return instruction.op == spv::Op::OpMemoryModel &&
               instruction.operands.at(0) ==
                   static_cast<uint32_t>(spv::AddressingModel::Physical64);
      }))
    throw CompileError("error: the SPIR-V module must use the Physical64 addressing model");
}

/// The reader passes some values through variables that it makes on the spot, even in a loop.
void hoist_variables(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (variable && isa<ConstantInt>(variable->getArraySize()) && !variable->isStaticAlloca())
      variable->moveBefore(function.getEntryBlock().begin());
  }
}

/// The reader builds a packed struct with stores that claim the alignment of each member's type.
void align_packed_members(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    const auto* member = store ? dyn_cast<GEPOperator>(store->getPointerOperand()) : nullptr;
    const auto* variable = member ? dyn_cast<AllocaInst>(member->getPointerOperand()) : nullptr;
    const auto* type = variable ? dyn_cast<StructType>(variable->getAllocatedType()) : nullptr;
    if (type && type->isPacked() && member->getSourceElementType() == type)
      store->setAlignment(Align(1));
  }
}

/// SPIR-V's casts between types of pointer. LLVM's InferAddressSpaces crashes on one of null.
void drop_idle_casts(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (isa<BitCastInst>(instruction) &&
        instruction.getType() == instruction.getOperand(0)->getType()) {
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
  }
}

/// A scope from an inlined function holds for one call of it, and SPIR-V does not say where that
/// begins. In an unrolled loop, or among lanes, it would be false.
void drop_alias_scopes(Function& function) {
  for (Instruction& instruction : instructions(function))
    for (const unsigned kind : {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias})
      instruction.setMetadata(kind, nullptr);
}

/// A float division may be as inexact as one in OpenCL C, and must give the same result.
void allow_inexact_division(Function& function) {
  constexpr float ulps = 2.5;
  for (Instruction& division : instructions(function))
    if (division.getOpcode() == Instruction::FDiv &&
        division.getType()->getScalarType()->isFloatTy() &&
        !division.hasMetadata(LLVMContext::MD_fpmath))
      division.setMetadata(LLVMContext::MD_fpmath,
                           MDBuilder(function.getContext()).createFPMath(ulps));
}

/// The reader names get_fence after the type that its argument points to.
void rename_fence_queries(Module& module) {
  constexpr StringRef symbol = "_Z9get_fencePU3AS4Kv";
  for (Function& function : make_early_inc_range(module)) {
    if (!function.isDeclaration() || base_name(function.getName()) != "get_fence" ||
        function.getName() == symbol)
      continue;
    function.replaceAllUsesWith(
        module.getOrInsertFunction(symbol, function.getFunctionType()).getCallee());
    module.getFunction(symbol)->setCallingConv(function.getCallingConv());
    function.eraseFromParent();
  }
}

/// Whether `location` is the argument, or the variable that unoptimised code stores it in.
bool holds(const Value* location, const Argument& argument) {
  return location == &argument || any_of(argument.users(), [&](const User* user) {
           const auto* store = dyn_cast<StoreInst>(user);
           return store && store->getValueOperand() == &argument &&
                  store->getPointerOperand()->stripPointerCasts() == location->stripPointerCasts();
         });
}

/// A SYCL kernel has names only in its debugging information, each after "_arg_".
void name_arguments_from_debug_info(Function& kernel) {
  if (!kernel.getSubprogram() || any_of(kernel.args(), std::mem_fn(&Argument::hasName)))
    return;
  LLVMContext& context = kernel.getContext();
  SmallVector<Metadata*> names(kernel.arg_size(), MDString::get(context, ""));
  for (Instruction& instruction : instructions(kernel))
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      StringRef name = record.getVariable()->getName();
      if (!name.consume_front("_arg_") || record.isKillLocation())
        continue;
      for (const Argument& argument : kernel.args())
        if (holds(record.getVariableLocationOp(0), argument))
          names[argument.getArgNo()] = MDString::get(context, name);
    }
  kernel.setMetadata("kernel_arg_name", MDNode::get(context, names));
}

/// From the module's list to the kernels, so that linking and erasing them needs no care.
void move_sub_group_counts(Module& module) {
  NamedMDNode* modes = module.getNamedMetadata("spirv.ExecutionMode");
  if (!modes)
    return;
  for (const MDNode* entry : modes->operands()) {
    const auto mode = static_cast<spv::ExecutionMode>(
        mdconst::extract<ConstantInt>(entry->getOperand(1))->getZExtValue());
    if (mode == spv::ExecutionMode::SubgroupsPerWorkgroup ||
        mode == spv::ExecutionMode::SubgroupsPerWorkgroupId)
      mdconst::extract<Function>(entry->getOperand(0))
          ->setMetadata(sub_group_count_metadata,
                        MDNode::get(module.getContext(), entry->getOperand(2).get()));
  }
  module.eraseNamedMetadata(modes);
}

} // namespace

std::unique_ptr<Module> translate_spirv(LLVMContext& context, const BuildRequest& request,
                                        const BuildOptions& options) {
  Bytes bitcode;
  std::map<std::string, std::string> further_names;
  std::map<std::string, NamedVariable> host_variables;
  try {
    spirv::Module source(request.source);
    require_physical_addresses(source);
    spirv::specialise(source, request.specialisation_constants);
    host_variables = spirv::take_host_access(source);
    spirv::drop_harmful_remarks(source);
    further_names = spirv::take_further_kernel_names(source);
    spirv::mend_clang_faults(source);
    spirv::merge_built_in_variables(source);
    spirv::copy_built_in_variables(source);
    spirv::simplify_constant_expressions(source);
    spirv::simplify_instructions(source);
    bitcode = spirv::read_with_khronos_library(source.bytes());
  } catch (const std::out_of_range&) {
    explain_failure(request.source, "an instruction lacks an operand or its definition");
  } catch (const spirv::ReaderFailure& failure) {
    explain_failure(request.source, failure.what());
  }
  Expected<std::unique_ptr<Module>> parsed =
      parseBitcodeFile(MemoryBufferRef(bitcode, request.source_name), context);
  if (!parsed)
    explain_failure(request.source, toString(parsed.takeError()));

  Module& module = **parsed;
  move_sub_group_counts(module);
  rename_fence_queries(module);
  for (const auto& [symbol, access] : host_variables)
    if (GlobalVariable* variable = module.getNamedGlobal(symbol))
      declare_host_access(*variable, access);
  for (Function& function : module) {
    allow_inexact_division(function);
    hoist_variables(function);
    align_packed_members(function);
    drop_idle_casts(function);
    drop_alias_scopes(function);
    if (function.getCallingConv() != CallingConv::SPIR_KERNEL)
      continue;
    name_arguments_from_debug_info(function);
    if (options.uniform_groups)
      function.addFnAttr("uniform-work-group-size", "true");
  }
  for (const auto& [name, first_name] : further_names) {
    ValueToValueMapTy values;
    if (Function* kernel = module.getFunction(first_name))
      CloneFunction(kernel, values)->setName(name);
  }
  return std::move(*parsed);
}

} // namespace weft::compiler
