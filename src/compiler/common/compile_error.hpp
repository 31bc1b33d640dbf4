#pragma once

#include <stdexcept>

namespace weft::compiler {

/// A fault in the user's program; the message goes to the build log. LLVM is built without
/// exceptions, so this is never thrown from a callback of LLVM's.
class CompileError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace weft::compiler
