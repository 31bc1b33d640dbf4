#include "support/os/shared_object.hpp"

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/os/files.hpp"
#include "support/os/limits.hpp"
#include "support/settings.hpp"

#include <CL/cl.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <atomic>
#include <cstdio>
#include <system_error>
#include <utility>

namespace weft {
namespace {

Error load_error(std::string_view cause) {
  return {CL_OUT_OF_RESOURCES, fmt::format("cannot load the program's code: {}", cause)};
}

/// The loader returns the old object for a name that it has seen, and descriptors are reused. So
/// each path spells a serial number in steps that lead nowhere.
std::string unique_path(int file) {
  static std::atomic<uint64_t> serial;
  std::string steps;
  for (uint64_t bits = serial++; bits; bits >>= 1)
    steps += bits & 1 ? "./" : "/";
  return fmt::format("{}/{}{}", descriptor_folder().native(), steps, file);
}

/// Debuggers and profilers read the code through its descriptor, but the application needs
/// descriptors more than they do.
bool descriptors_are_plentiful(int file) {
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
         rlim_t(file) < std::min<rlim_t>(limit.rlim_cur / 4, 256);
}

/// A profiler reads symbols after the process has gone, so it needs a file that stays.
void* load_kept_copy(std::string_view image) {
  if (settings().keep_files.empty())
    return nullptr;
  const std::filesystem::path path = settings().keep_files / ("code-" + digest(image) + ".so");
  try {
    if (!exists(path) || read_file(path) != image)
      replace_file(path, image);
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "weft: WEFT_KEEP_FILES: %s\n", error.what());
    return nullptr;
  }
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

} // namespace

SharedObject::SharedObject(std::string_view image) : handle_(load_kept_copy(image)) {
  if (handle_)
    return;
  try {
    Descriptor file = memory_file("machine code", image);
    handle_ = dlopen(unique_path(file.get()).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!handle_)
      throw load_error(dlerror() + note_on_memory_limit());
    if (descriptors_are_plentiful(file.get()))
      file_.keep(std::move(file));
  } catch (const std::system_error& error) {
    throw load_error(error.what());
  }
}

SharedObject::~SharedObject() {
  dlclose(handle_);
}

void* SharedObject::symbol(const std::string& name) const {
  void* const address = dlsym(handle_, name.c_str());
  if (!address)
    throw load_error("it has no " + name);
  return address;
}

} // namespace weft
