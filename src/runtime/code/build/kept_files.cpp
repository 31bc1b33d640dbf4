#include "runtime/code/build/kept_files.hpp"

#include "runtime/code/build/build_cache.hpp"
#include "support/os/files.hpp"
#include "support/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace weft {
namespace {

void keep(const std::string& name, std::string_view content) {
  try {
    make_private_directories(settings().keep_files);
    replace_file(settings().keep_files / name, content);
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "weft: WEFT_KEEP_FILES: %s\n", error.what());
  }
}

/// A kernel's name has no limit of length, and one from SPIR-V may hold any character.
std::string file_stem(std::string_view name, std::string_view key) {
  std::string stem(name.substr(0, 100));
  std::ranges::replace(stem, '/', '_');
  return fmt::format("{}-{}", stem, key.substr(0, 8));
}

} // namespace

void keep_source(const BuildRequest& request) {
  if (request.input == BuildRequest::Input::modules)
    return;
  const std::string stem = file_stem("program", request_key(request));
  keep(stem + (request.input == BuildRequest::Input::spirv ? ".spv" : ".cl"), request.source);
  if (!request.options.empty())
    keep(stem + ".options", request.options + "\n");
}

void keep_listings(const CodeRequest& request, const KernelCode& code) {
  const std::string stem = file_stem(request.kernel, request_key(request));
  if (!code.ir.empty())
    keep(stem + ".ll", code.ir);
  if (!code.assembly.empty())
    keep(stem + (request.target.kind == Target::Kind::ptx ? ".ptx" : ".s"), code.assembly);
}

} // namespace weft
