#include "compiler/ptx/backend.hpp"

#include "compiler/common/compile_error.hpp"

namespace weft::compiler::ptx {

KernelCode generate(LoweredKernel /*kernel*/, const CodeRequest& /*request*/) {
  throw CompileError("there is no PTX back end");
}

std::vector<NamedPass> named_passes() {
  return {};
}

} // namespace weft::compiler::ptx
