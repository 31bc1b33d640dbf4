// The OpenCL C names of C++ types.
#pragma once

#include <weft/error.hpp>

#include <bit>
#include <concepts>
#include <cstdint>

namespace weft {

template <class T>
concept Scalar = std::integral<T> || std::same_as<T, float> || std::same_as<T, double>;

/// cl_float4 and its kin. cl_float3 is cl_float4.
template <class T>
concept ShortVector = std::is_union_v<T> && Scalar<std::remove_extent_t<decltype(T::s)>>;

template <ShortVector T>
using Component = std::remove_extent_t<decltype(T::s)>;

/// Empty for a type that OpenCL C does not have by itself.
template <class T>
std::string builtin_name() {
  if constexpr (std::same_as<T, bool>) {
    return "bool";
  } else if constexpr (std::integral<T>) {
    constexpr std::array names{"char", "short", "int", "long"};
    return std::string(std::is_signed_v<T> ? "" : "u") + names[std::countr_zero(sizeof(T))];
  } else if constexpr (Scalar<T>) {
    return sizeof(T) == sizeof(float) ? "float" : "double";
  } else if constexpr (ShortVector<T>) {
    return builtin_name<Component<T>>() + std::to_string(std::extent_v<decltype(T::s)>);
  } else {
    return {};
  }
}

} // namespace weft
