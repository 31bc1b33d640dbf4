#include "compiler/common/kept_program.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/common/program_variables.hpp"
#include "support/digest.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Bounds on the programs that are kept beside the latest one.
constexpr size_t most_programs = 64;
constexpr size_t most_bitcode = 16 << 20;

void require_intact(llvm::Error error) {
  if (error)
    throw CompileError("error: the module is damaged: " + toString(std::move(error)));
}

/// Copies a global value into another module, with all that it refers to.
class Copier final : ValueMaterializer {
public:
  explicit Copier(Module& target) : target_(target) {}

  void copy(GlobalValue& root) {
    map(&root);
    // Each definition may add to the list.
    for (size_t next = 0; next < originals_.size(); ++next) // NOLINT(modernize-loop-convert)
      define(*originals_[next]);
  }

  ArrayRef<GlobalValue*> originals() const { return originals_; }

  template <class Kind>
  Kind* map(Kind* original) {
    if constexpr (std::is_base_of_v<Metadata, Kind>)
      return cast<Kind>(MapMetadata(original, copies_, RF_None, nullptr, this));
    else
      return cast<Kind>(MapValue(original, copies_, RF_None, nullptr, this));
  }

private:
  Value* materialize(Value* value) override {
    auto* const original = dyn_cast<GlobalValue>(value);
    if (!original)
      return nullptr;
    originals_.push_back(original);
    if (auto* function = dyn_cast<Function>(original)) {
      Function* copy = Function::Create(function->getFunctionType(), function->getLinkage(),
                                        function->getAddressSpace(), function->getName(), &target_);
      copy->copyAttributesFrom(function);
      return copy;
    }
    if (auto* variable = dyn_cast<GlobalVariable>(original)) {
      auto* copy = new GlobalVariable(target_, variable->getValueType(), variable->isConstant(),
                                      variable->getLinkage(), nullptr, variable->getName(), nullptr,
                                      variable->getThreadLocalMode(), variable->getAddressSpace());
      copy->copyAttributesFrom(variable);
      return copy;
    }
    return GlobalAlias::create(original->getValueType(), original->getAddressSpace(),
                               original->getLinkage(), original->getName(), &target_);
  }

  void define(GlobalValue& original) {
    if (auto* function = dyn_cast<Function>(&original))
      define_function(*function);
    else if (auto* variable = dyn_cast<GlobalVariable>(&original))
      define_variable(*variable);
    else if (auto* alias = dyn_cast<GlobalAlias>(&original))
      map(alias)->setAliasee(map(alias->getAliasee()));
    else
      throw CompileError("error: OpenCL does not allow the indirect function '" +
                         original.getName().str() + "'");
  }

  void define_function(Function& original) {
    require_intact(original.materialize());
    if (original.isDeclaration())
      return;
    Function* copy = map(&original);
    for (auto [argument, copied] : zip(original.args(), copy->args())) {
      copied.setName(argument.getName());
      copies_[&argument] = &copied;
    }
    SmallVector<ReturnInst*> returns;
    CloneFunctionInto(copy, &original, copies_, CloneFunctionChangeType::ClonedModule, returns, "",
                      nullptr, nullptr, this);
  }

  void define_variable(GlobalVariable& original) {
    GlobalVariable* copy = map(&original);
    if (original.hasInitializer())
      copy->setInitializer(map(original.getInitializer()));
    SmallVector<std::pair<unsigned, MDNode*>> attachments;
    original.getAllMetadata(attachments);
    for (const auto& [kind, node] : attachments)
      copy->addMetadata(kind, *map(node));
  }

  Module& target_;
  ValueToValueMapTy copies_;
  std::vector<GlobalValue*> originals_;
};

SmallVector<DIGlobalVariableExpression*> descriptions_of(const GlobalVariable& variable) {
  SmallVector<DIGlobalVariableExpression*> descriptions;
  variable.getDebugInfo(descriptions);
  return descriptions;
}

} // namespace

