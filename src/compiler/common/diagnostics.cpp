#include "compiler/common/diagnostics.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>

namespace weft::compiler {

using namespace llvm;

LoggedDiagnostics::LoggedDiagnostics(LLVMContext& context, std::string& log)
    : context_(context), log_(log) {
  context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo* diagnostic, void* data) {
        // A loop hint that was not followed is nothing that the user can act on.
        if (diagnostic->getSeverity() > DS_Warning ||
            isa<DiagnosticInfoOptimizationFailure>(diagnostic))
          return;
        auto& self = *static_cast<LoggedDiagnostics*>(data);
        self.has_errors_ |= diagnostic->getSeverity() == DS_Error;
        raw_string_ostream stream(self.log_);
        DiagnosticPrinterRawOStream printer(stream);
        stream << LLVMContext::getDiagnosticMessagePrefix(diagnostic->getSeverity()) << ": ";
        diagnostic->print(printer);
        stream << '\n';
      },
      this);
}

} // namespace weft::compiler
