// weft-opt PASS[,PASS...] FILE.ll: runs Weft's own passes on a module and prints the result.
// weft-opt lower FILE.cl [OPTIONS]: prints each kernel of OpenCL C or SPIR-V as a back end gets it.
#include "artifact/language.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/passes.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/backend.hpp"
#include "compiler/frontend/build.hpp"
#include "compiler/frontend/c_files.hpp"
#include "compiler/ptx/backend.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include <filesystem>

namespace {

using namespace llvm;
using namespace weft::compiler;

NamedPass find_pass(StringRef name) {
  if (name == "c-pointers")
    return {"c-pointers", adapt_pointers_in_calls};
  std::string known = " c-pointers";
  for (const auto list : {named_passes, cpu::named_passes, ptx::named_passes}) {
    for (const NamedPass& pass : list()) {
      if (pass.name == name)
        return pass;
      known += std::string(" ") + pass.name;
    }
  }
  throw CompileError("error: no pass is called '" + name.str() + "'; there are:" + known);
}

void run_named_passes(StringRef names, StringRef path) {
  LLVMContext context;
  SMDiagnostic problem;
  const std::unique_ptr<Module> module = parseIRFile(path, problem, context);
  if (!module) {
    problem.print("weft-opt", errs());
    throw CompileError("error: cannot read the module");
  }
  verify(*module, "reading");
  for (const StringRef name : split(names, ',')) {
    find_pass(name).run(*module);
    verify(*module, name);
  }
  outs() << *module;
}

void lower_source(const char* path, const char* options) {
  using Input = weft::BuildRequest::Input;
  const auto source = MemoryBuffer::getFile(path);
  if (!source)
    throw CompileError(std::string("error: cannot read ") + path);
  const weft::Target target{.sub_group_size = 8, .language = weft::language_features()};
  const weft::BuildReply reply =
      build({.target = target,
             .input = StringRef(path).ends_with(".cl") ? Input::source : Input::spirv,
             .options = options,
             .directory = std::filesystem::current_path(),
             .source = (*source)->getBuffer().str()});
  if (reply.status != weft::BuildReply::Status::success)
    throw CompileError(reply.log);
  for (const weft::KernelInfo& kernel : reply.info.kernels) {
    LLVMContext context;
    outs() << *lower_kernel(context,
                            {.target = target, .module = reply.module, .kernel = kernel.name})
                   .module;
  }
}

} // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 3)
      throw CompileError("usage: weft-opt PASS[,PASS...] FILE.ll | lower FILE.cl [OPTIONS]");
    if (StringRef(argv[1]) == "lower")
      lower_source(argv[2], argc > 3 ? argv[3] : "");
    else
      run_named_passes(argv[1], argv[2]);
  } catch (const std::exception& error) {
    errs() << error.what() << '\n';
    return 1;
  }
}
