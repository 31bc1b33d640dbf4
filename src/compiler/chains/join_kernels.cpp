#include "compiler/chains/join_kernels.hpp"

#include "compiler/chains/stride_loop.hpp"
#include "compiler/common/alias_scopes.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/pipeline.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

namespace weft::compiler::chains {

using namespace llvm;

namespace {

/// Jump threading makes one guard of the parts' equal ones. Speculating a division would change its
/// rounding.
constexpr StringLiteral forward_values =
    "globaldce,function(sroa,simplifycfg<no-speculate-blocks>,early-cse,adce,jump-threading,"
    "simplifycfg<no-speculate-blocks>,early-cse<memssa>,gvn<no-pre;no-load-pre>,dse,adce)";

using Objects = SmallPtrSet<const Value*, 8>;

auto options_of(const LoweredKernel& kernel) {
  return std::tie(kernel.optimise, kernel.vectorise, kernel.always_vectorise, kernel.reproducible,
                  kernel.max_registers, kernel.info.flushes_denormals);
}

bool may_point_into(const Value* pointer, const Objects& objects) {
  SmallVector<const Value*> origins;
  getUnderlyingObjects(pointer, origins, nullptr, 0);
  return any_of(origins, [&](const Value* origin) { return objects.contains(origin); });
}

/// Lowers each kernel once, and links it into `joined`. Returns the function of each part.
std::vector<Function*> link_parts(LoweredKernel& joined, LLVMContext& context,
                                  const JoinRequest& request, KeptPrograms& programs) {
  std::map<std::tuple<uint32_t, std::string, bool>, Function*> linked;
  std::vector<Function*> functions;
  for (const JoinRequest::Part& part : request.parts) {
    Function*& function = linked[{part.module, part.kernel, part.by_element}];
    if (!function) {
      LoweredKernel kernel = lower_kernel(
          context,
          {.target = request.code.target,
           .module = programs.add(request.modules.at(part.module)).extract(part.kernel),
           .kernel = part.kernel,
           .variant = {.facts = request.code.variant.facts.common({Fact::small_buffers})}});
      if (part.by_element)
        take_one_trip(*kernel.function);
      const std::string name = "weft.part." + std::to_string(linked.size());
      kernel.function->setName(name);
      if (!joined.module)
        joined = std::move(kernel);
      else if (options_of(kernel) != options_of(joined))
        throw CompileError("the kernels are built with different options");
      else if (Linker::linkModules(*joined.module, std::move(kernel.module)))
        throw CompileError("the kernels could not be linked");
      function = joined.module->getFunction(name);
    }
    functions.push_back(function);
  }
  return functions;
}

Function& declare_joined(Module& module, const JoinRequest& request, ArrayRef<Function*> parts) {
  LLVMContext& context = module.getContext();
  const size_t count = request.kernel.arguments.size();
  SmallVector<Type*> types(count, Type::getInt32Ty(context));
  SmallVector<AttributeSet> attributes(count);
  for (const auto [part, function] : zip(request.parts, parts))
    for (const auto [number, parameter] : zip_equal(part.arguments, function->args())) {
      types[number] = parameter.getType();
      attributes[number] = parameter.getAttributes();
    }
  if (GlobalValue* namesake = module.getNamedValue(request.kernel.name))
    namesake->setName("");
  Function* const joined =
      Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                       GlobalValue::ExternalLinkage, request.kernel.name, module);
  joined->setCallingConv(CallingConv::SPIR_KERNEL);
  joined->setAttributes(
      AttributeList::get(context, parts.front()->getAttributes().getFnAttrs(), {}, attributes));
  return *joined;
}

void hide(LoadInst& load, Value* zero) {
  Type* const type = load.getType();
  if (!type->isIntOrIntVectorTy() && !type->isFPOrFPVectorTy())
    return;
  IRBuilder<> builder(load.getNextNode());
  Type* const element = builder.getIntNTy(type->getScalarSizeInBits());
  Value* mask = builder.CreateZExtOrTrunc(zero, element);
  if (const auto* vector = dyn_cast<FixedVectorType>(type))
    mask = builder.CreateVectorSplat(vector->getNumElements(), mask);
  const SmallVector<Use*> uses(make_pointer_range(load.uses()));
  Value* const bits = builder.CreateBitCast(&load, mask->getType());
  Value* const hidden = builder.CreateBitCast(builder.CreateXor(bits, mask), type);
  for (Use* use : uses)
    use->set(hidden);
}

/// Adds a copy of `part` to the end of `joined`. `written` has what earlier parts may write.
void append(Function& joined, Function& part, ArrayRef<uint32_t> arguments,
            const Objects& written) {
  ValueToValueMapTy values;
  for (const auto [number, parameter] : zip(arguments, part.args()))
    values[&parameter] = joined.getArg(number);
  BasicBlock* const last = &joined.back();
  SmallVector<ReturnInst*> returns;
  CloneAndPruneFunctionInto(&joined, &part, values, false, returns);
  BranchInst::Create(last->getNextNode(), last);

  for (BasicBlock& block : make_range(std::next(last->getIterator()), joined.end()))
    for (Instruction& instruction : make_early_inc_range(block)) {
      // These spoke of one launch's arguments.
      instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
      instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
      instruction.setMetadata(LLVMContext::MD_invariant_load, nullptr);
      // Two launches may see the same bytes as different types.
      instruction.setMetadata(LLVMContext::MD_tbaa, nullptr);
      instruction.setMetadata(LLVMContext::MD_tbaa_struct, nullptr);
      auto* const load = dyn_cast<LoadInst>(&instruction);
      if (load && may_point_into(load->getPointerOperand(), written))
        hide(*load, joined.getArg(joined.arg_size() - 1));
      else if (isa<AllocaInst>(instruction))
        instruction.moveBefore(joined.getEntryBlock().begin());
    }

  BasicBlock* const next = BasicBlock::Create(joined.getContext(), "next", &joined);
  for (ReturnInst* end : returns)
    ReplaceInstWithInst(end, BranchInst::Create(next));
}

void drop_stores(Function& joined, const Argument& buffer) {
  SmallVector<Instruction*> stores;
  for (Instruction& instruction : instructions(joined)) {
    const auto* const store = dyn_cast<StoreInst>(&instruction);
    const auto is_buffer = [&](const Value* operand) {
      return operand->getType()->isPointerTy() && may_point_into(operand, {&buffer});
    };
    if (store && getUnderlyingObject(store->getPointerOperand(), 0) == &buffer)
      stores.push_back(&instruction);
    else if (instruction.mayReadFromMemory() && any_of(instruction.operand_values(), is_buffer))
      return;
  }
  for (Instruction* store : stores)
    store->eraseFromParent();
}

void optimise(Function& joined, const JoinRequest& request) {
  SmallVector<Argument*> buffers;
  for (Argument& parameter : joined.args())
    if (parameter.getType()->isPointerTy() && !parameter.hasByValAttr())
      buffers.push_back(&parameter);
  for (Argument* buffer : buffers)
    buffer->addAttr(Attribute::NoAlias);
  run_passes(*joined.getParent(), forward_values, nullptr);
  for (const uint32_t number : request.discarded)
    drop_stores(joined, *joined.getArg(number));
  run_function_passes(joined, "adce");
  for (Argument* buffer : buffers)
    buffer->removeAttr(Attribute::NoAlias);
  add_alias_scopes(joined, true, {});
}

} // namespace

LoweredKernel join_kernels(LLVMContext& context, const JoinRequest& request,
                           KeptPrograms& programs) {
  LoweredKernel kernel;
  const std::vector<Function*> parts = link_parts(kernel, context, request, programs);
  Function& joined = declare_joined(*kernel.module, request, parts);
  BasicBlock::Create(context, "entry", &joined);
  Objects written;
  for (const auto [part, function] : zip(request.parts, parts)) {
    append(joined, *function, part.arguments, written);
    function->setLinkage(GlobalValue::InternalLinkage);
    for (const uint32_t number : part.arguments)
      if (request.kernel.arguments[number].may_write)
        written.insert(joined.getArg(number));
  }
  ReturnInst::Create(context, &joined.back());
  verify(*kernel.module, "joining kernels");
  optimise(joined, request);
  kernel.function = &joined;
  kernel.info = request.kernel;
  return kernel;
}

} // namespace weft::compiler::chains
