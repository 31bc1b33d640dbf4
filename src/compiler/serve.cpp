#include "compiler/serve.hpp"

#include "compiler/chains/find_reach.hpp"
#include "compiler/chains/join_kernels.hpp"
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

KernelCode run_back_end(LoweredKernel kernel, const CodeRequest& request) {
  const auto back_end = request.target.kind == Target::Kind::ptx ? ptx::generate : cpu::generate;
  return back_end(std::move(kernel), request);
}

KernelCode generate_kernel(llvm::LLVMContext& context, CodeRequest request) {
  KeptProgram* const program = request.module.empty() ? kept_programs().find(request.module_digest)
                                                      : &kept_programs().add(request.module);
  if (!program)
    return {.needs_module = true};
  request.module = program->extract(request.kernel);
  if (request.target.is_inspected())
    return check::generate(context, request);
  LoweredKernel kernel = lower_kernel(context, request);
  Reach reach = chains::find_reach(kernel);
  KernelCode code = run_back_end(std::move(kernel), request);
  code.reach = std::move(reach);
  return code;
}

KernelCode generate_kernel(llvm::LLVMContext& context, const JoinRequest& request) {
  return run_back_end(chains::join_kernels(context, request, kept_programs()), request.code);
}

template <class SomeRequest>
KernelCode generate(const SomeRequest& request, const Variant& variant) {
  llvm::LLVMContext context;
  std::string log;
  const LoggedDiagnostics diagnostics(context, log);
  KernelCode code;
  try {
    code = generate_kernel(context, request);
  } catch (const CompileError& error) {
    code.log = std::string(error.what()) + "\n";
  } catch (const std::system_error& error) {
    code.log = fmt::format("error: {}\n", error.what());
  }
  if (!code.ir.empty())
    code.ir.insert(0, promises_of(variant));
  code.log.insert(0, log);
  code.success &= !diagnostics.has_errors();
  return code;
}

} // namespace

Bytes answer(const Request& request) {
  if (const auto* build_request = std::get_if<BuildRequest>(&request))
    return encode(build_and_keep(*build_request));
  if (const auto* join = std::get_if<JoinRequest>(&request))
    return encode(generate(*join, join->code.variant));
  const auto& code_request = std::get<CodeRequest>(request);
  return encode(generate(code_request, code_request.variant));
}

} // namespace weft::compiler
