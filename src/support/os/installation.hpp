// Weft's own files, found relative to the library or program that this code is linked into.
#pragma once

#include <filesystem>

namespace weft {

/// lib/weft, which holds weft-compiler and the built-in libraries.
const std::filesystem::path& private_directory();

inline std::filesystem::path compiler_path() {
  return private_directory() / "weft-compiler";
}

inline std::filesystem::path library_path() {
  return private_directory().parent_path() / "libweft.so";
}

} // namespace weft
