// Shared libraries, which stay loaded for good.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weft {

class Library {
public:
  enum class Load {
    now,    ///< Fails if any of its symbols is undefined
    lazily, ///< Finds each function when it is first called
    never   ///< Fails unless the process has loaded it already
  };

  Library(const char* name, Load load);

  explicit operator bool() const { return handle_ != nullptr; }
  /// Null if the symbol or the library is missing.
  template <class Pointer = void*>
  Pointer find(const char* symbol) const {
    return reinterpret_cast<Pointer>(address_of(symbol));
  }
  /// Of one that was found.
  std::filesystem::path path() const;

  /// Why this thread's last load or search has failed.
  static std::string last_error();

private:
  void* address_of(const char* symbol) const;

  void* handle_;
};

/// Whether the process has loaded a library with this in its path.
bool has_library(std::string_view part_of_path);

} // namespace weft
