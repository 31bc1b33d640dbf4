#include "compiler/serve.hpp"

#include "compiler/check/backend.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/diagnostics.hpp"
#include "compiler/common/kept_program.hpp"
#include "compiler/cpu/backend.hpp"
#include "compiler/frontend/build.hpp"
#include "compiler/ptx/backend.hpp"

#include <fmt/format.h>

namespace weft::compiler {

namespace {

/// As comments for a listing.
std::string promises_of(const Variant& variant) {
  std::string text;
  for (const FactRow& row : fact_table())
    if (variant.has(row.fact))
      text += fmt::format("; {}: {}\n", row.name, row.promise);
  return text;
}

KeptPrograms& kept_programs() {
  static KeptPrograms programs;
  return programs;
}

BuildReply build_and_keep(const BuildRequest& request) {
  BuildReply reply = build(request);
  if (reply.status == BuildReply::Status::success && request.goal == ModuleKind::executable)
    kept_programs().add(reply.module);
  return reply;
}

KernelCode generate(CodeRequest request) {
  llvm::LLVMContext context;
  std::string log;
  const LoggedDiagnostics diagnostics(context, log);
  KernelCode code;
  try {
    KeptProgram* const program = request.module.empty()
                                     ? kept_programs().find(request.module_digest)
                                     : &kept_programs().add(request.module);
    if (!program)
      return {.needs_module = true};
    request.module = program->extract(request.kernel);
    const auto back_end = request.target.kind == Target::Kind::ptx ? ptx::generate : cpu::generate;
    code = request.target.debugged || request.target.checked
               ? check::generate(context, request)
               : back_end(lower_kernel(context, request), request);
  } catch (const CompileError& error) {
    code.log = std::string(error.what()) + "\n";
  } catch (const std::system_error& error) {
    code.log = fmt::format("error: {}\n", error.what());
  }
  if (!code.ir.empty())
    code.ir.insert(0, promises_of(request.variant));
  code.log.insert(0, log);
  code.success &= !diagnostics.has_errors();
  return code;
}

} // namespace

Bytes answer(const Request& request) {
  if (const auto* build_request = std::get_if<BuildRequest>(&request))
    return encode(build_and_keep(*build_request));
  return encode(generate(std::get<CodeRequest>(request)));
}

} // namespace weft::compiler
