#include "compiler/common/linker.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/target/architecture.hpp"
#include "support/os/files.hpp"

#include <lld/Common/Driver.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/MemoryBuffer.h>

LLD_HAS_DRIVER(elf)

namespace weft::compiler {
namespace {

using namespace llvm;

std::string path_of(const Descriptor& file) {
  return "/proc/self/fd/" + std::to_string(file.get());
}

void replace_all(std::string& text, const std::string& old, const std::string& fresh) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size())
    text.replace(at, old.size(), fresh);
}

} // namespace

Bytes link_shared_object(const std::vector<LinkerInput>& inputs, std::vector<std::string> options) {
  std::vector<std::string> words{
      "ld.lld",      "-shared",        "-m", cpu_architecture.linker_emulation,
      "--threads=1", "--eh-frame-hdr", "-o", "-"};
  const Descriptor output = memory_file("machine code");
  std::vector<Descriptor> files;
  for (const LinkerInput& input : inputs)
    words.push_back(path_of(files.emplace_back(memory_file("machine code", input.content))));
  std::ranges::move(options, std::back_inserter(words));
  const auto arguments = map_to_vector(words, [](const std::string& word) { return word.c_str(); });

  std::string log;
  raw_string_ostream messages(log);
  lld::Result result{};
  // lld writes a named file by renaming a temporary one, for which there may be no folder.
  with_output_to(output, [&] {
    result = lld::lldMain(arguments, messages, messages, {{lld::Gnu, &lld::elf::link}});
    outs().flush();
  });
  if (const std::error_code error = outs().error()) {
    outs().clear_error();
    errno = error.value();
    throw_system_error("cannot write machine code");
  }

  const auto image = MemoryBuffer::getFile(path_of(output));
  if (result.retCode == 0 && image)
    return Bytes((*image)->getBuffer());
  // Last to first, since one path may be the start of a later one.
  for (size_t index = inputs.size(); index-- > 0;)
    replace_all(log, path_of(files[index]), inputs[index].name);
  replace_all(log, "ld.lld: ", "");
  throw CompileError(StringRef(log).rtrim().str());
}

} // namespace weft::compiler
