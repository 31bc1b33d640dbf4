#pragma once

#include "support/os/descriptor.hpp"

#include <string>
#include <string_view>

namespace weft {

/// A shared object loaded from memory, so that no folder needs to be writable or executable.
class SharedObject {
public:
  /// Throws Error.
  explicit SharedObject(std::string_view image);
  ~SharedObject();
  SharedObject(const SharedObject&) = delete;
  SharedObject& operator=(const SharedObject&) = delete;

  /// Throws Error.
  void* symbol(const std::string& name) const;

private:
  void* handle_ = nullptr;
  KeptDescriptor file_;
};

} // namespace weft
