#include "compiler/common/linker.hpp"

#include "compiler/common/compile_error.hpp"
#include "support/files.hpp"

#include <lld/Common/Driver.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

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
      "ld.lld", "-shared", "-melf_x86_64", "--threads=1", "--eh-frame-hdr", "-o", "-"};
  const Descriptor output = memory_file("machine code");
  std::vector<Descriptor> files;
  for (const LinkerInput& input : inputs)
    words.push_back(path_of(files.emplace_back(memory_file("machine code", input.content))));
  std::ranges::move(options, std::back_inserter(words));
  const auto arguments = map_to_vector(words, [](const std::string& word) { return word.c_str(); });

  // lld writes a named file by renaming a temporary one, for which there may be no folder.
  const int standard_output = dup(STDOUT_FILENO);
  dup2(output.get(), STDOUT_FILENO);
  std::string log;
  raw_string_ostream messages(log);
  const lld::Result result =
      lld::lldMain(arguments, messages, messages, {{lld::Gnu, &lld::elf::link}});
  outs().flush();
  dup2(standard_output, STDOUT_FILENO);
  close(standard_output);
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

std::vector<std::string> system_libraries() {
  std::vector<std::string> paths;
  for (const char* name : {"libm.so.6", "libgcc_s.so.1", "libc.so.6", "ld-linux-x86-64.so.2"}) {
    link_map* map = nullptr;
    void* const library = dlopen(name, RTLD_LAZY);
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0)
      throw CompileError(std::string("cannot find ") + name);
    paths.emplace_back(map->l_name);
  }
  return paths;
}

} // namespace weft::compiler
