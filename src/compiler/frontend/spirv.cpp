#include "compiler/frontend/spirv.hpp"

#include "artifact/spirv_translator.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/frontend/spirv_rewrite.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <sys/mman.h>
#include <unistd.h>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr unsigned time_limit_s = 60;
constexpr unsigned memory_limit_mib = 4096;

/// A file that another process can open, and that needs no writable folder.
class MemoryFile {
public:
  MemoryFile() : descriptor_(memfd_create("weft-spirv", MFD_CLOEXEC)) {}

  int descriptor() const { return descriptor_.get(); }
  std::string path() const { return fmt::format("/proc/{}/fd/{}", getpid(), descriptor()); }
  Bytes content() const { return read_file(path()); }

private:
  Descriptor descriptor_;
};

Bytes run_translator(const Bytes& spirv) {
  const std::string program = spirv_translator();
  if (program.empty())
    throw CompileError("error: SPIR-V needs the llvm-spirv program, which is not installed");
  const MemoryFile input;
  const MemoryFile output;
  const MemoryFile messages;
  write_all(input.descriptor(), spirv, "the SPIR-V module");

  std::string failure;
  const int status = sys::ExecuteAndWait(
      program,
      {program, "-r", "--spirv-target-env=CL2.0", "--spirv-ext=+all", input.path(), "-o", "-"},
      std::nullopt, {StringRef(), output.path(), messages.path()}, time_limit_s, memory_limit_mib,
      &failure);
  if (status != 0) {
    const Bytes text = messages.content();
    throw CompileError(fmt::format("error: llvm-spirv rejects the SPIR-V module: {} {}",
                                   StringRef(text).split("PLEASE submit").first.trim().str(),
                                   failure));
  }
  return output.content();
}

} // namespace

std::unique_ptr<Module> translate_spirv(LLVMContext& context, const BuildRequest& request,
                                        const BuildOptions& options) {
  const Bytes bitcode =
      run_translator(rewrite_spirv(request.source, request.specialisation_constants));
  Expected<std::unique_ptr<Module>> module =
      parseBitcodeFile(MemoryBufferRef(bitcode, request.source_name), context);
  if (!module)
    throw CompileError("error: cannot read what llvm-spirv wrote: " + toString(module.takeError()));
  if ((*module)->getTargetTriple().getArch() != Triple::spir64)
    throw CompileError("error: the SPIR-V module must use the Physical64 addressing model");

  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(**module, &stream))
    throw CompileError("error: the SPIR-V module is not valid: " + problems);
  for (Function& function : **module)
    if (options.uniform_groups && function.getCallingConv() == CallingConv::SPIR_KERNEL)
      function.addFnAttr("uniform-work-group-size", "true");
  return std::move(*module);
}

} // namespace weft::compiler
