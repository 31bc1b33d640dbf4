#include "devices/cuda/textures.hpp"

#include <CL/cl.h>

#include <cstring>

namespace weft::cuda {
namespace {

/// 0 for a format that textures do not serve.
unsigned channels_of(uint32_t format) {
  if ((format & 0xffff) != CL_UNORM_INT8)
    return 0;
  const uint32_t order = format >> 16;
  if (order == CL_RGBA || order == CL_BGRA)
    return 4;
  return order == CL_R ? 1 : 0;
}

} // namespace

Textures::Handles Textures::find(const ImageDescriptor& image, unsigned channels) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] =
      known_.try_emplace({image.address, image.row_pitch, image.width, image.height, channels});
  Handles& handles = entry->second;
  const TextureResource resource{.address = image.address,
                                 .channels = channels,
                                 .width = image.width,
                                 .height = image.height,
                                 .pitch = image.row_pitch};
  for (int linear = 0; is_new && linear < 2; ++linear) {
    const TextureSampling sampling{.linear = linear};
    if (driver().cuTexObjectCreate(&handles[linear], &resource, &sampling, nullptr) !=
        Result::success)
      handles[linear] = 0;
  }
  return handles;
}

bool Textures::attach(const KernelInfo& kernel, std::span<std::byte> arguments) {
  for (const ArgumentInfo& argument : kernel.arguments) {
    if (argument.kind != ArgumentInfo::Kind::image ||
        argument.image_type != CL_MEM_OBJECT_IMAGE2D ||
        argument.access != CL_KERNEL_ARG_ACCESS_READ_ONLY)
      continue;
    ImageDescriptor image;
    std::memcpy(&image, &arguments[argument.offset], sizeof image);
    const unsigned channels = channels_of(image.format);
    if (!channels)
      continue;
    const auto [nearest, linear] = find(image, channels);
    if (!nearest || !linear)
      return false;
    image.nearest_texture = nearest;
    image.linear_texture = linear;
    std::memcpy(&arguments[argument.offset], &image, sizeof image);
  }
  return true;
}

void Textures::forget(Address address, uint64_t size) noexcept {
  std::vector<uint64_t> dropped;
  {
    const std::lock_guard lock(mutex_);
    const auto last = known_.lower_bound({address + size});
    for (auto entry = known_.lower_bound({address}); entry != last; entry = known_.erase(entry))
      dropped.insert(dropped.end(), entry->second.begin(), entry->second.end());
  }
  for (const uint64_t texture : dropped)
    if (texture)
      releaser_.release([texture] { driver().cuTexObjectDestroy(texture); });
}

} // namespace weft::cuda
