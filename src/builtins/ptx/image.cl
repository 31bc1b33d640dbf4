// Reading 2D images of 8-bit channels through the texture units. They filter with 8-bit weights,
// which would be too coarse for wider channels. devices/cuda/textures.cpp makes the textures.
#include "image.h"

DECLARE_IMAGE_HOOKS(read_only image2d_t)

PURE int __weft_textures_ready(void);

// The back end turns this into the card's instruction.
PURE float4 __weft_read_texture(ulong texture, float x, float y);

// The handles follow the fields that all devices use.
HELPER ulong texture_of(Image image, bool linear) {
  return ((const private ulong*)(image + 1))[linear];
}

HELPER bool has_texture(uint format) {
  const uint order = format >> 16;
  return __weft_textures_ready() && (format & 0xffff) == CLK_UNORM_INT8 &&
         (order == CLK_RGBA || order == CLK_BGRA || order == CLK_R);
}

HELPER float4 colour_of(float4 channels, uint format) {
  if (format >> 16 == CLK_R)
    return (float4)(channels.x, 0, 0, 1);
  return format >> 16 == CLK_BGRA ? channels.zyxw : channels;
}

HELPER float4 read_pixel(Image image, uint format, int2 position, bool border) {
  if (!has_texture(format))
    return as_float4(__weft_read_pixel(image, format, (int3)(position, 0), border));
  const float4 channels = __weft_read_texture(texture_of(image, false), position.x, position.y);
  const bool outside = (uint)position.x >= image->width | (uint)position.y >= image->height;
  return colour_of(border & outside ? 0 : channels, format);
}

BUILTIN float4 read_imagef(read_only image2d_t image, int2 position) {
  return read_pixel(__weft_image_descriptor(image), __weft_image_format(image), position, false);
}

BUILTIN float4 read_imagef(read_only image2d_t image, sampler_t sampler, int2 position) {
  return read_pixel(__weft_image_descriptor(image), __weft_image_format(image), position,
                    addressing_of(__weft_sampler_flags(sampler)) == CLK_ADDRESS_CLAMP);
}

BUILTIN float4 read_imagef(read_only image2d_t handle, sampler_t sampler, float2 position) {
  const Image image = __weft_image_descriptor(handle);
  const uint format = __weft_image_format(handle), flags = __weft_sampler_flags(sampler);
  const bool clamps_to_edge =
      addressing_of(flags) == CLK_ADDRESS_CLAMP_TO_EDGE || addressing_of(flags) == CLK_ADDRESS_NONE;
  if (!has_texture(format) || !clamps_to_edge)
    return __weft_sample(image, format, flags, (float3)(position, 0), 2, 0);
  if (flags & CLK_NORMALIZED_COORDS_TRUE)
    position *= (float2)(image->width, image->height);
  const bool linear = flags & CLK_FILTER_LINEAR;
  // Which pixel is nearest is specified exactly, so it is not left to the card's fixed point.
  position = linear ? position : floor(position);
  return colour_of(__weft_read_texture(texture_of(image, linear), position.x, position.y), format);
}

// The card's copy of an image is aligned to its pixels.

BUILTIN uint2 __weft_load_pixel8(const global uchar* address) {
  return *(const global uint2*)address;
}

BUILTIN uint4 __weft_load_pixel16(const global uchar* address) {
  return *(const global uint4*)address;
}

BUILTIN void __weft_store_pixel8(global uchar* address, uint2 bits) {
  *(global uint2*)address = bits;
}

BUILTIN void __weft_store_pixel16(global uchar* address, uint4 bits) {
  *(global uint4*)address = bits;
}
