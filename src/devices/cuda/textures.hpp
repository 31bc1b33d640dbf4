#pragma once

#include "artifact/program_info.hpp"
#include "devices/cuda/releaser.hpp"
#include "runtime/device/task.hpp"

#include <map>

namespace weft::cuda {

/// Texture objects over images' own memory, for the formats that builtins/ptx/image.cl reads so.
class Textures {
public:
  explicit Textures(Releaser& releaser) : releaser_(releaser) {}

  /// Puts their handles into the descriptors in an argument block. False if an image can have none,
  /// because of its alignment or size. Needs the card's context to be current.
  bool attach(const KernelInfo& kernel, std::span<std::byte> arguments);

  /// Drops those in memory that is being freed.
  void forget(Address address, uint64_t size) noexcept;

private:
  using Shape = std::array<uint64_t, 5>; ///< The address comes first
  using Handles = std::array<uint64_t, 2>;

  Handles find(const ImageDescriptor& image, unsigned channels);

  Releaser& releaser_;
  std::mutex mutex_;
  std::map<Shape, Handles> known_;
};

} // namespace weft::cuda
