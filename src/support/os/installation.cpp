#include "support/os/installation.hpp"

#include <dlfcn.h>
#include <link.h>

namespace weft {
namespace {

namespace fs = std::filesystem;

fs::path own_file() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &info, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool is_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  return fs::canonical(is_library ? object->l_name : "/proc/self/exe", ignored);
}

fs::path find_private_directory() {
  const fs::path own_folder = own_file().parent_path();
  std::error_code ignored;
  for (fs::path folder = own_folder; folder.has_relative_path(); folder = folder.parent_path())
    if (fs::is_directory(folder / "lib/weft", ignored))
      return folder / "lib/weft";
  return own_folder / "weft";
}

/// The library may have been loaded by a relative path, and the application may change directory.
[[gnu::constructor]] void resolve_at_load() {
  private_directory();
}

} // namespace

const fs::path& private_directory() {
  static const auto* const directory = new fs::path(find_private_directory());
  return *directory;
}

} // namespace weft
