#include "artifact/spirv_translator.hpp"

#include "support/os/installation.hpp"

namespace weft {
namespace {

std::filesystem::path find_translator() {
  const std::filesystem::path path = private_directory() / "libLLVMSPIRVLib.so.22.1";
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) ? path : std::filesystem::path();
}

} // namespace

const std::filesystem::path& spirv_translator() {
  static const auto* const path = new std::filesystem::path(find_translator());
  return *path;
}

} // namespace weft
