// weft-clang-spirv OPTIONS <FILE.cl >FILE.spv: what `clang --target=spirv64` does, on a machine
// that has Clang's library but neither its program nor its headers. The options are those of -cc1.
#include "builtins/embedded.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/FrontendTool/Utils.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/VirtualFileSystem.h>

int main(int argc, char** argv) {
  using namespace llvm;
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();

  const auto headers = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  headers->addFile("/headers/opencl-c-base.h", 0, MemoryBuffer::getMemBuffer(weft_base_header));
  std::vector<const char*> arguments{"-triple",
                                     "spirv64",

                                     "-disable-llvm-verifier",
                                     "-disable-free",
                                     "-discard-value-names",
                                     "-vectorize-loops",
                                     "-vectorize-slp",
                                     "-finclude-default-header",
                                     "-fdeclare-opencl-builtins",
                                     "-I/headers",
                                     "-o",
                                     "-",
                                     "-x",
                                     "cl",
                                     "-"};
  arguments.insert(arguments.end(), argv + 1, argv + argc);

  clang::CompilerInstance parser, compiler;
  parser.setVirtualFileSystem(headers);
  parser.createDiagnostics();
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                                 parser.getDiagnostics()))
    return 2;
  compiler.setVirtualFileSystem(headers);
  compiler.createDiagnostics();
  return clang::ExecuteCompilerInvocation(&compiler) ? 0 : 2;
}
