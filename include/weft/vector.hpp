#pragma once

#include <weft/device.hpp>
#include <weft/future.hpp>

#include <span>

namespace weft {

/// What kernels may do with a vector. The host may always read and write it.
enum class Access : cl_mem_flags {
  read_write = CL_MEM_READ_WRITE,
  read_only = CL_MEM_READ_ONLY,
  write_only = CL_MEM_WRITE_ONLY,
};

/// Bytes on a device. Copies share them.
class Memory {
public:
  Memory(const Device& device, size_t count, size_t element_size, Access access,
         const void* data = nullptr)
      : device_(device), bytes_(count * element_size), access_(access) {
    if (count > SIZE_MAX / element_size)
      throw Error(CL_INVALID_BUFFER_SIZE, std::to_string(count) + " elements are too many");
    if (bytes_ > 0)
      handle_ =
          detail::create("clCreateBuffer", clReleaseMemObject, clCreateBuffer, device.context(),
                         static_cast<cl_mem_flags>(access) | (data ? CL_MEM_COPY_HOST_PTR : 0),
                         bytes_, const_cast<void*>(data));
  }

  /// Shares the application's own buffer, which must belong to the device's context.
  Memory(cl_mem raw, const Device& device)
      : device_(device), bytes_(detail::info<size_t>(clGetMemObjectInfo, raw, CL_MEM_SIZE)),
        access_(Access{detail::info<cl_mem_flags>(clGetMemObjectInfo, raw, CL_MEM_FLAGS) &
                       (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)}) {
    if (detail::info<cl_context>(clGetMemObjectInfo, raw, CL_MEM_CONTEXT) != device.context())
      throw Error(CL_INVALID_CONTEXT, "the buffer belongs to another context than the device's");
    check(clRetainMemObject(raw), "clRetainMemObject");
    handle_ = detail::own(raw, clReleaseMemObject);
  }

  const Device& device() const { return device_; }
  size_t bytes() const { return bytes_; }
  Access access() const { return access_; }
  /// Null if it is empty.
  cl_mem raw() const { return handle_.get(); }

  /// The memory at `to` must last until the event is ready.
  Event read_bytes(void* to, size_t offset, size_t count) const {
    cl_event event = nullptr;
    if (count > 0)
      check(clEnqueueReadBuffer(device_.queue(), raw(), CL_FALSE, offset, count, to, 0, nullptr,
                                &event),
            "clEnqueueReadBuffer");
    return Event(event);
  }

private:
  Device device_;
  size_t bytes_;
  Access access_;
  detail::Handle<cl_mem> handle_;
};

/// A vector's elements in the host's memory, for as long as this lives.
template <class T>
class Mapped : public std::span<T> {
public:
  explicit Mapped(const Memory& memory)
      : std::span<T>(map(memory), memory.bytes() / sizeof(T)), memory_(memory) {}
  ~Mapped() {
    if (memory_.raw())
      clEnqueueUnmapMemObject(memory_.device().queue(), memory_.raw(),
                              const_cast<std::remove_const_t<T>*>(this->data()), 0, nullptr,
                              nullptr);
  }
  Mapped(const Mapped&) = delete;
  Mapped& operator=(const Mapped&) = delete;

private:
  static T* map(const Memory& memory) {
    if (!memory.raw())
      return nullptr;
    cl_int code = CL_SUCCESS;
    void* data = clEnqueueMapBuffer(memory.device().queue(), memory.raw(), CL_TRUE,
                                    std::is_const_v<T> ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE,
                                    0, memory.bytes(), 0, nullptr, nullptr, &code);
    check(code, "clEnqueueMapBuffer");
    return static_cast<T*>(data);
  }

  Memory memory_;
};

template <class T>
class Vector : public Memory {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>,
                "a Vector's elements must be plain data, and not bool");

public:
  /// The elements start with no particular value.
  explicit Vector(size_t size, const Device& device = {}, Access access = Access::read_write)
      : Memory(device, size, sizeof(T), access) {}

  /// A copy of any contiguous range.
  explicit Vector(std::span<const T> values, const Device& device = {},
                  Access access = Access::read_write)
      : Memory(device, values.size(), sizeof(T), access, values.data()) {}

  Vector(std::initializer_list<T> values) : Vector(std::span(values.begin(), values.size())) {}

  Vector(cl_mem raw, const Device& device) : Memory(raw, device) {}

  size_t size() const { return bytes() / sizeof(T); }

  Future<std::vector<T>> read_later() const {
    auto values = std::make_unique<std::vector<T>>(size());
    const Event event = read_bytes(values->data(), 0, size() * sizeof(T));
    return {event, std::move(values)};
  }

  std::vector<T> read() const { return read_later().get(); }

  void write(std::span<const T> values) {
    if (values.size() != size())
      throw Error(CL_INVALID_VALUE, "writing " + std::to_string(values.size()) +
                                        " elements to a vector of " + std::to_string(size()));
    if (raw())
      check(clEnqueueWriteBuffer(device().queue(), raw(), CL_TRUE, 0, values.size_bytes(),
                                 values.data(), 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
  }

  Mapped<T> map() { return Mapped<T>(*this); }
  Mapped<const T> view() const { return Mapped<const T>(*this); }
};

template <class Range, class... Rest>
  requires requires(const Range& range) { std::span(range); }
Vector(const Range&, Rest...)
    -> Vector<typename decltype(std::span(std::declval<const Range&>()))::value_type>;

/// Rows that lie end to end.
template <class T>
class Matrix : public Vector<T> {
public:
  Matrix(size_t rows, size_t columns, const Device& device = {}, Access access = Access::read_write)
      : Vector<T>(area(rows, columns), device, access), rows_(rows), columns_(columns) {}

  Matrix(size_t rows, size_t columns, std::span<const T> values, const Device& device = {},
         Access access = Access::read_write)
      : Matrix(rows, columns, device, access) {
    this->write(values);
  }

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }

private:
  static size_t area(size_t rows, size_t columns) {
    return columns && rows > SIZE_MAX / columns ? SIZE_MAX : rows * columns;
  }

  size_t rows_;
  size_t columns_;
};

} // namespace weft
