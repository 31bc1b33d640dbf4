#pragma once

#include <weft/error.hpp>

#include <memory>

namespace weft::detail {

/// Shares one reference to an OpenCL object.
template <class Raw>
using Handle = std::shared_ptr<std::remove_pointer_t<Raw>>;

/// Takes over a reference.
template <class Raw>
Handle<Raw> own(Raw raw, cl_int (*release)(Raw)) {
  return raw ? Handle<Raw>(raw, release) : nullptr;
}

/// Calls a function whose last parameter receives the error code, and owns what it makes.
template <class Raw, class Function, class... Arguments>
Handle<Raw> create(const char* name, cl_int (*release)(Raw), Function function,
                   Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  Handle<Raw> made = own(function(arguments..., &code), release);
  check(code, name);
  return made;
}

template <class T, class Query, class... Arguments>
T info(Query query, Arguments... arguments) {
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    size_t size = 0;
    check(query(arguments..., 0, nullptr, &size), "a query");
    value.resize(size);
    check(query(arguments..., size, value.data(), nullptr), "a query");
    value.resize(std::char_traits<char>::length(value.c_str()));
  } else {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles
    check(query(arguments..., sizeof(T), &value, nullptr), "a query");
  }
  return value;
}

} // namespace weft::detail
