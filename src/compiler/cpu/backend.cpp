#include "compiler/cpu/backend.hpp"

#include "compiler/common/compile_error.hpp"

namespace weft::compiler::cpu {

KernelCode generate(LoweredKernel /*kernel*/, const CodeRequest& /*request*/) {
  throw CompileError("there is no CPU back end");
}

} // namespace weft::compiler::cpu
