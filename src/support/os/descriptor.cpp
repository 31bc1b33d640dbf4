#include "support/os/descriptor.hpp"

#include <optional>
#include <sys/stat.h>
#include <unistd.h>

namespace weft {
namespace {

std::optional<std::pair<uint64_t, uint64_t>> identity_of(const Descriptor& file) {
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0)
    return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

} // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0)
    close(number_);
}

void KeptDescriptor::keep(Descriptor descriptor) {
  if (!still_ours())
    descriptor_.release();
  descriptor_ = std::move(descriptor);
  identity_ = identity_of(descriptor_).value_or(identity_);
}

bool KeptDescriptor::still_ours() const {
  return identity_of(descriptor_) == identity_;
}

} // namespace weft
