#pragma once

#include <cstdint>
#include <utility>

namespace weft {

constexpr int standard_input = 0;
constexpr int standard_output = 1;

/// Owns a file descriptor.
class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

private:
  int number_ = -1;
};

/// A descriptor that is kept for long. A daemon closes all that it does not know, and the number
/// may then come to name one of its own files.
class KeptDescriptor {
public:
  KeptDescriptor() = default;
  KeptDescriptor(const KeptDescriptor&) = delete;
  KeptDescriptor& operator=(const KeptDescriptor&) = delete;
  ~KeptDescriptor() { keep({}); }

  void keep(Descriptor descriptor);
  int get() const { return descriptor_.get(); }
  bool still_ours() const;

private:
  Descriptor descriptor_;
  std::pair<uint64_t, uint64_t> identity_; ///< The device and the inode
};

} // namespace weft
