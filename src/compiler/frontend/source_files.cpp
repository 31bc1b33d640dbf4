#include "compiler/frontend/source_files.hpp"

#include "builtins/embedded.hpp"
#include "support/digest.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>

namespace weft::compiler {

using namespace llvm;

namespace {

class RecordingFileSystem final : public vfs::ProxyFileSystem {
public:
  explicit RecordingFileSystem(std::vector<Dependency>& dependencies)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), dependencies_(dependencies) {}

  ErrorOr<vfs::Status> status(const Twine& path) override { return record(path); }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine& path) override {
    if (const ErrorOr<vfs::Status> status = record(path); !status)
      return status.getError();
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  ErrorOr<vfs::Status> record(const Twine& path) {
    ErrorOr<vfs::Status> status = ProxyFileSystem::status(path);
    // Reading a pipe or a device may never end.
    if (status && status->isOther())
      return std::make_error_code(std::errc::not_supported);
    SmallString<256> absolute;
    path.toVector(absolute);
    if ((status && status->isDirectory()) || makeAbsolute(absolute) ||
        absolute.starts_with(builtin_header_folder) || !seen_.insert(absolute).second)
      return status;
    Dependency& dependency = dependencies_.emplace_back(absolute.str().str());
    if (const auto content = getUnderlyingFS().getBufferForFile(absolute))
      dependency.digest = digest((*content)->getBuffer());
    return status;
  }

  std::vector<Dependency>& dependencies_;
  StringSet<> seen_;
};

/// Applications join files, each of which may begin with a byte-order mark. A file may end in a
/// NUL, or in DOS's mark for the end.
std::unique_ptr<MemoryBuffer> clean_text(StringRef text) {
  std::string clean;
  for (const StringRef part : split(text.rtrim(StringRef("\0\x1a", 2)), "\n\xEF\xBB\xBF")) {
    clean += part;
    clean += '\n';
  }
  return MemoryBuffer::getMemBufferCopy(clean);
}

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> source_files(const BuildRequest& request,
                                                 std::vector<Dependency>& dependencies) {
  const auto disk = makeIntrusiveRefCnt<RecordingFileSystem>(dependencies);
  if (request.directory.empty() || disk->setCurrentWorkingDirectory(request.directory))
    std::ignore = disk->setCurrentWorkingDirectory("/");
  const auto memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  const auto files = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(disk);
  files->pushOverlay(memory);

  memory->addFile(Twine(builtin_header_folder) + "/opencl-c-base.h", 0,
                  MemoryBuffer::getMemBuffer(weft_base_header));
  memory->addFile(Twine(builtin_header_folder) + "/opencl-c.h", 0,
                  MemoryBuffer::getMemBuffer(weft_full_header));
  for (StringRef name = weft_c_headers; !name.empty();) {
    const StringRef text = name.end() + 1;
    memory->addFile(Twine(c_header_folder) + "/" + name, 0, MemoryBuffer::getMemBuffer(text));
    name = text.end() + 1;
  }
  memory->addFile(request.source_name, 0, clean_text(request.source));
  for (const auto& [name, text] : request.headers)
    if (!name.empty())
      memory->addFile(name, 0, clean_text(StringRef(text).split('\0').first));
  return files;
}

} // namespace weft::compiler
