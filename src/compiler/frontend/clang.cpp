#include "compiler/frontend/clang.hpp"

#include "builtins/embedded.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/frontend/clang_arguments.hpp"
#include "compiler/frontend/lenience.hpp"
#include "compiler/frontend/source_files.hpp"
#include "compiler/target/architecture.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Regex.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Clang's spir64 target, which cannot be derived from, with the constraints of inline PTX.
class SpirWithPtx final : public clang::TargetInfo {
public:
  SpirWithPtx(clang::TargetInfo& spir, bool generic_by_default) : TargetInfo(spir), spir_(&spir) {
    std::ranges::copy(*AddrSpaceMap, spaces_);
    if (generic_by_default)
      spaces_[static_cast<unsigned>(clang::LangAS::Default)] = generic_space;
    AddrSpaceMap = &spaces_;
  }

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
  clang::LangASMap spaces_{};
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

/// Clang's table of built-ins is consulted only for a name that the program does not declare.
bool overloads_builtin(const clang::ASTContext& program) {
  const std::string_view header = weft_full_header;
  return any_of(program.getTranslationUnitDecl()->decls(), [&](const clang::Decl* declaration) {
    const clang::FunctionDecl* function = declaration->getAsFunction();
    return function && !function->isImplicit() && function->getIdentifier() &&
           (program.getLangOpts().CPlusPlus || function->hasAttr<clang::OverloadableAttr>()) &&
           header.find(" " + function->getName().str() + "(") != std::string_view::npos;
  });
}

/// The table also lacks some extensions' functions. A program that compiles has no need of them.
bool names_function_beyond_table(const clang::IdentifierTable& identifiers) {
  static const Regex names("^(intel_sub_group_|work_group_(reduce|scan_..clusive)_(logical_)?"
                           "(mul|and|or|xor)$)");
  return any_of(identifiers, [](const auto& entry) {
    return !entry.getKey().contains("_avc_") && names.match(entry.getKey());
  });
}

class Action final : public clang::EmitLLVMOnlyAction {
public:
  Action(LLVMContext& context, bool& cacheable)
      : EmitLLVMOnlyAction(&context), cacheable_(cacheable) {}

  bool needs_header() const { return needs_header_; }

private:
  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    uses_table_ = compiler.getLangOpts().DeclareOpenCLBuiltins;
    compiler.setTarget(new SpirWithPtx(compiler.getTarget(), !compiler.getLangOpts().OpenCL));
    return true;
  }

  bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatcher>(cacheable_));
    warn_of_swallowed_lines(compiler);
    accept_extension_pragmas(compiler);
    return EmitLLVMOnlyAction::BeginSourceFileAction(compiler);
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(make_lenient_consumer());
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
    return consumers.back() ? std::make_unique<clang::MultiplexConsumer>(std::move(consumers))
                            : nullptr;
  }

  void EndSourceFileAction() override {
    const clang::CompilerInstance& compiler = getCompilerInstance();
    needs_header_ = uses_table_ && compiler.hasASTContext() &&
                    (overloads_builtin(compiler.getASTContext()) ||
                     (compiler.getDiagnostics().hasErrorOccurred() &&
                      names_function_beyond_table(compiler.getASTContext().Idents)));
    EmitLLVMOnlyAction::EndSourceFileAction();
  }

  bool& cacheable_;
  bool uses_table_ = false;
  bool needs_header_ = false;
};

std::shared_ptr<clang::CompilerInvocation> make_invocation(ArrayRef<std::string> arguments,
                                                           StringRef file, raw_ostream& log) {
  SmallVector<const char*> pointers;
  for (const std::string& argument : arguments)
    pointers.push_back(argument.c_str());
  pointers.push_back("-");

  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::DiagnosticOptions plain;
  clang::TextDiagnosticPrinter printer(log, plain);
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), plain, &printer, false);
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, pointers, diagnostics))
    throw OptionError("the compiler rejects these options");
  // Set here, because the name may begin with a dash.
  clang::FrontendInputFile& input = invocation->getFrontendOpts().Inputs.front();
  input = {file, input.getKind()};
  // Clang would look for its own header in the working directory first.
  for (std::string& header : invocation->getPreprocessorOpts().Includes)
    header.insert(0, builtin_header_folder + std::string("/"));
  return invocation;
}

bool execute(clang::FrontendAction& action, ArrayRef<std::string> arguments, StringRef file,
             IntrusiveRefCntPtr<vfs::FileSystem> files, std::string& messages,
             std::unique_ptr<raw_pwrite_stream> output = nullptr) {
  raw_string_ostream log(messages);
  clang::CompilerInstance compiler(make_invocation(arguments, file, log));
  compiler.setVirtualFileSystem(std::move(files));
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));
  compiler.setVerboseOutputStream(log);
  compiler.setOutputStream(std::move(output));
  return compiler.ExecuteAction(action);
}

} // namespace

std::unique_ptr<Module> compile_source(LLVMContext& context, const BuildRequest& request,
                                       const BuildOptions& options, BuildReply& reply) {
  const auto files = source_files(request, reply.dependencies);
  bool needs_header = false;
  const auto compile = [&](BuiltinSource builtins, std::string& log) {
    Action action(context, reply.cacheable);
    log.clear();
    const bool success = execute(action, clang_arguments(request, options, builtins),
                                 request.source_name, files, log);
    needs_header = action.needs_header();
    return success ? action.takeModule() : nullptr;
  };
  // The table takes no time to load; the full header takes a great deal.
  std::unique_ptr<Module> module = compile(BuiltinSource::table, reply.log);
  if (!needs_header)
    return module;
  module = compile(BuiltinSource::header, reply.log);
  if (module || !options.standard.starts_with("CL1"))
    return module;
  // The program may have its own function with the name of an extension's.
  std::string log;
  module = compile(BuiltinSource::header_of_own_version, log);
  if (module)
    reply.log = log;
  return module;
}

std::unique_ptr<Module> compile_c_file(LLVMContext& context, const std::string& path,
                                       const BuildRequest& request, const BuildOptions& options,
                                       BuildReply& reply) {
  Action action(context, reply.cacheable);
  const bool success = execute(action, c_arguments(request, options), path,
                               source_files(request, reply.dependencies), reply.log);
  return success ? action.takeModule() : nullptr;
}

Bytes compile_for_host(const std::string& source) {
  cpu_architecture.initialise();
  constexpr const char* name = "/calls.c";
  const auto files = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  files->addFile(name, 0, MemoryBuffer::getMemBuffer(source));
  SmallString<0> object;
  std::string log;
  clang::EmitObjAction action;
  if (!execute(action,
               {"-triple", cpu_architecture.triple, "-target-feature", cpu_architecture.feature,
                "-x", "c", "-O1", "-pic-level", "2", "-fno-builtin", "-relaxed-aliasing",
                "-funwind-tables=2"},
               name, files, log, std::make_unique<raw_svector_ostream>(object)))
    throw CompileError("internal error: cannot compile the calls into C:\n" + log);
  return Bytes(object);
}

} // namespace weft::compiler
