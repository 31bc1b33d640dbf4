#include "compiler/frontend/lenience.hpp"

#include "compiler/frontend/late_builtins.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace weft::compiler {

using namespace llvm;

namespace {

class ExtensionPragmas final : public clang::PPCallbacks {
public:
  explicit ExtensionPragmas(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  // The parser sees the pragma later, and reports at the place of the name.
  void PragmaOpenCLExtension(clang::SourceLocation name_place, const clang::IdentifierInfo* name,
                             clang::SourceLocation state_place, unsigned /*state*/) override {
    if (!preprocessor_.isMacroDefined(name))
      return;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.pushMappings(name_place);
    for (const unsigned warning : {clang::diag::warn_pragma_unknown_extension,
                                   clang::diag::warn_pragma_unsupported_extension})
      diagnostics.setSeverity(warning, clang::diag::Severity::Ignored, name_place);
    diagnostics.popMappings(state_place);
  }

private:
  clang::Preprocessor& preprocessor_;
};

class LenientConsumer final : public clang::SemaConsumer {
public:
  void InitializeSema(clang::Sema& sema) override {
    const clang::LangOptions& language = sema.getLangOpts();
    if (language.OpenCL && language.getOpenCLCompatibleVersion() < 200)
      declare_builtins_on_use(sema);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      auto* function = dyn_cast<clang::FunctionDecl>(declaration);
      if (!function || !function->doesThisDeclarationHaveABody())
        continue;
      clang::ASTContext& context = function->getASTContext();
      if (context.GetGVALinkageForFunction(function) != clang::GVA_AvailableExternally)
        continue;
      function->addAttr(clang::WeakAttr::CreateImplicit(context));
      if (function->hasAttr<clang::DeviceKernelAttr>())
        function->addAttr(clang::UsedAttr::CreateImplicit(context));
    }
    return true;
  }
};

} // namespace

void warn_of_swallowed_lines(clang::CompilerInstance& compiler) {
  constexpr unsigned warning = clang::diag::ext_multi_line_line_comment;
  clang::DiagnosticsEngine& diagnostics = compiler.getDiagnostics();
  if (!diagnostics.isIgnored(warning, {}) ||
      is_contained(compiler.getDiagnosticOpts().Warnings, "no-comment"))
    return;
  diagnostics.setSeverity(warning, clang::diag::Severity::Warning, {});
  diagnostics.setDiagnosticGroupWarningAsError("comment", false);
}

void accept_extension_pragmas(clang::CompilerInstance& compiler) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  preprocessor.addPPCallbacks(std::make_unique<ExtensionPragmas>(preprocessor));
}

std::unique_ptr<clang::ASTConsumer> make_lenient_consumer() {
  return std::make_unique<LenientConsumer>();
}

} // namespace weft::compiler
