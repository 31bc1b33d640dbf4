#include "compiler/common/builtins.hpp"

#include "builtins/embedded.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/expand/expand.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/Bitcode/BitcodeReader.h>

namespace weft::compiler {

using namespace llvm;

Builtins::Builtins(Module& module, const Target& target, bool reproducible)
    : module_(module), target_(target), reproducible_(reproducible),
      common_library_(weft_common_library), ptx_library_(weft_ptx_library) {}

std::optional<StringRef> Builtins::find_for_target(StringRef symbol, Type* result) const {
  if (target_.kind != Target::Kind::ptx || (reproducible_ && result->isFPOrFPVectorTy()))
    return std::nullopt;
  return ptx_library_.find(symbol);
}

bool Builtins::expand(CallInst& call, Calls& new_calls) {
  const StringRef symbol = call.getCalledOperand()->getName();
  const std::optional<Signature> signature = parse_signature(symbol);
  if (!signature || signature->parameters.size() != call.arg_size())
    return false;

  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> builder(
      call.getContext(), ConstantFolder(), IRBuilderCallbackInserter([&](Instruction* instruction) {
        if (auto* new_call = dyn_cast<CallInst>(instruction))
          new_calls.push_back(new_call);
      }));
  builder.SetInsertPoint(&call);
  if (isa<FPMathOperator>(call))
    builder.setFastMathFlags(call.getFastMathFlags());
  const BuiltinCall builtin{call, *signature, builder};

  Value* value = expand_relaxed(builtin);
  if (!value) {
    if (find_for_target(symbol, call.getType()) || common_library_.find(symbol))
      return false;
    const std::optional<Signature> component = component_signature(builtin);
    if (!component || !find_for_target(mangle(*component), call.getType()))
      for (const auto expander : {expand_intrinsic, expand_vector_memory, expand_atomic})
        value = value ? value : expander(builtin);
    if (!value && component)
      value = expand_components(builtin, *component);
  }
  if (!value)
    return false;
  if (!call.getType()->isVoidTy())
    call.replaceAllUsesWith(value);
  call.eraseFromParent();
  return true;
}

bool Builtins::defines(const Function& declaration) const {
  return find_for_target(declaration.getName(), declaration.getReturnType()) ||
         common_library_.find(declaration.getName());
}

void Builtins::link(Function& declaration) {
  const std::string symbol = declaration.getName().str();
  std::optional<StringRef> bitcode = find_for_target(symbol, declaration.getReturnType());
  if (!bitcode)
    bitcode = common_library_.find(symbol);
  std::unique_ptr<Module> piece =
      cantFail(getLazyBitcodeModule(MemoryBufferRef(*bitcode, symbol), module_.getContext()));

  // A piece holds all overloads of one name, of which only this one is wanted yet.
  for (Function& overload : *piece)
    if (!overload.hasLocalLinkage() && !overload.isDeclaration() && overload.getName() != symbol)
      overload.deleteBody();
  if (!linker_)
    linker_.emplace(module_);
  if (linker_->linkInModule(std::move(piece), Linker::LinkOnlyNeeded))
    throw CompileError("internal error: cannot link the built-in " + symbol);
}

unsigned group_use_of_builtin(StringRef symbol) {
  const StringRef name = base_name(symbol);
  return group_use_of(symbol) | LibraryArchive(weft_common_library)
                                    .group_use(symbol.take_front(symbol.find(name) + name.size()));
}

} // namespace weft::compiler
