#include "compiler/ptx/machine.hpp"

#include "compiler/common/compile_error.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// Without a handler, LLVM ends the process on an error such as a bad operand of inline PTX.
class ErrorCollector final : public DiagnosticHandler {
public:
  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() == DS_Error) {
      raw_string_ostream stream(errors);
      DiagnosticPrinterRawOStream printer(stream);
      diagnostic.print(printer);
      stream << '\n';
    }
    return true;
  }

  std::string errors;
};

/// LLVM's straight-line strength reduction takes time that grows with the cube of the number of
/// addresses that a function computes. This skips it where they are many.
class CubicPassGate final : public OptPassGate {
public:
  explicit CubicPassGate(const Module& module) {
    constexpr ptrdiff_t most_addresses = 256;
    const auto computes_address = [](const Instruction& instruction) {
      const auto* step = dyn_cast<GetElementPtrInst>(&instruction);
      return step && !step->hasAllConstantIndices();
    };
    for (const Function& function : module)
      if (count_if(instructions(function), computes_address) > most_addresses)
        crowded_.insert("function (" + function.getName().str() + ")");
  }

  bool isEnabled() const override { return !crowded_.empty(); }
  bool shouldRunPass(StringRef pass, StringRef unit) const override {
    return pass != "Straight line strength reduction" || !crowded_.contains(unit);
  }

private:
  StringSet<> crowded_; ///< As the pass manager describes them
};

/// The assembler of CUDA 13.0 gets some 16-bit instructions wrong. It negates -32768 in 32 bits,
/// and gives +32768 to a later signed use. And it merges a `min` or `max` with a test of its result
/// into an instruction on pairs, whose other half then decides the test. A mask keeps it from both.
/// The code generator makes these instructions of many others, so they are mended in its text.
std::string mend_short_arithmetic(StringRef ptx) {
  std::string mended;
  for (const StringRef line : split(ptx.rtrim('\n'), '\n')) {
    auto [name, operands] = line.split(" \t%rs");
    if (name == "\tneg.s16" && operands.consume_back(";")) {
      mended += fmt::format("\tmul.lo.s16 \t%rs{}, -1;\n", operands.str());
      continue;
    }
    mended.append(line).push_back('\n');
    if (is_contained({"\tabs.s16", "\tmin.s16", "\tmax.s16", "\tmin.u16", "\tmax.u16"}, name))
      mended += fmt::format("\tand.b16 \t%rs{0}, %rs{0}, -1;\n", operands.split(',').first.str());
  }
  return mended;
}

} // namespace

std::unique_ptr<TargetMachine> make_machine(const Target& target, bool optimise) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  const Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  const llvm::Target* nvptx = TargetRegistry::lookupTarget(triple, error);
  if (!nvptx)
    throw CompileError("internal error: " + error);
  TargetOptions options;
  // Contraction is decided. This also makes each operation name its rounding, which stops the
  // driver from contracting.
  options.AllowFPOpFusion = FPOpFusion::Strict;
  // PTX has no way to name a file's folder apart from the file.
  options.MCOptions.MCUseDwarfDirectory = MCTargetOptions::DisableDwarfDirectory;
  return std::unique_ptr<TargetMachine>(nvptx->createTargetMachine(
      triple, target.processor, target.features, options, std::nullopt, std::nullopt,
      optimise ? CodeGenOptLevel::Aggressive : CodeGenOptLevel::Less));
}

std::string emit(Module& module, TargetMachine& machine) {
  LLVMContext& context = module.getContext();
  std::unique_ptr<DiagnosticHandler> previous = context.getDiagnosticHandler();
  auto collector = std::make_unique<ErrorCollector>();
  const std::string& collected = collector->errors;
  context.setDiagnosticHandler(std::move(collector));

  SmallString<0> text;
  raw_svector_ostream stream(text);
  {
    legacy::PassManager passes;
    machine.addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
    OptPassGate& usual = context.getOptPassGate();
    CubicPassGate gate(module);
    context.setOptPassGate(gate);
    passes.run(module);
    context.setOptPassGate(usual);
  }
  const std::string errors = collected;
  context.setDiagnosticHandler(std::move(previous));
  if (!errors.empty())
    throw CompileError(errors);
  return mend_short_arithmetic(text);
}

} // namespace weft::compiler::ptx
