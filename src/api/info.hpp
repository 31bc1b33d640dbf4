#pragma once

#include "runtime/core/require.hpp"

#include "runtime/core/opencl.hpp"

#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

namespace weft {

/// Answers a get-info query. The type of a value is always named, since its size is the answer's.
class InfoWriter {
public:
  InfoWriter(size_t capacity, void* value, size_t* size_ret)
      : capacity_(capacity), value_(value), size_ret_(size_ret) {}

  template <class T>
  void put(const std::type_identity_t<T>& value) const {
    bytes(&value, sizeof(T)); // NOLINT(bugprone-sizeof-expression): handles are pointers
  }

  template <class T>
  void list(const std::vector<T>& values) const {
    bytes(values.data(), values.size() * sizeof(T)); // NOLINT(bugprone-sizeof-expression)
  }

  void text(const std::string& text) const { bytes(text.c_str(), text.size() + 1); }

  void bytes(const void* data, size_t size) const {
    reserve(size);
    if (value_ && size != 0)
      std::memcpy(value_, data, size);
  }

  /// For an answer that is not simply copied.
  void reserve(size_t size) const {
    require(!value_ || capacity_ >= size, CL_INVALID_VALUE,
            "param_value_size is {}, but the value has {} bytes", capacity_, size);
    if (size_ret_)
      *size_ret_ = size;
  }

private:
  size_t capacity_;
  void* value_;
  size_t* size_ret_;
};

/// Vendors' names start here, and those of most extensions.
constexpr cl_uint first_extension_name = 0x2000;

[[noreturn]] inline void unknown_query(cl_uint name, bool may_be_extension = false) {
  const std::string message = fmt::format("param_name {:#x} is not a query of this call", name);
  throw may_be_extension || name >= first_extension_name ? Error::unknown(CL_INVALID_VALUE, message)
                                                         : Error(CL_INVALID_VALUE, message);
}

} // namespace weft
