#include "runtime/code/build/visible_source.hpp"

#include "support/digest.hpp"
#include "support/os/files.hpp"
#include "support/os/scratch.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <deque>

namespace weft {
namespace {

namespace fs = std::filesystem;

/// Nearest first, and only so far: the working directory may be a whole home.
std::optional<fs::path> find_original(const fs::path& directory, std::string_view source) {
  unsigned entries_left = 5000;
  std::error_code ignored;
  for (std::deque<fs::path> folders{directory}; !folders.empty(); folders.pop_front())
    for (fs::directory_iterator entry(folders.front(), ignored), end; entry != end;
         entry.increment(ignored)) {
      if (entries_left-- == 0)
        return std::nullopt;
      const fs::path& path = entry->path();
      if (path.extension() == ".cl" && entry->file_size(ignored) == source.size() &&
          is_readable(path) && read_file(path) == source)
        return path;
      if (!path.filename().native().starts_with('.') && !entry->is_symlink(ignored) &&
          entry->is_directory(ignored))
        folders.push_back(path);
    }
  return std::nullopt;
}

fs::path file_with(const fs::path& directory, std::string_view source) {
  source = source.substr(0, source.find_last_not_of('\0') + 1);
  if (std::optional<fs::path> original = find_original(directory, source))
    return *original;
  return in_scratch_directory([&](const fs::path& scratch) {
    const fs::path folder = scratch / digest(source).substr(0, 12);
    make_private_directories(folder);
    replace_file(folder / "program.cl", source);
    return folder / "program.cl";
  });
}

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text)
    literal += c == '"' || c == '\\' || c == '?' || c < ' ' || c > '~'
                   ? fmt::format("\\{:03o}", static_cast<unsigned char>(c))
                   : std::string{c};
  return literal + '"';
}

} // namespace

BuildRequest with_visible_source(BuildRequest request) {
  if (request.input != BuildRequest::Input::source)
    return request;
  request.options.insert(0, "-g ");
  try {
    // Unlike another name for the source, this leaves the search for headers as it is.
    const fs::path file = file_with(request.directory, request.source);
    request.source.insert(0, fmt::format("#line 1 {}\n", c_string(file.native())));
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "weft: the source cannot be shown: %s\n", error.what());
  }
  return request;
}

} // namespace weft
