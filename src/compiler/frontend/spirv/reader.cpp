#include "compiler/frontend/spirv/reader.hpp"

#include "artifact/spirv_translator.hpp"
#include "compiler/common/compile_error.hpp"
#include "support/os/children.hpp"
#include "support/os/libraries.hpp"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Verifier.h>

#include <map>
#include <sstream>
#include <unordered_map>

namespace weft::compiler::spirv {

using namespace llvm;

namespace {

/// The library comes without headers. This is the layout of SPIRV::TranslatorOpts in release 22.1,
/// which the library's file name pins. The options that are left out are off when they are zero.
struct Options {
  uint32_t newest_version = 0x10600;
  std::map<uint32_t, std::optional<bool>> extensions;
  bool promotes_variables = false;
  bool names_arguments = true;
  std::unordered_map<uint32_t, uint64_t> specialisations;
  uint32_t instruction_set = 0;
  uint32_t built_ins = 1; ///< Those of OpenCL C 2.0, whose atomics keep their orders and scopes
  uint32_t contraction = 0;
  std::optional<SmallVector<StringRef, 4>> unknown_intrinsics;
  bool allows_extra_expressions = false;
  uint32_t debug_instruction_set = 1;
  std::array<bool, 4> writer_choices{};
  std::array<std::optional<uint32_t>, 4> variant_device;
  std::vector<uint32_t> variant_features, variant_capabilities;
  std::string variant_output;
  bool specialises_variants = false;
  uint32_t built_in_format = 0;
  bool uses_llvm_target = false;
};

class Translator {
public:
  Translator() : library_(spirv_translator().c_str(), Library::Load::now) {
    find(enable_extensions_, "_ZN5SPIRV14TranslatorOpts19enableAllExtensionsEv");
    find(read_, "_ZN4llvm9readSpirvERNS_11LLVMContextERKN5SPIRV14TranslatorOptsERSiRPNS_6ModuleERNS"
                "t7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE");
    bool* names_own_source = nullptr;
    find(names_own_source, "_ZN5SPIRV34SPIRVDbgErrorMsgIncludesSourceInfoE");
    *names_own_source = false;
  }

  /// Null if it fails.
  Module* read(LLVMContext& context, const Bytes& bytes, std::string& message) const {
    Options options;
    enable_extensions_(options);
    std::istringstream stream(bytes);
    Module* module = nullptr;
    return read_(context, options, stream, module, message) ? module : nullptr;
  }

private:
  template <class Pointer>
  void find(Pointer& pointer, const char* symbol) {
    pointer = library_.find<Pointer>(symbol);
    if (!pointer)
      throw CompileError(
          fmt::format("error: cannot load the SPIR-V reader: {}", Library::last_error()));
  }

  Library library_;
  void (*enable_extensions_)(Options&) = nullptr;
  bool (*read_)(LLVMContext&, const Options&, std::istream&, Module*&, std::string&) = nullptr;
};

/// The reader takes well under a second for each MiB.
unsigned time_limit(const Bytes& module) {
  constexpr unsigned least = 3, per_mib = 20;
  return least + static_cast<unsigned>(per_mib * module.size() >> 20);
}

/// SPIR-V may mark the life of whatever a pointer leads to, and LLVM only that of a variable.
void drop_indirect_lifetimes(Module& module) {
  for (Function& function : module)
    for (llvm::Instruction& instruction : make_early_inc_range(instructions(function)))
      if (instruction.isLifetimeStartOrEnd() && !isa<AllocaInst>(instruction.getOperand(0)))
        instruction.eraseFromParent();
}

/// Writes bitcode, or else messages, to `output`.
bool translate(const Translator& translator, const Bytes& bytes, int output) noexcept {
  LLVMContext context;
  std::string message;
  raw_string_ostream problems(message);
  Module* module = translator.read(context, bytes, message);
  if (module)
    drop_indirect_lifetimes(*module);
  bool faulty_debug_info = false;
  const bool valid = module && !verifyModule(*module, &problems, &faulty_debug_info);
  raw_fd_ostream stream(output, false);
  if (valid && faulty_debug_info)
    StripDebugInfo(*module);
  if (valid)
    WriteBitcodeToFile(*module, stream);
  else
    stream << message;
  stream.flush();
  return valid && !stream.has_error();
}

} // namespace

Bytes read_with_khronos_library(const Bytes& module) {
  if (spirv_translator().empty())
    throw CompileError("error: this installation of Weft has no SPIR-V reader");
  static const Translator translator;
  const auto [succeeded, output, death] = collect_from_child(
      time_limit(module), [&](int pipe) { return translate(translator, module, pipe); });
  if (!succeeded)
    throw ReaderFailure(death.empty() ? StringRef(output).trim().str() : death);
  // The library may have printed warnings first.
  return output.substr(std::min(output.find("BC\xC0\xDE"), output.size()));
}

} // namespace weft::compiler::spirv
