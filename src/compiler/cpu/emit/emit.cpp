#include "compiler/cpu/emit/emit.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/common/linker.hpp"
#include "compiler/target/architecture.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

struct CodegenListener : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& info) override {
    raw_string_ostream stream(errors);
    DiagnosticPrinterRawOStream printer(stream);
    if (const auto* stack = dyn_cast<DiagnosticInfoResourceLimit>(&info))
      stack_bytes += stack->getResourceSize();
    else if (info.getSeverity() == DS_Error)
      info.print(printer);
    return true;
  }

  uint64_t stack_bytes = 0;
  std::string errors;
};

Bytes run_codegen(Module& module, TargetMachine& machine, CodeGenFileType type) {
  SmallString<0> output;
  raw_svector_ostream stream(output);
  legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    throw CompileError("internal error: LLVM cannot write code for this processor");
  passes.run(module);
  return Bytes(output);
}

bool has_undefined_symbols(const Bytes& image) {
  const auto file = cantFail(object::ObjectFile::createObjectFile({image, "kernel"}));
  return any_of(file->symbols(), [](const object::SymbolRef& symbol) {
    return cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined;
  });
}

Bytes link_object(const Bytes& object) {
  std::vector<std::string> options{"--no-undefined", "--as-needed", "-znorelro", "--no-rosegment"};
  // Where the processor lacks an instruction, such as fma or a conversion to half, LLVM calls one.
  if (has_undefined_symbols(object))
    append_range(options, system_libraries());
  return link_shared_object({{"the kernel", object}}, std::move(options));
}

} // namespace

void emit_shared_object(Module& module, TargetMachine& machine, bool listings, KernelCode& code) {
  LLVMContext& context = module.getContext();
  auto owned_listener = std::make_unique<CodegenListener>();
  CodegenListener& listener = *owned_listener;
  auto previous_handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::move(owned_listener));
  const scope_exit restore([&] { context.setDiagnosticHandler(std::move(previous_handler)); });

  // LLVM folds any negative constant of an index into a table's 32-bit relocation, where it may not
  // fit.
  for (GlobalVariable& table : module.globals())
    if (table.isConstant())
      table.setCodeModel(CodeModel::Large);
  if (listings) {
    raw_string_ostream(code.ir) << module;
    code.assembly = run_codegen(*CloneModule(module), machine, CodeGenFileType::AssemblyFile);
  }
  for (Function& function : module)
    if (!function.isDeclaration())
      function.addFnAttr("warn-stack-size", "0");
  const Bytes object = run_codegen(module, machine, CodeGenFileType::ObjectFile);
  if (!listener.errors.empty())
    throw CompileError(listener.errors);
  code.cpu.stack_bytes = listener.stack_bytes;
  code.image = link_object(object);
}

} // namespace weft::compiler::cpu
