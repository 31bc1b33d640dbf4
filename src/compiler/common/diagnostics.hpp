#pragma once

#include <llvm/IR/LLVMContext.h>

#include <string>

namespace weft::compiler {

/// While it lives, LLVM's errors and warnings go to a log. By default an error ends the process.
class LoggedDiagnostics {
public:
  LoggedDiagnostics(llvm::LLVMContext& context, std::string& log);
  LoggedDiagnostics(const LoggedDiagnostics&) = delete;
  LoggedDiagnostics& operator=(const LoggedDiagnostics&) = delete;
  ~LoggedDiagnostics() { context_.setDiagnosticHandlerCallBack(nullptr); }

  bool has_errors() const { return has_errors_; }

private:
  llvm::LLVMContext& context_;
  std::string& log_;
  bool has_errors_ = false;
};

} // namespace weft::compiler
