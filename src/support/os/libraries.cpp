#include "support/os/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

namespace weft {

Library::Library(const char* name, Load load)
    : handle_(dlopen(name, (load == Load::now ? RTLD_NOW : RTLD_LAZY) |
                               (load == Load::never ? RTLD_NOLOAD : 0))) {}

std::filesystem::path Library::path() const {
  link_map* object = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&object));
  return object->l_name;
}

std::string Library::last_error() {
  const char* const text = dlerror();
  return text ? text : "";
}

void* Library::address_of(const char* symbol) const {
  return handle_ ? dlsym(handle_, symbol) : nullptr;
}

bool has_library(std::string_view part_of_path) {
  const auto matches = [](dl_phdr_info* library, size_t /*size*/, void* wanted) -> int {
    return std::string_view(library->dlpi_name).find(*static_cast<std::string_view*>(wanted)) !=
           std::string_view::npos;
  };
  return dl_iterate_phdr(matches, &part_of_path) != 0;
}

} // namespace weft
