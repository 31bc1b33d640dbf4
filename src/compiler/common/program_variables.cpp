#include "compiler/common/program_variables.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/common/host_library.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr const char* offset_metadata = "weft.offset";
constexpr const char* host_access_metadata = "weft.host_access";

struct Block {
  MapVector<GlobalVariable*, uint64_t> offsets;
  uint64_t size = 0;
};

void add_referenced(Constant* value, SetVector<GlobalVariable*>& variables) {
  if (auto* variable = dyn_cast<GlobalVariable>(value))
    variables.insert(variable);
  else if (isa<ConstantExpr, ConstantAggregate>(value))
    for (Value* operand : value->operands())
      add_referenced(cast<Constant>(operand), variables);
}

void add_referrers(Constant* value, SetVector<GlobalVariable*>& variables) {
  for (User* user : value->users()) {
    if (auto* variable = dyn_cast<GlobalVariable>(user))
      variables.insert(variable);
    else if (auto* constant = dyn_cast<Constant>(user))
      add_referrers(constant, variables);
  }
}

/// Constants stay in each kernel's code, unless an initialiser ties them to a variable.
Block lay_out(Module& module) {
  SetVector<GlobalVariable*> members;
  for (GlobalVariable& variable : module.globals())
    if (variable.hasMetadata(offset_metadata) ||
        (variable.getAddressSpace() == global_space && !variable.isConstant() &&
         variable.hasInitializer()))
      members.insert(&variable);
  for (size_t i = 0; i < members.size(); ++i) {
    if (members[i]->hasInitializer())
      add_referenced(members[i]->getInitializer(), members);
    add_referrers(members[i], members);
  }

  Block block;
  const DataLayout& layout = module.getDataLayout();
  for (GlobalVariable& variable : module.globals()) {
    if (!members.contains(&variable))
      continue;
    const MDNode* pinned = variable.getMetadata(offset_metadata);
    const uint64_t offset =
        pinned ? mdconst::extract<ConstantInt>(pinned->getOperand(0))->getZExtValue()
               : alignTo(block.size, layout.getPreferredAlign(&variable));
    block.offsets[&variable] = offset;
    block.size = offset + layout.getTypeAllocSize(variable.getValueType());
  }
  return block;
}

class InitialiserWriter {
public:
  InitialiserWriter(const DataLayout& layout, const Block& block, ProgramVariables& result)
      : layout_(layout), block_(block), result_(result) {}

  void write(Constant* value, uint64_t offset) {
    Type* type = value->getType();
    if (value->isNullValue() || isa<UndefValue>(value))
      return;
    if (auto* structure = dyn_cast<StructType>(type)) {
      for (auto [index, start] : enumerate(layout_.getStructLayout(structure)->getMemberOffsets()))
        write(value->getAggregateElement(index), offset + start);
    } else if (const auto* data = dyn_cast<ConstantDataSequential>(value)) {
      write_bytes(data->getRawDataValues(), offset);
    } else if (type->isArrayTy() || type->isVectorTy()) {
      for (unsigned i = 0; Constant* element = value->getAggregateElement(i); ++i)
        write(element, offset + i * layout_.getTypeAllocSize(element->getType()));
    } else if (const auto* integer = dyn_cast<ConstantInt>(value)) {
      write_bits(integer->getValue(), offset);
    } else if (const auto* real = dyn_cast<ConstantFP>(value)) {
      write_bits(real->getValue().bitcastToAPInt(), offset);
    } else {
      write_address(value, offset);
    }
  }

private:
  void write_address(Constant* value, uint64_t offset) {
    APInt distance(64, 0);
    if (value->getType()->isPointerTy())
      value = cast<Constant>(value->stripAndAccumulateConstantOffsets(layout_, distance, true));
    const auto* expression = dyn_cast<ConstantExpr>(value);
    if (value->isNullValue())
      return write_bits(distance, offset);
    if (expression && expression->isCast() && distance.isZero())
      return write(expression->getOperand(0), offset);
    const auto member = block_.offsets.find(dyn_cast<GlobalVariable>(value));
    if (member == block_.offsets.end())
      throw CompileError("error: a program-scope variable has an initialiser that is neither a "
                         "number nor the address of a variable");
    write_bits(distance + member->second, offset);
    result_.relocations.push_back(offset);
  }

  void write_bits(const APInt& bits, uint64_t offset) {
    write_bytes(
        {reinterpret_cast<const char*>(bits.getRawData()), divide_up(bits.getBitWidth(), 8)},
        offset);
  }

