// weft-pack OUTPUT [INPUT.bc...]: makes a LibraryArchive while Weft is built. An input for NVPTX
// is taken to be libclc, and gives what the earlier ones lack. No other may define a symbol again.
#include "compiler/common/library_archive.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/normalise.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/common/retype.hpp"
#include "compiler/common/signature.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>
#include <set>

namespace {

using namespace llvm;
using namespace weft::compiler;

const ExitOnError check("weft-pack: ");

/// libclc gives its scalar arithmetic, but for what the compiler expands to one instruction.
bool is_wanted_from_libclc(StringRef symbol) {
  const std::optional<Signature> signature = parse_signature(symbol);
  if (!signature)
    return true;
  const StringRef name = signature->name;
  const auto is_scalar = [](const ParameterType& type) {
    return type.width == 1 && type.space == 0;
  };
  const auto begins = [&](StringRef prefix) { return name.starts_with(prefix); };
  return all_of(signature->parameters, is_scalar) &&
         none_of(ArrayRef<StringRef>{"async_", "atom", "get_", "vload", "vstore", "wait_"},
                 begins) &&
         !is_contained({"add_sat", "ceil",   "clz",   "copysign", "ctz",     "fabs", "floor",
                        "fma",     "fmax",   "fmin",  "mad",      "max",     "min",  "popcount",
                        "rint",    "rotate", "round", "sqrt",     "sub_sat", "trunc"},
                       name);
}

/// A built-in of Weft's that corrects one of libclc's calls that one __libclc_NAME.
void adapt_libclc(Module& module, const StringSet<>& called) {
  for (Function& function : module) {
    if (!function.hasLocalLinkage() && !is_wanted_from_libclc(function.getName())) {
      function.deleteBody();
    } else if (std::optional<Signature> signature = parse_signature(function.getName())) {
      signature->name.insert(0, "__libclc_");
      if (called.contains(mangle(*signature)))
        function.setName(mangle(*signature));
    }
  }
  check(module.materializeAll());
  for (GlobalVariable& variable : module.globals())
    variable.setLinkage(GlobalValue::InternalLinkage);
  constexpr unsigned nvptx_constant_space = 4;
  retype(module, [](Type* type) {
    const bool constant =
        type->isPointerTy() && type->getPointerAddressSpace() == nvptx_constant_space;
    return constant ? PointerType::get(type->getContext(), constant_space) : type;
  });
}

/// Drops what would be wrong in a kernel: type-based aliasing, and licence to assume that arguments
/// are initialised.
void drop_assumptions(Module& module) {
  if (NamedMDNode* flags = module.getModuleFlagsMetadata())
    module.eraseNamedMetadata(flags);
  for (Function& function : module) {
    if (function.isIntrinsic())
      continue;
    function.removeRetAttr(Attribute::NoUndef);
    for (Argument& parameter : function.args())
      parameter.removeAttr(Attribute::NoUndef);
    for (Instruction& instruction : instructions(function)) {
      instruction.setMetadata(LLVMContext::MD_tbaa, nullptr);
      if (auto* call = dyn_cast<CallInst>(&instruction)) {
        call->removeRetAttrs(AttributeFuncs::getUBImplyingAttributes());
        for (unsigned i = 0; i < call->arg_size(); ++i)
          call->removeParamAttr(i, Attribute::NoUndef);
      }
    }
  }
}

void add_references(const Value* value, SetVector<const GlobalValue*>& found) {
  if (const auto* global = dyn_cast<GlobalValue>(value))
    found.insert(global);
  else if (const auto* constant = dyn_cast<Constant>(value))
    for (const Value* operand : constant->operands())
      add_references(operand, found);
}

/// The bitcode of `overloads`, with the internal functions and tables that they need.
std::string extract(const Module& source, ArrayRef<const Function*> overloads) {
  SetVector<const GlobalValue*> needed(overloads.begin(), overloads.end());
  const auto is_copied = [&](const Function* function) {
    return function->hasLocalLinkage() || is_contained(overloads, function);
  };
  Module piece("", source.getContext());
  piece.setTargetTriple(source.getTargetTriple());
  piece.setDataLayout(source.getDataLayout());
  ValueToValueMapTy copies;
  for (size_t i = 0; i < needed.size(); ++i) {
    if (const auto* table = dyn_cast<GlobalVariable>(needed[i])) {
      auto* copy =
          new GlobalVariable(piece, table->getValueType(), true, GlobalValue::InternalLinkage,
                             const_cast<Constant*>(table->getInitializer()), table->getName(),
                             nullptr, GlobalValue::NotThreadLocal, table->getAddressSpace());
      copy->setAlignment(table->getAlign());
      copies[table] = copy;
      continue;
    }
    const auto* function = cast<Function>(needed[i]);
    Function* copy = Function::Create(function->getFunctionType(),
                                      function->hasLocalLinkage() ? GlobalValue::InternalLinkage
                                                                  : GlobalValue::ExternalLinkage,
                                      function->getName(), piece);
    copy->setAttributes(function->getAttributes());
    copy->setCallingConv(function->getCallingConv());
    copies[function] = copy;
    for (auto [from, to] : zip(function->args(), copy->args()))
      copies[&from] = &to;
    if (is_copied(function))
      for (const Instruction& instruction : instructions(function))
        for (const Value* operand : instruction.operands())
          add_references(operand, needed);
  }
  for (const GlobalValue* value : needed) {
    SmallVector<ReturnInst*> returns;
    if (const auto* function = dyn_cast<Function>(value); function && is_copied(function))
      CloneFunctionInto(cast<Function>(copies[function]), function, copies,
                        CloneFunctionChangeType::ClonedModule, returns);
  }
  if (verifyModule(piece, &errs()))
    check(createStringError("cannot extract " + overloads.front()->getName()));

  SmallVector<char> bitcode;
  BitcodeWriter writer(bitcode);
  writer.writeModule(piece);
  writer.writeStrtab();
  return {bitcode.begin(), bitcode.end()};
}

bool is_exported(const Function& function) {
  return !function.isDeclaration() && !function.hasLocalLinkage();
}

class ArchiveWriter {
public:
  void require_new_symbols(const Module& module) const {
    for (const Function& function : module)
      if (is_exported(function) && entries_.contains(function.getName().str()))
        check(createStringError(function.getName() + " is defined again in " + module.getName()));
  }

