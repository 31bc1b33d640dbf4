#include "runtime/memory/image_format.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <string_view>

namespace weft {
namespace {

/// The channels in the order in which memory holds them; x is padding.
std::string_view channels(cl_channel_order order) {
  switch (order) {
  case CL_R:
  case CL_INTENSITY:
  case CL_LUMINANCE:
  case CL_DEPTH:
    return "r";
  case CL_A:
    return "a";
  case CL_Rx:
    return "rx";
  case CL_RG:
    return "rg";
  case CL_RA:
    return "ra";
  case CL_RGx:
    return "rgx";
  case CL_RGB:
  case CL_sRGB:
    return "rgb";
  case CL_RGBx:
  case CL_sRGBx:
    return "rgbx";
  case CL_RGBA:
  case CL_sRGBA:
    return "rgba";
  case CL_BGRA:
  case CL_sBGRA:
    return "bgra";
  case CL_ARGB:
    return "argb";
  case CL_ABGR:
    return "abgr";
  default:
    return "";
  }
}

/// Zero for the types that pack several channels in one word.
uint32_t channel_size(cl_channel_type type) {
  switch (type) {
  case CL_SNORM_INT8:
  case CL_UNORM_INT8:
  case CL_SIGNED_INT8:
  case CL_UNSIGNED_INT8:
    return 1;
  case CL_SNORM_INT16:
  case CL_UNORM_INT16:
  case CL_SIGNED_INT16:
  case CL_UNSIGNED_INT16:
  case CL_HALF_FLOAT:
    return 2;
  case CL_SIGNED_INT32:
  case CL_UNSIGNED_INT32:
  case CL_FLOAT:
    return 4;
  default:
    return 0;
  }
}

template <class T>
uint32_t normalise(float value) {
  constexpr float lowest = std::is_signed_v<T> ? -1 : 0;
  if (std::isnan(value))
    return 0;
  return std::lrint(std::clamp(value, lowest, 1.0F) * std::numeric_limits<T>::max());
}

template <class T>
uint32_t saturate(int64_t value) {
  return std::clamp<int64_t>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

uint32_t pack_channel(cl_channel_type type, uint32_t bits) {
  const auto real = std::bit_cast<float>(bits);
  switch (type) {
  case CL_SNORM_INT8:
    return normalise<int8_t>(real);
  case CL_SNORM_INT16:
    return normalise<int16_t>(real);
  case CL_UNORM_INT8:
    return normalise<uint8_t>(real);
  case CL_UNORM_INT16:
    return normalise<uint16_t>(real);
  case CL_SIGNED_INT8:
    return saturate<int8_t>(static_cast<int32_t>(bits));
  case CL_SIGNED_INT16:
    return saturate<int16_t>(static_cast<int32_t>(bits));
  case CL_UNSIGNED_INT8:
    return saturate<uint8_t>(bits);
  case CL_UNSIGNED_INT16:
    return saturate<uint16_t>(bits);
  case CL_HALF_FLOAT:
    return cl_half_from_float(real, CL_HALF_RTE);
  default:
    return bits;
  }
}

float to_srgb(float linear) {
  return static_cast<float>(linear <= 0.0031308 ? 12.92 * linear
                                                : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

} // namespace

uint32_t pixel_size(cl_image_format format) {
  const auto [order, type] = format;
  const bool is_rgb = order == CL_RGB || order == CL_RGBx;
  if (type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555)
    return is_rgb ? 2 : 0;
  if (type == CL_UNORM_INT_101010)
    return is_rgb ? 4 : 0;
  if (type == CL_UNORM_INT_101010_2)
    return order == CL_RGBA ? 4 : 0;
  return channels(order).size() * channel_size(type);
}

std::vector<cl_image_format> supported_formats(cl_mem_object_type type, cl_mem_flags flags) {
  std::vector<cl_image_format> formats;
  const auto add = [&](std::initializer_list<cl_channel_order> orders,
                       std::initializer_list<cl_channel_type> types) {
    for (const cl_channel_order order : orders)
      for (const cl_channel_type channel_type : types)
        formats.push_back({order, channel_type});
  };
  add({CL_R, CL_RG, CL_RGBA}, {CL_UNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT8, CL_SNORM_INT16,
                               CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32, CL_UNSIGNED_INT8,
                               CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT, CL_FLOAT});
  add({CL_BGRA, CL_ARGB}, {CL_UNORM_INT8, CL_SNORM_INT8, CL_SIGNED_INT8, CL_UNSIGNED_INT8});
  add({CL_A, CL_INTENSITY, CL_LUMINANCE}, {CL_UNORM_INT8, CL_UNORM_INT16, CL_HALF_FLOAT, CL_FLOAT});
  if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
    add({CL_DEPTH}, {CL_UNORM_INT16, CL_FLOAT});
  // Kernels write sRGB only with cl_khr_srgb_image_writes.
  if (!(flags & (CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE | CL_MEM_KERNEL_READ_AND_WRITE)))
    add({CL_sRGBA, CL_sBGRA}, {CL_UNORM_INT8});
  return formats;
}

std::array<std::byte, 16> pack_pixel(cl_image_format format, const void* colour) {
  const auto [order, type] = format;
  std::array<uint32_t, 4> rgba{};
  std::memcpy(rgba.data(), colour, order == CL_DEPTH ? sizeof(float) : sizeof rgba);
  if (order == CL_sRGBA || order == CL_sBGRA)
    for (size_t i = 0; i < 3; ++i)
      rgba[i] = std::bit_cast<uint32_t>(to_srgb(std::bit_cast<float>(rgba[i])));

  std::array<std::byte, 16> pixel{};
  std::byte* next = pixel.data();
  for (const char channel : channels(order)) {
    const uint32_t bits = pack_channel(type, rgba[std::string_view("rgba").find(channel)]);
    std::memcpy(next, &bits, channel_size(type));
    next += channel_size(type);
  }
  return pixel;
}

} // namespace weft
