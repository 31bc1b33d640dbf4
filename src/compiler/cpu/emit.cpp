#include "compiler/cpu/emit.hpp"

#include "compiler/common/compile_error.hpp"

#include <lld/Common/Driver.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

struct CodegenListener : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& info) override {
    raw_string_ostream stream(errors);
    DiagnosticPrinterRawOStream printer(stream);
    if (const auto* stack = dyn_cast<DiagnosticInfoResourceLimit>(&info))
      stack_bytes += stack->getResourceSize();
    else if (info.getSeverity() == DS_Error)
      info.print(printer);
    return true;
  }

  uint64_t stack_bytes = 0;
  std::string errors;
};

Bytes run_codegen(Module& module, TargetMachine& machine, CodeGenFileType type) {
  SmallString<0> output;
  raw_svector_ostream stream(output);
  legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    throw CompileError("internal error: LLVM cannot write code for this processor");
  passes.run(module);
  return Bytes(output);
}

class MemoryFile {
public:
  MemoryFile() : file_(memfd_create("weft-link", MFD_CLOEXEC)) {
    if (file_ < 0)
      throw CompileError("cannot create a file in memory for the linker");
  }
  ~MemoryFile() { close(file_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return file_; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(file_); }

private:
  int file_;
};

bool has_undefined_symbols(const Bytes& image) {
  const auto file = cantFail(object::ObjectFile::createObjectFile({image, "kernel"}));
  return any_of(file->symbols(), [](const object::SymbolRef& symbol) {
    return cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined;
  });
}

std::string library_path(const char* name) {
  link_map* map = nullptr;
  void* const library = dlopen(name, RTLD_LAZY);
  if (!library || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0)
    throw CompileError(std::string("cannot find ") + name);
  return map->l_name;
}

Bytes link_object(const Bytes& object) {
  const MemoryFile input, output;
  raw_fd_ostream(input.descriptor(), false) << object;

  std::vector<std::string> words{"ld.lld",      "-shared",
                                 "--threads=1", "--no-undefined",
                                 "--as-needed", "--eh-frame-hdr",
                                 "-znorelro",   "--no-rosegment",
                                 "-o",          "-",
                                 input.path()};
  // Where the processor lacks an instruction, such as fma or a conversion to half, LLVM calls one.
  if (has_undefined_symbols(object))
    for (const char* library : {"libm.so.6", "libgcc_s.so.1", "libc.so.6"})
      words.push_back(library_path(library));
  const auto arguments = map_to_vector(words, [](const std::string& word) { return word.c_str(); });

  // lld writes a named file by renaming a temporary one, for which there may be no folder.
  const int standard_output = dup(STDOUT_FILENO);
  dup2(output.descriptor(), STDOUT_FILENO);
  std::string log;
  raw_string_ostream messages(log);
  const lld::Result result =
      lld::lldMain(arguments, messages, messages, {{lld::Gnu, &lld::elf::link}});
  outs().flush();
  dup2(standard_output, STDOUT_FILENO);
  close(standard_output);

  const auto image = MemoryBuffer::getFile(output.path());
  if (result.retCode != 0 || !image)
    throw CompileError(log);
  return Bytes((*image)->getBuffer());
}

} // namespace

void emit_shared_object(Module& module, TargetMachine& machine, bool listings, KernelCode& code) {
  LLVMContext& context = module.getContext();
  auto owned_listener = std::make_unique<CodegenListener>();
  CodegenListener& listener = *owned_listener;
  auto previous_handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::move(owned_listener));
  const scope_exit restore([&] { context.setDiagnosticHandler(std::move(previous_handler)); });

  if (listings) {
    raw_string_ostream(code.ir) << module;
    code.assembly = run_codegen(*CloneModule(module), machine, CodeGenFileType::AssemblyFile);
  }
  for (Function& function : module)
    if (!function.isDeclaration())
      function.addFnAttr("warn-stack-size", "0");
  const Bytes object = run_codegen(module, machine, CodeGenFileType::ObjectFile);
  if (!listener.errors.empty())
    throw CompileError(listener.errors);
  code.cpu.stack_bytes = listener.stack_bytes;
  code.image = link_object(object);
}

} // namespace weft::compiler::cpu