  void add(const Module& module) {
    std::map<StringRef, std::vector<const Function*>> by_name;
    for (const Function& function : module)
      if (is_exported(function) && !entries_.contains(function.getName().str()))
        by_name[base_name(function.getName())].push_back(&function);
    for (const auto& [name, overloads] : by_name) {
      const LibraryArchive::Span piece = append(extract(module, overloads));
      for (const Function* function : overloads)
        entries_[function->getName().str()] = {append(function->getName()), piece, {}};
    }
    for (const Function& function : module)
      for (const Instruction& instruction : instructions(function))
        if (const auto* call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
          callees_[base_name(function.getName()).str()].insert(
              base_name(call->getCalledFunction()->getName()).str());
  }

  void write(raw_ostream& out) const {
    const LibraryArchive::Word count(entries_.size());
    out.write(reinterpret_cast<const char*>(&count), sizeof count);
    for (auto [symbol, entry] : entries_) {
      entry.group_use = group_use(base_name(symbol).str());
      out.write(reinterpret_cast<const char*>(&entry), sizeof entry);
    }
    out << text_;
  }

private:
  unsigned group_use(const std::string& name) const {
    unsigned use = 0;
    SetVector<StringRef> reached;
    reached.insert(name);
    for (size_t next = 0; next < reached.size(); ++next) {
      use |= group_use_of(reached[next]);
      if (const auto found = callees_.find(reached[next].str()); found != callees_.end())
        reached.insert_range(found->second);
    }
    return use;
  }

  LibraryArchive::Span append(StringRef bytes) {
    const LibraryArchive::Span span{LibraryArchive::Word(text_.size()),
                                    LibraryArchive::Word(bytes.size())};
    text_ += bytes;
    return span;
  }

  std::map<std::string, LibraryArchive::Entry> entries_;
  std::map<std::string, std::set<std::string>> callees_; ///< By name, for all overloads
  std::string text_;
};

} // namespace

int main(int argc, char** argv) {
  if (argc < 2)
    check(createStringError("usage: weft-pack OUTPUT [INPUT.bc...]"));
  ArchiveWriter archive;
  StringSet<> called;
  for (const char* path : ArrayRef(argv, argc).drop_front(2)) {
    LLVMContext context;
    context.setDiscardValueNames(true);
    SMDiagnostic problem;
    const std::unique_ptr<Module> module = getLazyIRFileModule(path, problem, context);
    if (!module)
      check(createStringError(path + (": " + problem.getMessage())));
    if (module->getTargetTriple().isNVPTX())
      adapt_libclc(*module, called);
    else
      archive.require_new_symbols(*module);
    check(module->materializeAll());
    normalise(*module);
    drop_assumptions(*module);
    archive.add(*module);
    for (const Function& function : *module)
      called.insert(function.getName());
  }
  check(writeToOutput(argv[1], [&](raw_ostream& out) {
    archive.write(out);
    return Error::success();
  }));
}
