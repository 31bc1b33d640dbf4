// Checking a C++ argument against a kernel's parameter.
#pragma once

#include <weft/types.hpp>
#include <weft/vector.hpp>

#include <utility>

namespace weft {

/// The argument for a `local T*` parameter.
template <class T>
struct Local {
  size_t count;
};

namespace detail {

class Parameter {
public:
  Parameter(cl_kernel kernel, cl_uint index)
      : kernel_(kernel), index_(index), name_(query<std::string>(CL_KERNEL_ARG_NAME)),
        type_(query<std::string>(CL_KERNEL_ARG_TYPE_NAME)),
        space_(query<cl_uint>(CL_KERNEL_ARG_ADDRESS_QUALIFIER)),
        is_const_(query<cl_bitfield>(CL_KERNEL_ARG_TYPE_QUALIFIER) & CL_KERNEL_ARG_TYPE_CONST) {}

  bool is_output() const { return space_ == CL_KERNEL_ARG_ADDRESS_GLOBAL && !is_const_; }

  template <class T>
  void set(const Vector<T>& vector, const Device& device) const {
    if (!type_.ends_with('*') || space_ == CL_KERNEL_ARG_ADDRESS_LOCAL || !matches<T>())
      refuse("a vector of " + describe<T>());
    if (vector.device() != device)
      refuse("a vector of another Device");
    if (vector.access() == Access::read_only && is_output())
      refuse("a read-only vector, unless it is const");
    if (vector.access() == Access::write_only && !is_output())
      refuse("a write-only vector, since it is const");
    set(vector.raw(), device);
  }

  template <class T>
  void set(const Local<T>& local, const Device& /*device*/) const {
    if (space_ != CL_KERNEL_ARG_ADDRESS_LOCAL || !matches<T>())
      refuse("local memory of " + describe<T>());
    set_bytes(local.count * sizeof(T), nullptr);
  }

  template <class T>
    requires(!std::derived_from<T, Memory>)
  void set(const T& value, const Device& /*device*/) const {
    constexpr bool is_handle = std::same_as<T, cl_mem> || std::same_as<T, cl_sampler>;
    static_assert(is_handle || (std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> &&
                                !std::is_array_v<T>),
                  "a kernel takes Vector, Matrix, Local, numbers and plain structs: put host data "
                  "in a weft::Vector");
    if constexpr (std::integral<T>)
      if (set_integer<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>(
              value))
        return;
    if (!is_handle && (space_ != CL_KERNEL_ARG_ADDRESS_PRIVATE || !matches<T>()))
      refuse(describe<T>());
    set_bytes(sizeof(T), &value); // NOLINT(bugprone-sizeof-expression)
  }

private:
  template <class T>
  T query(cl_kernel_arg_info what) const {
    return info<T>(clGetKernelArgInfo, kernel_, index_, what);
  }

  template <class T>
  static std::string describe() {
    const std::string name = builtin_name<T>();
    return name.empty() ? "a struct of " + std::to_string(sizeof(T)) + " bytes" : name;
  }

  /// Nothing is known of a name that the program defined, so that matches any type.
  template <class T>
  bool matches() const {
    std::string wanted = type_.substr(0, type_.find('*'));
    if (wanted.ends_with('3'))
      wanted.back() = '4';
    const std::string scalar = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
    const bool is_builtin =
        std::string_view(" char uchar short ushort int uint long ulong float double ")
            .find(' ' + scalar + ' ') != std::string_view::npos;
    return !is_builtin || wanted == builtin_name<T>();
  }

  /// An integer serves any integer parameter that can hold its value.
  template <class... Wanted, class T>
  bool set_integer(T given) const {
    const auto value = +given;
    const auto attempt = [&]<class To>(To converted) {
      if (type_ != builtin_name<To>())
        return false;
      if (!std::in_range<To>(value))
        refuse(std::to_string(value));
      set_bytes(sizeof converted, &converted);
      return true;
    };
    return (attempt(static_cast<Wanted>(value)) || ...);
  }

  void set_bytes(size_t size, const void* value) const {
    if (const cl_int code = clSetKernelArg(kernel_, index_, size, value))
      refuse("this value of " + std::to_string(size) + " bytes", code);
  }

  [[noreturn]] void refuse(const std::string& given, cl_int code = CL_INVALID_ARG_VALUE) const {
    throw Error(code, "argument '" + name_ + "' of kernel '" +
                          info<std::string>(clGetKernelInfo, kernel_, CL_KERNEL_FUNCTION_NAME) +
                          "' is " + type_ + ", and cannot take " + given);
  }

  cl_kernel kernel_;
  cl_uint index_;
  std::string name_;
  std::string type_;
  cl_uint space_;
  bool is_const_;
};

} // namespace detail
} // namespace weft
