#include "compiler/common/pipeline.hpp"

#include "compiler/common/compile_error.hpp"

#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

namespace weft::compiler {

using namespace llvm;

namespace {

template <class Unit>
void run(Unit& unit, const Triple& triple, StringRef pipeline, TargetMachine* machine) {
  // A kernel has no C library, so no loop may become a call to one.
  TargetLibraryInfoImpl library(triple);
  library.disableAllFunctions();

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  PassManager<Unit> passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline))
    throw CompileError("internal error: " + toString(std::move(error)));
  passes.run(unit, std::get<AnalysisManager<Unit>&>(std::tie(functions, modules)));
}

} // namespace

void run_passes(Module& module, StringRef pipeline, TargetMachine* machine) {
  run(module, module.getTargetTriple(), pipeline, machine);
}

void run_function_passes(Function& function, StringRef pipeline, TargetMachine* machine) {
  run(function, function.getParent()->getTargetTriple(), pipeline, machine);
}

void verify(const Module& module, StringRef stage) {
  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(module, &stream))
    throw CompileError("internal error after " + stage.str() + ": " + problems);
}

} // namespace weft::compiler