KeptProgram::KeptProgram(std::string digest, Bytes bitcode)
    : digest_(std::move(digest)), bitcode_(std::move(bitcode)) {
  Expected<std::unique_ptr<Module>> module =
      getLazyBitcodeModule(MemoryBufferRef(bitcode_, "program"), context_);
  require_intact(module.takeError());
  module_ = std::move(*module);
  pin_program_variables(*module_);
  for (const GlobalVariable& variable : module_->globals())
    variable_order_.try_emplace(&variable, variable_order_.size());
  detach_debug_variables();
}

/// Each copy of a compile unit would otherwise bring the description of every variable.
void KeptProgram::detach_debug_variables() {
  for (const GlobalVariable& variable : module_->globals())
    for (const DIGlobalVariableExpression* description : descriptions_of(variable))
      units_[description] = nullptr;
  for (DICompileUnit* unit : module_->debug_compile_units()) {
    SmallVector<Metadata*> constants;
    for (DIGlobalVariableExpression* description : unit->getGlobalVariables())
      if (const auto found = units_.find(description); found != units_.end())
        found->second = unit;
      else
        constants.push_back(description);
    if (constants.size() != unit->getGlobalVariables().size())
      unit->replaceGlobalVariables(MDTuple::get(context_, constants));
  }
}

Bytes KeptProgram::extract(const std::string& kernel) {
  Module part(module_->getSourceFileName(), context_);
  part.setTargetTriple(module_->getTargetTriple());
  part.setDataLayout(module_->getDataLayout());
  part.setModuleInlineAsm(module_->getModuleInlineAsm());
  if (const NamedMDNode* flags = module_->getModuleFlagsMetadata())
    for (const MDNode* flag : flags->operands())
      part.getOrInsertModuleFlagsMetadata()->addOperand(const_cast<MDNode*>(flag));

  Copier copier(part);
  if (Function* root = module_->getFunction(kernel))
    copier.copy(*root);

  std::map<unsigned, GlobalVariable*> variables;
  for (GlobalValue* original : copier.originals())
    if (auto* variable = dyn_cast<GlobalVariable>(original))
      variables[variable_order_.lookup(variable)] = variable;
  MapVector<DICompileUnit*, SmallVector<Metadata*>> described;
  for (GlobalVariable* original : make_second_range(variables)) {
    GlobalVariable* copy = copier.map(original);
    part.removeGlobalVariable(copy);
    part.insertGlobalVariable(copy);
    for (DIGlobalVariableExpression* description : descriptions_of(*original))
      if (DICompileUnit* unit = units_.lookup(description))
        described[unit].push_back(copier.map(description));
  }
  for (DICompileUnit* original : module_->debug_compile_units()) {
    DICompileUnit* unit = copier.map(original);
    part.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
    if (SmallVector<Metadata*>& list = described[original]; !list.empty()) {
      append_range(list, unit->getGlobalVariables());
      unit->replaceGlobalVariables(MDTuple::get(context_, list));
    }
  }

  SmallVector<char, 0> bitcode;
  BitcodeWriter writer(bitcode);
  writer.writeModule(part);
  writer.writeStrtab();
  return {bitcode.data(), bitcode.size()};
}

KeptProgram* KeptPrograms::find(const std::string& digest) {
  const auto found = std::ranges::find(programs_, digest, &KeptProgram::digest);
  if (found == programs_.end())
    return nullptr;
  programs_.splice(programs_.begin(), programs_, found);
  return &programs_.front();
}

KeptProgram& KeptPrograms::add(const Bytes& bitcode) {
  std::string name = digest(bitcode);
  if (KeptProgram* known = find(name))
    return *known;
  size_t count = 0, bytes = 0;
  programs_.remove_if([&](const KeptProgram& program) {
    bytes += program.size();
    return ++count > most_programs || bytes > most_bitcode;
  });
  return programs_.emplace_front(std::move(name), bitcode);
}

} // namespace weft::compiler
