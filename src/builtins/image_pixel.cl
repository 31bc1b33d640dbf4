// One pixel between memory and a colour, for each format.
#include "image.h"

HELPER uint order_of(uint format) {
  return format >> 16;
}

HELPER uint type_of(uint format) {
  return format & 0xffff;
}

HELPER uint channel_count(uint format) {
  const uint order = order_of(format);
  if (order == CLK_RG || order == CLK_RA)
    return 2;
  const bool single = order == CLK_R || order == CLK_A || order == CLK_INTENSITY ||
                      order == CLK_LUMINANCE || order == CLK_DEPTH;
  return single ? 1 : 4;
}

HELPER uint channel_size(uint format) {
  const uint type = type_of(format);
  if (type == CLK_FLOAT || type == CLK_SIGNED_INT32 || type == CLK_UNSIGNED_INT32)
    return 4;
  const bool byte = type == CLK_UNORM_INT8 || type == CLK_SNORM_INT8 || type == CLK_SIGNED_INT8 ||
                    type == CLK_UNSIGNED_INT8;
  return byte ? 1 : 2;
}

BUILTIN uint __weft_pixel_size(uint format) {
  return channel_count(format) * channel_size(format);
}

HELPER global uchar* address_of(Image image, uint3 position, uint pixel_size) {
  // Two factors of 32 bits are one instruction in a vector. A row of 4 GiB is an image's only one.
  return image->pixels + position.z * image->slice_pitch +
         (ulong)position.y * (uint)image->row_pitch + (ulong)position.x * pixel_size;
}

HELPER bool is_inside(Image image, uint3 position) {
  return (position.x < image->width) & (position.y < image->height) & (position.z < image->depth);
}

BUILTIN uint2 __weft_load_pixel8(const global uchar* address) {
  return vload2(0, (const global uint*)address);
}

BUILTIN uint4 __weft_load_pixel16(const global uchar* address) {
  return vload4(0, (const global uint*)address);
}

BUILTIN void __weft_store_pixel8(global uchar* address, uint2 bits) {
  vstore2(bits, 0, (global uint*)address);
}

BUILTIN void __weft_store_pixel16(global uchar* address, uint4 bits) {
  vstore4(bits, 0, (global uint*)address);
}

HELPER uint4 load_words(const global uchar* address, uint pixel_size) {
  switch (pixel_size) {
  case 1:
    return (uint4)(*address, 0, 0, 0);
  case 2:
    return (uint4)(*(const global ushort*)address, 0, 0, 0);
  case 4:
    return (uint4)(*(const global uint*)address, 0, 0, 0);
  case 8:
    return (uint4)(__weft_load_pixel8(address), 0, 0);
  default:
    return __weft_load_pixel16(address);
  }
}

HELPER void store_words(global uchar* address, uint pixel_size, uint4 words) {
  if (pixel_size == 1)
    *address = words.x;
  else if (pixel_size == 2)
    *(global ushort*)address = words.x;
  else if (pixel_size == 4)
    *(global uint*)address = words.x;
  else if (pixel_size == 8)
    __weft_store_pixel8(address, words.xy);
  else
    __weft_store_pixel16(address, words);
}

// Channels in the order of memory, from the words of a pixel.
HELPER uint4 decode(uint4 words, uint type) {
  const uint4 high_bytes = words.xxxx << (uint4)(24, 16, 8, 0);
  const uint4 high_shorts = words.xxyy << (uint4)(16, 0, 16, 0);
  const uint4 bytes = words.xxxx >> (uint4)(0, 8, 16, 24) & 0xff;
  const uint4 shorts = words.xxyy >> (uint4)(0, 16, 0, 16) & 0xffff;
#define TO_FLOAT(integers) __builtin_convertvector(as_int4(integers), float4)
  switch (type) {
  case CLK_UNORM_INT8:
    return as_uint4(TO_FLOAT(bytes) * (1.0f / UCHAR_MAX));
  case CLK_UNORM_INT16:
    return as_uint4(TO_FLOAT(shorts) * (1.0f / USHRT_MAX));
  case CLK_SNORM_INT8:
    return as_uint4(fmax(TO_FLOAT(as_int4(high_bytes) >> 24) * (1.0f / CHAR_MAX), -1.0f));
  case CLK_SNORM_INT16:
    return as_uint4(fmax(TO_FLOAT(as_int4(high_shorts) >> 16) * (1.0f / SHRT_MAX), -1.0f));
  case CLK_HALF_FLOAT:
    return as_uint4(__builtin_convertvector(as_half4(words.xy), float4));
  case CLK_UNSIGNED_INT8:
    return bytes;
  case CLK_UNSIGNED_INT16:
    return shorts;
  case CLK_SIGNED_INT8:
    return as_uint4(as_int4(high_bytes) >> 24);
  case CLK_SIGNED_INT16:
    return as_uint4(as_int4(high_shorts) >> 16);
  default:
    return words;
  }
}

