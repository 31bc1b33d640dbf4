#include "cli/output_file.hpp"

#include "support/files.hpp"

#include <fmt/format.h>

#include <unistd.h>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

/// Unlike fs::canonical, it follows a link to a file that is yet to be made.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path))
    path = path.parent_path() / fs::read_symlink(path);
  return fs::absolute(path);
}

} // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  const bool existed = access(path_.c_str(), F_OK) == 0;
  Stream stream = open(path_, "ae");
  target_ = follow_links(path_);
  if (!existed)
    fs::remove(target_);
  else if (!fs::is_regular_file(target_) || access(target_.parent_path().c_str(), W_OK) != 0)
    irreplaceable_ = std::move(stream);
}

void OutputFile::write(const std::function<void(std::FILE*)>& print) {
  if (irreplaceable_) {
    std::ignore = ftruncate(fileno(irreplaceable_.get()), 0);
    return fill(std::move(irreplaceable_), print);
  }
  const fs::path draft = target_.parent_path() / fmt::format(".weft-draft-{}", getpid());
  Stream stream = open(draft, "wxe");
  try {
    if (fs::exists(target_))
      fs::permissions(draft, fs::status(target_).permissions());
    fill(std::move(stream), print);
    fs::rename(draft, target_);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

OutputFile::Stream OutputFile::open(const fs::path& path, const char* mode) const {
  Stream stream(std::fopen(path.c_str(), mode), std::fclose);
  if (!stream)
    throw_system_error(fmt::format("cannot write '{}'", path_.native()));
  return stream;
}

void OutputFile::fill(Stream stream, const std::function<void(std::FILE*)>& print) const {
  try {
    print(stream.get());
  } catch (const std::system_error& error) {
    if (std::ferror(stream.get()) == 0)
      throw;
    errno = error.code().value();
  }
  if (std::ferror(stream.get()) != 0 || std::fclose(stream.release()) != 0)
    throw_system_error(fmt::format("cannot write '{}'", path_.native()));
}

} // namespace weft::cli
