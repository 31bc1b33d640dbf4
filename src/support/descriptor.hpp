#pragma once

#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace weft {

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
  ~Descriptor() {
    if (number_ >= 0)
      close(number_);
  }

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

  void keep(Descriptor descriptor) {
    if (!still_ours())
      descriptor_.release();
    descriptor_ = std::move(descriptor);
    if (descriptor_)
      fstat(get(), &identity_);
  }

  int get() const { return descriptor_.get(); }

  bool still_ours() const {
    struct stat now{};
    return descriptor_ && fstat(get(), &now) == 0 && now.st_dev == identity_.st_dev &&
           now.st_ino == identity_.st_ino;
  }

private:
  Descriptor descriptor_;
  struct stat identity_{};
};

} // namespace weft
