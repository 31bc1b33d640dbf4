#include "compiler/frontend/build.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/common/diagnostics.hpp"
#include "compiler/common/normalise.hpp"
#include "compiler/frontend/c_files.hpp"
#include "compiler/frontend/clang.hpp"
#include "compiler/frontend/executable.hpp"
#include "compiler/frontend/host_files.hpp"
#include "compiler/frontend/missing_definitions.hpp"
#include "compiler/frontend/spirv/translate.hpp"
#include "compiler/frontend/sub_group_demands.hpp"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/JSON.h>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr size_t max_source_size = size_t{64} << 20;
constexpr const char* complete_flag = "weft.executable";

/// Null after errors, which are in the reply.
std::unique_ptr<Module> link_modules(LLVMContext& context, const BuildRequest& request,
                                     BuildReply& reply) {
  std::unique_ptr<Module> linked;
  std::optional<Linker> linker;
  for (const Bytes& bitcode : request.modules) {
    Expected<std::unique_ptr<Module>> module =
        parseBitcodeFile(MemoryBufferRef(bitcode, "program"), context);
    if (!module || !(*module)->getTargetTriple().isSPIR() || verifyModule(**module)) {
      reply.status = BuildReply::Status::invalid_module;
      throw CompileError("error: the binary holds no valid module" +
                         (module ? "" : ": " + toString(module.takeError())));
    }
    if (!linked) {
      linked = std::move(*module);
      linker.emplace(*linked);
    } else if (linker->linkInModule(std::move(*module))) {
      return nullptr;
    }
  }
  return linked;
}

std::unique_ptr<Module> make_module(LLVMContext& context, const BuildRequest& request,
                                    const BuildOptions& options, BuildReply& reply) {
  if (request.source.size() > max_source_size)
    throw CompileError("error: the source is larger than the limit of 64 MiB");
  switch (request.input) {
  case BuildRequest::Input::source:
    return compile_source(context, request, options, reply);
  case BuildRequest::Input::spirv:
    return translate_spirv(context, request, options);
  case BuildRequest::Input::modules:
    return link_modules(context, request, reply);
  }
  return nullptr;
}

void build_into(const BuildRequest& request, BuildReply& reply) {
  const BuildOptions options = parse_options(request.options, request.linking);
  LLVMContext context;
  const LoggedDiagnostics diagnostics(context, reply.log);
  const std::unique_ptr<Module> module = make_module(context, request, options, reply);
  if (!module)
    return;
  // An executable already holds the files that it was built with, which may since have gone.
  if (!module->getModuleFlag(complete_flag)) {
    if (!link_c_files(*module, request, options, reply))
      return;
    attach_host_files(*module, request, options, reply);
  }
  normalise(*module);
  record_options(*module, options.code);
  record_options(*module, {.from_spirv = request.input == BuildRequest::Input::spirv});
  const bool executable = request.goal == ModuleKind::executable;
  if (executable) {
    gather_constructors(*module);
    adapt_pointers_in_calls(*module);
    drop_unused_functions(*module);
    link_host_files(*module);
    resolve_missing_definitions(*module, request.target);
    for (Function& function : *module)
      settle_sub_group_size(function, request.target);
    module->setModuleFlag(Module::Max, complete_flag, 1);
  }

  SmallVector<char, 0> bitcode;
  BitcodeWriter writer(bitcode);
  writer.writeModule(*module);
  writer.writeStrtab();
  if (executable)
    reply.info = check_and_describe(*module, request.target);
  reply.depends_on_directory = !reply.dependencies.empty() || options.code.debug != 0;
  reply.module.assign(bitcode.data(), bitcode.size());
  reply.status = BuildReply::Status::success;
}

BuildReply attempt(const BuildRequest& request) {
  BuildReply reply;
  try {
    build_into(request, reply);
  } catch (const UnknownOption& error) {
    reply.status = BuildReply::Status::unknown_option;
    reply.log += std::string("error: ") + error.what() + "\n";
  } catch (const OptionError& error) {
    reply.status = BuildReply::Status::invalid_options;
    reply.log += std::string("error: ") + error.what() + "\n";
  } catch (const CompileError& error) {
    reply.log += std::string(error.what()) + "\n";
  } catch (const std::system_error& error) {
    reply.log += std::string("error: ") + error.what() + "\n";
    reply.cacheable = false;
  }
  // The log quotes names and options, and bindings for other languages decode it.
  if (!json::isUTF8(reply.log))
    reply.log = json::fixUTF8(reply.log);
  return reply;
}

} // namespace

BuildReply build(const BuildRequest& request) {
  BuildReply reply = attempt(request);
  const size_t nul = request.source.find('\0');
  if (reply.status != BuildReply::Status::failure || nul == Bytes::npos ||
      request.input != BuildRequest::Input::source)
    return reply;
  // What follows a NUL is either a further file or what an array held before.
  BuildRequest shorter = request;
  shorter.source.resize(nul);
  BuildReply second = attempt(shorter);
  if (second.status != BuildReply::Status::success)
    return reply;
  second.log +=
      fmt::format("note: the source ends at a NUL on line {}; the {} bytes after it do "
                  "not compile, and are ignored\n",
                  StringRef(shorter.source).count('\n') + 1, request.source.size() - nul - 1);
  return second;
}

} // namespace weft::compiler