  void write_bytes(StringRef bytes, uint64_t offset) {
    result_.initial.resize(std::max(result_.initial.size(), offset + bytes.size()));
    copy(bytes, result_.initial.data() + offset);
  }

  const DataLayout& layout_;
  const Block& block_;
  ProgramVariables& result_;
};

std::optional<NamedVariable> declared_host_access(const GlobalVariable& variable) {
  const MDNode* access = variable.getMetadata(host_access_metadata);
  if (!access)
    return std::nullopt;
  return NamedVariable{.name = cast<MDString>(access->getOperand(0))->getString().str(),
                       .host_reads = mdconst::extract<ConstantInt>(access->getOperand(1))->isOne(),
                       .host_writes =
                           mdconst::extract<ConstantInt>(access->getOperand(2))->isOne()};
}

/// The names that a module gives for the host come before those that it exports.
std::vector<NamedVariable> name_variables(const Block& block) {
  std::vector<NamedVariable> declared, exported;
  for (const auto& [variable, offset] : block.offsets) {
    const std::optional<NamedVariable> access = declared_host_access(*variable);
    NamedVariable entry = access.value_or(NamedVariable{.host_writes = !variable->isConstant()});
    entry.offset = offset;
    entry.size = variable->getDataLayout().getTypeAllocSize(variable->getValueType());
    if (access)
      declared.push_back(entry);
    entry.name = variable->getName();
    if (!variable->hasLocalLinkage() && entry.name != host_entry_variable)
      exported.push_back(entry);
  }
  append_range(declared, exported);
  return declared;
}

} // namespace

void declare_host_access(GlobalVariable& variable, const NamedVariable& access) {
  LLVMContext& context = variable.getContext();
  const auto flag = [&](bool value) {
    return ConstantAsMetadata::get(ConstantInt::getBool(context, value));
  };
  variable.setMetadata(host_access_metadata,
                       MDNode::get(context, {MDString::get(context, access.name),
                                             flag(access.host_reads), flag(access.host_writes)}));
  // What the host may write is no constant, and what it may read needs a place in the block.
  variable.setConstant(false);
}

ProgramVariables describe_variables(Module& module) {
  const Block block = lay_out(module);
  ProgramVariables result{.size = block.size, .named = name_variables(block)};
  InitialiserWriter writer(module.getDataLayout(), block, result);
  for (const auto& [variable, offset] : block.offsets)
    if (variable->hasInitializer())
      writer.write(variable->getInitializer(), offset);
  if (const NamedMDNode* library = module.getNamedMetadata(host_library_metadata))
    result.host = {cast<MDString>(library->getOperand(0)->getOperand(0))->getString().str(),
                   block.offsets.lookup(module.getNamedGlobal(host_entry_variable))};
  return result;
}

void pin_program_variables(Module& module) {
  IRBuilder<> builder(module.getContext());
  const Block block = lay_out(module);
  for (const auto& [variable, offset] : block.offsets) {
    variable->setMetadata(
        offset_metadata,
        MDNode::get(module.getContext(), ConstantAsMetadata::get(builder.getInt64(offset))));
    variable->setInitializer(nullptr);
    variable->setLinkage(GlobalValue::ExternalLinkage);
  }
}

void lower_program_variables(Module& module) {
  if (NamedMDNode* library = module.getNamedMetadata(host_library_metadata))
    module.eraseNamedMetadata(library);
  const Block block = lay_out(module);
  for (const auto& [variable, offset] : block.offsets)
    variable->setInitializer(nullptr);
  for (const auto& [variable, offset] : block.offsets) {
    convertUsersOfConstantsToInstructions({variable});
    DenseMap<Function*, Value*> addresses;
    for (Use& use : make_early_inc_range(variable->uses())) {
      Function* function = cast<Instruction>(use.getUser())->getFunction();
      Value*& address = addresses[function];
      if (!address) {
        IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        address = builder.CreateCall(module.getOrInsertFunction(
            symbol_of(Primitive::program_variables), builder.getPtrTy(global_space)));
        address = builder.CreateInBoundsPtrAdd(address, builder.getInt64(offset));
        address = builder.CreateAddrSpaceCast(address, variable->getType(), variable->getName());
      }
      use.set(address);
    }
    variable->eraseFromParent();
  }
}

} // namespace weft::compiler
