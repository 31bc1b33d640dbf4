#include "compiler/frontend/host_files.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/common/host_library.hpp"
#include "compiler/common/linker.hpp"
#include "compiler/frontend/clang.hpp"
#include "compiler/frontend/host_calls.hpp"
#include "compiler/target/architecture.hpp"
#include "support/digest.hpp"
#include "support/os/files.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELFObjectFile.h>

#include <filesystem>

namespace weft::compiler {

using namespace llvm;
namespace fs = std::filesystem;

namespace {

/// Each operand is a file's path and its content.
constexpr const char* files_metadata = "weft.host-files";
constexpr uint64_t max_file_size = 256 << 20;

[[noreturn]] void refuse(StringRef path, std::string_view reason) {
  throw CompileError(fmt::format("error: cannot link '{}': {}", path.str(), reason));
}

template <class T>
T checked(Expected<T> value, StringRef path) {
  if (!value)
    refuse(path, toString(value.takeError()));
  return std::move(*value);
}

bool is_shared(StringRef content) {
  return identify_magic(content) == file_magic::elf_shared_object;
}

bool is_for_this_cpu(const object::ObjectFile& file) {
  return file.getArch() == Triple(cpu_architecture.triple).getArch();
}

/// The rest of a program binary runs anywhere.
void refuse_foreign_library(const Module& module) {
  const NamedMDNode* const library = module.getNamedMetadata(host_library_metadata);
  if (!library)
    return;
  constexpr const char* name = "the binary's host code";
  const StringRef image = cast<MDString>(library->getOperand(0)->getOperand(0))->getString();
  if (!is_for_this_cpu(*checked(object::ObjectFile::createObjectFile({image, name}), name)))
    throw CompileError(fmt::format("error: the binary holds object files that are not for {}; "
                                   "build the program from its source",
                                   cpu_architecture.name));
}

void find_functions(StringRef path, StringRef content, StringSet<>& functions) {
  const file_magic kind = identify_magic(content);
  if (kind != file_magic::archive && kind != file_magic::elf_relocatable && !is_shared(content))
    refuse(path, "it is not an ELF object file, static library or shared library");
  const std::unique_ptr<object::Binary> binary =
      checked(object::createBinary({content, path}), path);
  if (const auto* archive = dyn_cast<object::Archive>(binary.get())) {
    if (archive->isThin())
      refuse(path, "it is a thin archive, which holds no code");
    llvm::Error error = llvm::Error::success();
    std::vector<StringRef> members;
    for (const object::Archive::Child& member : archive->children(error))
      members.push_back(expectedToOptional(member.getBuffer()).value_or(""));
    if (error)
      refuse(path, toString(std::move(error)));
    for (const StringRef member : members)
      if (identify_magic(member) == file_magic::elf_relocatable)
        find_functions(path, member, functions);
    return;
  }
  const auto& file = cast<object::ELFObjectFileBase>(*binary);
  if (!is_for_this_cpu(file))
    refuse(path, fmt::format("it is not for {}", cpu_architecture.name));
  for (const object::ELFSymbolRef symbol :
       is_shared(content) ? file.getDynamicSymbolIterators() : file.symbols())
    if ((checked(symbol.getFlags(), path) & object::SymbolRef::SF_Undefined) == 0 &&
        symbol.getBinding() != ELF::STB_LOCAL &&
        is_contained({ELF::STT_FUNC, ELF::STT_GNU_IFUNC, ELF::STT_NOTYPE}, symbol.getELFType()))
      functions.insert(checked(symbol.getName(), path));
}

std::vector<LinkerInput> take_attached_files(Module& module) {
  std::vector<LinkerInput> files;
  NamedMDNode* const list = module.getNamedMetadata(files_metadata);
  if (!list)
    return files;
  // Several objects of one program may be compiled with the same options.
  for (const MDNode* file : SetVector<MDNode*>(list->op_begin(), list->op_end()))
    files.push_back({cast<MDString>(file->getOperand(0))->getString().str(),
                     cast<MDString>(file->getOperand(1))->getString().str()});
  module.eraseNamedMetadata(list);
  return files;
}

/// An empty library whose name is the path of the real one, which then loads wherever it lies and
/// whatever it calls itself. The loader returns the old library for a name that it has seen, so the
/// path spells a digest of the content in steps that lead nowhere.
Bytes stand_in_for(const LinkerInput& library) {
  const fs::path path = library.name;
  std::string name = path.parent_path().string() + "/";
  for (const char digit : digest(library.content).substr(0, 24))
    name += digit % 2 != 0 ? "./" : "/";
  return link_shared_object({{"nothing", "!<arch>\n"}},
                            {"-soname=" + name + path.filename().string()});
}

Bytes link_library(std::vector<LinkerInput> files, Bytes entry) {
  files.insert(files.begin(), {"the kernels' calls", std::move(entry)});
  // Objects that were compiled for a program, not for a library, reach their own variables
  // directly.
  std::vector<std::string> options{"-Bsymbolic", "--gc-sections", "--as-needed"};
  append_range(options, system_libraries());
  options.emplace_back("--no-undefined");
  Bytes library = link_shared_object(files, options);
  if (none_of(files, [](const LinkerInput& file) { return is_shared(file.content); }))
    return library;

  // The first link has shown that every symbol is defined.
  options.pop_back();
  for (LinkerInput& file : files)
    if (is_shared(file.content))
      file.content = stand_in_for(file);
  return link_shared_object(files, options);
}

} // namespace

void attach_host_files(Module& module, const BuildRequest& request, const BuildOptions& options,
                       BuildReply& reply) {
  for (const std::string& name : options.host_files) {
    const fs::path path = fs::path(request.directory) / name;
    std::error_code error;
    const uint64_t size = fs::file_size(path, error);
    if (error)
      refuse(name, error.message());
    if (size > max_file_size)
      refuse(name, fmt::format("it is larger than the limit of {} MiB", max_file_size >> 20));
    const Bytes content = read_file(path);
    reply.dependencies.push_back({path, digest(content)});
    StringSet<> ignored;
    find_functions(name, content, ignored);
    LLVMContext& context = module.getContext();
    module.getOrInsertNamedMetadata(files_metadata)
        ->addOperand(MDNode::get(
            context, {MDString::get(context, path.native()), MDString::get(context, content)}));
  }
}

void link_host_files(Module& module) {
  refuse_foreign_library(module);
  std::vector<LinkerInput> files = take_attached_files(module);
  StringSet<> in_objects, in_shared;
  for (const LinkerInput& file : files)
    find_functions(file.name, file.content, is_shared(file.content) ? in_shared : in_objects);
  SmallVector<Function*> called;
  for (Function& function : module)
    if (function.isDeclaration() && function.getName() != "printf" &&
        (in_objects.contains(function.getName()) || in_shared.contains(function.getName())))
      called.push_back(&function);
  if (called.empty())
    return;

  const Bytes library = link_library(
      std::move(files), compile_for_host(route_through_host_entry(called, in_objects)));
  LLVMContext& context = module.getContext();
  module.getOrInsertNamedMetadata(host_library_metadata)
      ->addOperand(MDNode::get(context, MDString::get(context, library)));
}

} // namespace weft::compiler
