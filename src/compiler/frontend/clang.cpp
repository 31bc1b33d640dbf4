#include "compiler/frontend/clang.hpp"

#include "compiler/frontend/clang_arguments.hpp"
#include "compiler/frontend/source_files.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Clang's spir64 target, which cannot be derived from, with the constraints of inline PTX.
class SpirWithPtx final : public clang::TargetInfo {
public:
  explicit SpirWithPtx(clang::TargetInfo& spir) : TargetInfo(spir), spir_(&spir) {}

  bool validateAsmConstraint(const char*& name, ConstraintInfo& info) const override {
    if (!StringRef("bchlfdq").contains(*name))
      return false;
    info.setAllowsRegister();
    return true;
  }

  void getTargetDefines(const clang::LangOptions& language,
                        clang::MacroBuilder& macros) const override {
    spir_->getTargetDefines(language, macros);
  }
  SmallVector<clang::Builtin::InfosShard> getTargetBuiltins() const override {
    return spir_->getTargetBuiltins();
  }
  BuiltinVaListKind getBuiltinVaListKind() const override { return spir_->getBuiltinVaListKind(); }
  std::string_view getClobbers() const override { return ""; }
  ArrayRef<const char*> getGCCRegNames() const override { return {}; }
  ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }
  bool useFP16ConversionIntrinsics() const override { return spir_->useFP16ConversionIntrinsics(); }
  bool hasBitIntType() const override { return spir_->hasBitIntType(); }
  bool hasInt128Type() const override { return spir_->hasInt128Type(); }
  clang::CallingConv getDefaultCallingConv() const override {
    return spir_->getDefaultCallingConv();
  }
  CallingConvCheckResult checkCallingConvention(clang::CallingConv convention) const override {
    return spir_->checkCallingConvention(convention);
  }

private:
  IntrusiveRefCntPtr<clang::TargetInfo> spir_;
};

class ClockWatcher final : public clang::PPCallbacks {
public:
  explicit ClockWatcher(bool& cacheable) : cacheable_(cacheable) {}

  void MacroExpands(const clang::Token& token, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    if (is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"},
                     token.getIdentifierInfo()->getName()))
      cacheable_ = false;
  }

private:
  bool& cacheable_;
};

class Action final : public clang::EmitLLVMOnlyAction {
public:
  Action(LLVMContext& context, bool& cacheable)
      : EmitLLVMOnlyAction(&context), cacheable_(cacheable) {}

private:
  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    compiler.setTarget(new SpirWithPtx(compiler.getTarget()));
    return true;
  }

  bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatcher>(cacheable_));
    return EmitLLVMOnlyAction::BeginSourceFileAction(compiler);
  }

  bool& cacheable_;
};

} // namespace

std::unique_ptr<Module> compile_source(LLVMContext& context, const BuildRequest& request,
                                       const BuildOptions& options, BuildReply& reply) {
  const std::vector<std::string> arguments = clang_arguments(request, options);
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments)
    pointers.push_back(argument.c_str());
  pointers.push_back("-");

  raw_string_ostream log(reply.log);
  const auto invocation = std::make_shared<clang::CompilerInvocation>();
  {
    clang::DiagnosticOptions plain;
    clang::TextDiagnosticPrinter printer(log, plain);
    clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), plain, &printer, false);
    if (!clang::CompilerInvocation::CreateFromArgs(*invocation, pointers, diagnostics))
      throw OptionError("the compiler rejects these options");
  }
  // Set here, because the name may begin with a dash.
  clang::FrontendInputFile& input = invocation->getFrontendOpts().Inputs.front();
  input = {request.source_name, input.getKind()};

  clang::TextDiagnosticPrinter printer(log, invocation->getDiagnosticOpts());
  clang::CompilerInstance compiler(invocation);
  compiler.setVirtualFileSystem(source_files(request, reply.dependencies));
  compiler.createDiagnostics(&printer, false);
  compiler.setVerboseOutputStream(log);
  Action action(context, reply.cacheable);
  return compiler.ExecuteAction(action) ? action.takeModule() : nullptr;
}

} // namespace weft::compiler
