// weft-opt PASS[,PASS...] FILE.ll: runs Weft's own passes on a module and prints the result.
// weft-opt lower FILE.cl [OPTIONS]: prints each kernel of OpenCL C or SPIR-V as a back end gets it.
// weft-opt cpu|ptx FILE.cl [OPTIONS [X Y Z]]: prints it as that back end leaves it, for a usual
// launch with that local size. It all happens in this process, where a debugger can follow it.
// weft-opt reach|join FILE.cl [OPTIONS]: prints what show_chains.hpp describes.
// weft-opt forms FILE.cl OPTIONS X Y Z GX GY GZ [INDEX=VALUE...]: prints the PTX of each form, for
// that global size, aligned buffers and those integer arguments. `bounds` does the same with the
// checks of `weft check --device gpu`.
#include "artifact/cpu_target.hpp"
#include "artifact/language.hpp"
#include "artifact/ptx_target.hpp"
#include "compiler/check/backend.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/passes.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/backend.hpp"
#include "compiler/frontend/build.hpp"
#include "compiler/frontend/c_files.hpp"
#include "compiler/ptx/backend.hpp"
#include "show_chains.hpp"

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
  for (const auto list :
       {named_passes, cpu::named_passes, ptx::named_passes, check::named_passes}) {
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

void print_forms(weft::CodeRequest request, const weft::LaunchPattern& pattern) {
  for (uint32_t number = 0; number < weft::most_forms; ++number) {
    LLVMContext context;
    request.form = {pattern, number};
    const weft::KernelCode code = ptx::generate(lower_kernel(context, request), request);
    if (!code.image.empty())
      outs() << "// form: " << code.mapping.name << '\n' << code.image;
  }
}

weft::LaunchPattern parse_pattern(ArrayRef<char*> words) {
  weft::LaunchPattern pattern{.is_aligned = true};
  for (const auto [index, word] : enumerate(words)) {
    const auto [first, second] = StringRef(word).split('=');
    if (index < pattern.global.size())
      pattern.global[index] = std::stoul(first.str());
    else
      pattern.integers.push_back(
          {static_cast<uint32_t>(std::stoul(first.str())), std::stoul(second.str())});
  }
  return pattern;
}

void compile_source(StringRef stage, const char* path, const char* options,
                    const weft::Variant& variant, const weft::LaunchPattern& pattern) {
  using Input = weft::BuildRequest::Input;
  const auto source = MemoryBuffer::getFile(path);
  if (!source)
    throw CompileError(std::string("error: cannot read ") + path);
  const bool shows_forms = stage == "forms" || stage == "bounds";
  weft::Target target =
      stage == "cpu" ? weft::host_cpu_target()
      : stage == "ptx" || shows_forms
          ? weft::ptx_target(80)
          : weft::Target{.sub_group_size = 8, .language = weft::language_features()};
  target.checked = stage == "bounds";
  const weft::BuildReply reply =
      build({.target = target,
             .input = StringRef(path).ends_with(".cl") ? Input::source : Input::spirv,
             .options = options,
             .directory = std::filesystem::current_path(),
             .source = (*source)->getBuffer().str()});
  if (reply.status != weft::BuildReply::Status::success)
    throw CompileError(reply.log);
  if (stage == "join")
    return show_joined(reply, target);
  for (const weft::KernelInfo& kernel : reply.info.kernels) {
    LLVMContext context;
    const weft::CodeRequest request{.target = target,
                                    .module = reply.module,
                                    .kernel = kernel.name,
                                    .variant = variant,
                                    .listings = stage != "lower" && !shows_forms};
    if (shows_forms) {
      print_forms(request, pattern);
      continue;
    }
    LoweredKernel lowered = lower_kernel(context, request);
    if (stage == "lower")
      outs() << *lowered.module;
    else if (stage == "reach")
      show_reach(lowered);
    else
      outs() << (stage == "cpu" ? cpu::generate : ptx::generate)(std::move(lowered), request).ir;
  }
}

} // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 3)
      throw CompileError("usage: weft-opt PASS[,PASS...] FILE.ll | lower|cpu|ptx|reach|join "
                         "FILE.cl [OPTIONS [X Y Z]]");
    const StringRef stage = argv[1];
    weft::Variant variant{.facts =
                              stage == "lower" ? weft::FactSet() : usual_facts(weft::Share::most)};
    for (int axis = 0; axis < 3 && argc >= 7; ++axis)
      variant.local_size[axis] = std::stoul(argv[4 + axis]);
    if (is_contained({"lower", "cpu", "ptx", "forms", "bounds", "reach", "join"}, stage))
      compile_source(stage, argv[2], argc > 3 ? argv[3] : "", variant,
                     parse_pattern(ArrayRef(argv, argc).drop_front(std::min(argc, 7))));
    else
      run_named_passes(argv[1], argv[2]);
  } catch (const std::exception& error) {
    errs() << error.what() << '\n';
    return 1;
  }
}
