#include "support/shared_object.hpp"

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

#include <CL/cl.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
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
  return fmt::format("/proc/{}/fd/{}{}", getpid(), steps, file);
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
  } catch (const std::system_error&) {
    return nullptr;
  }
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

} // namespace

SharedObject::SharedObject(std::string_view image) : handle_(load_kept_copy(image)) {
  if (handle_)
    return;
  file_ = memfd_create("weft-kernel", MFD_CLOEXEC);
  if (file_ < 0 || write(file_, image.data(), image.size()) != std::ssize(image)) {
    const std::string cause = std::system_category().message(errno);
    close(file_);
    throw load_error(cause);
  }
  handle_ = dlopen(unique_path(file_).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle_ || !descriptors_are_plentiful(file_))
    close(std::exchange(file_, -1));
  if (!handle_)
    throw load_error(dlerror());
}

SharedObject::~SharedObject() {
  dlclose(handle_);
  if (file_ >= 0)
    close(file_);
}

void* SharedObject::symbol(const std::string& name) const {
  void* const address = dlsym(handle_, name.c_str());
  if (!address)
    throw load_error("it has no " + name);
  return address;
}

} // namespace weft
