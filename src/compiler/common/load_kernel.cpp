#include "compiler/common/load_kernel.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/compile_error.hpp"

#include <llvm/Bitcode/BitcodeReader.h>

namespace weft::compiler {

using namespace llvm;

std::unique_ptr<Module> load_kernel(LLVMContext& context, const CodeRequest& request) {
  Expected<std::unique_ptr<Module>> loaded =
      getLazyBitcodeModule(MemoryBufferRef(request.module, request.kernel), context);
  if (!loaded)
    throw CompileError("error: the module is damaged: " + toString(loaded.takeError()));
  std::unique_ptr<Module> module = std::move(*loaded);
  Function* kernel = module->getFunction(request.kernel);
  if (!kernel || kernel->isDeclaration() || kernel->getCallingConv() != CallingConv::SPIR_KERNEL)
    throw CompileError("error: the program has no kernel '" + request.kernel + "'");

  reachable_functions(*kernel);
  for (Function& function : *module)
    if (function.isMaterializable())
      function.deleteBody();
  if (llvm::Error error = module->materializeAll())
    throw CompileError("error: the module is damaged: " + toString(std::move(error)));
  return module;
}

} // namespace weft::compiler