// A NaN gives zero.
HELPER uint4 quantise(float4 value, float low, float scale) {
  if (low < 0)
    value = value == value ? value : 0;
  value = value > low ? value : low;
  value = value < 1 ? value : 1;
  return as_uint4(__builtin_convertvector(rint(value * scale), int4));
}

HELPER uint4 pack_bytes(uint4 channels) {
  return (uint4)(channels.x | channels.y << 8 | channels.z << 16 | channels.w << 24, 0, 0, 0);
}

HELPER uint4 pack_shorts(uint4 channels) {
  return (uint4)(channels.x | channels.y << 16, channels.z | channels.w << 16, 0, 0);
}

// The words of a pixel, from channels in the order of memory.
HELPER uint4 encode(uint4 channels, uint type) {
  const float4 reals = as_float4(channels);
  const int4 integers = as_int4(channels);
  switch (type) {
  case CLK_UNORM_INT8:
    return pack_bytes(quantise(reals, 0, UCHAR_MAX));
  case CLK_UNORM_INT16:
    return pack_shorts(quantise(reals, 0, USHRT_MAX));
  case CLK_SNORM_INT8:
    return pack_bytes(quantise(reals, -1, CHAR_MAX) & 0xff);
  case CLK_SNORM_INT16:
    return pack_shorts(quantise(reals, -1, SHRT_MAX) & 0xffff);
  case CLK_HALF_FLOAT:
    return (uint4)(as_uint2(__builtin_convertvector(reals, half4)), 0, 0);
  case CLK_UNSIGNED_INT8:
    return pack_bytes(min(channels, (uint)UCHAR_MAX));
  case CLK_UNSIGNED_INT16:
    return pack_shorts(min(channels, (uint)USHRT_MAX));
  case CLK_SIGNED_INT8:
    return pack_bytes(as_uint4(min(max(integers, CHAR_MIN), CHAR_MAX)) & 0xff);
  case CLK_SIGNED_INT16:
    return pack_shorts(as_uint4(min(max(integers, SHRT_MIN), SHRT_MAX)) & 0xffff);
  default:
    return channels;
  }
}

HELPER uint3 linear_from_srgb(uint3 bits) {
  const float3 c = as_float3(bits);
  const float3 curve = native_powr((c + 0.055f) * (1 / 1.055f), (float3)2.4f);
  return as_uint3(c <= 0.04045f ? c * (1 / 12.92f) : c < 1 ? curve : 1);
}

HELPER uint4 colour_of(uint4 channels, uint format) {
  const uint type = type_of(format);
  const uint one = type >= CLK_SIGNED_INT8 && type <= CLK_UNSIGNED_INT32 ? 1 : as_uint(1.0f);
  switch (order_of(format)) {
  case CLK_R:
  case CLK_DEPTH:
    return (uint4)(channels.x, 0, 0, one);
  case CLK_A:
    return (uint4)(0, 0, 0, channels.x);
  case CLK_RG:
    return (uint4)(channels.xy, 0, one);
  case CLK_RA:
    return (uint4)(channels.x, 0, 0, channels.y);
  case CLK_INTENSITY:
    return channels.xxxx;
  case CLK_LUMINANCE:
    return (uint4)(channels.xxx, one);
  case CLK_BGRA:
    return channels.zyxw;
  case CLK_ARGB:
    return channels.yzwx;
  case CLK_ABGR:
    return channels.wzyx;
  case CLK_sRGBA:
  case CLK_sBGRA:
    return (uint4)(linear_from_srgb(order_of(format) == CLK_sRGBA ? channels.xyz : channels.zyx),
                   channels.w);
  default:
    return channels;
  }
}

HELPER uint4 channels_of(uint4 colour, uint order) {
  switch (order) {
  case CLK_A:
    return colour.wwww;
  case CLK_RA:
    return colour.xwww;
  case CLK_BGRA:
    return colour.zyxw;
  case CLK_ARGB:
    return colour.wxyz;
  case CLK_ABGR:
    return colour.wzyx;
  default:
    return colour;
  }
}

HELPER uint clamp_index(int index, int size) {
  return __builtin_elementwise_max(__builtin_elementwise_min(index, size - 1), 0);
}

BUILTIN uint4 __weft_read_pixel(Image image, uint format, int3 position, bool border) {
  const uint pixel_size = channel_count(format) * channel_size(format);
  const uint3 nearest =
      (uint3)(clamp_index(position.x, image->width), clamp_index(position.y, image->height),
              clamp_index(position.z, image->depth));
  const uint4 words = load_words(address_of(image, nearest, pixel_size), pixel_size);
  // The border colour of every format is what a pixel of zeros gives.
  const bool blank = border & !is_inside(image, as_uint3(position));
  return colour_of(decode(blank ? 0 : words, type_of(format)), format);
}

BUILTIN void __weft_write_pixel(Image image, uint format, int3 position, uint4 colour) {
  const uint pixel_size = channel_count(format) * channel_size(format);
  const uint4 words = encode(channels_of(colour, order_of(format)), type_of(format));
  if (is_inside(image, as_uint3(position)))
    store_words(address_of(image, as_uint3(position), pixel_size), pixel_size, words);
}
