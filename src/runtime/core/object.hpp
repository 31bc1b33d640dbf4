// What lies behind a handle: the loader's dispatch table, a type tag and a reference count.
#pragma once

#include "runtime/core/opencl.hpp"

#include <atomic>
#include <cstdint>
#include <utility>

namespace weft {

/// Defined beside the entry points.
struct DispatchTable;
extern const DispatchTable dispatch_table;

enum class Tag : uint32_t {
  destroyed = 0,
  platform = 0x57454600,
  device,
  context,
  queue,
  memory,
  sampler,
  program,
  kernel,
  event,
  command_buffer,
  dispatch,
};

struct Handle {
  const DispatchTable* dispatch = &dispatch_table;
  volatile Tag tag = Tag::destroyed; ///< Volatile, so that the destructor's store is kept
};

} // namespace weft

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): Khronos's names
struct _cl_platform_id : weft::Handle {};
struct _cl_device_id : weft::Handle {};
struct _cl_context : weft::Handle {};
struct _cl_command_queue : weft::Handle {};
struct _cl_mem : weft::Handle {};
struct _cl_sampler : weft::Handle {};
struct _cl_program : weft::Handle {};
struct _cl_kernel : weft::Handle {};
struct _cl_event : weft::Handle {};
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace weft {

/// Under `weft check`, the memory is kept for a while, so that a stale handle is recognised.
void free_object(void* object) noexcept;

/// Starts with one reference, which belongs to its maker.
template <class Base, Tag own_tag>
class Object : public Base {
public:
  static constexpr Tag expected_tag = own_tag;

  Object() { this->tag = own_tag; }
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() { this->tag = Tag::destroyed; }
  static void* operator new(size_t size) { return ::operator new(size); }
  static void operator delete(void* object) { free_object(object); }

  Base* handle() { return this; }
  /// The caller then sees all that those who have released it did before.
  uint32_t references() const { return references_.load(std::memory_order_acquire); }
  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete this;
  }

private:
  std::atomic<uint32_t> references_ = 1;
};

/// Owns one reference.
template <class T>
class Ref {
public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_)
      object_->retain();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.leak()) {}
  template <class Derived>
  Ref(Ref<Derived>&& other) noexcept : object_(other.leak()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_)
      object_->release();
  }

  static Ref adopt(T* object) {
    Ref ref;
    ref.object_ = object;
    return ref;
  }
  /// Hands the reference to the caller.
  T* leak() { return std::exchange(object_, nullptr); }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

private:
  T* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>::adopt(new T(std::forward<Arguments>(arguments)...));
}

} // namespace weft
