// What the files about images share. A format is cl_channel_order << 16 | cl_channel_type.
//
// These stay calls until a kernel is compiled, when a constant format or sampler leaves only its
// own case of each.
#pragma once

#include "hooks.h"
#include "library.h"

typedef const private ImageDescriptor* Image;

// Colours are passed as bits: those of floats, unless the channels are unnormalised integers.

BUILTIN uint __weft_pixel_size(uint format);

// The nearest pixel of the image; with `border`, the border colour for a position outside it.
BUILTIN uint4 __weft_read_pixel(Image image, uint format, int3 position, bool border);

// Does nothing for a position outside the image.
BUILTIN void __weft_write_pixel(Image image, uint format, int3 position, uint4 colour);

// Accesses to pixels of 8 and 16 bytes. A target whose images are always aligned to their pixels
// can do better.
BUILTIN uint2 __weft_load_pixel8(const global uchar* address);
BUILTIN uint4 __weft_load_pixel16(const global uchar* address);
BUILTIN void __weft_store_pixel8(global uchar* address, uint2 bits);
BUILTIN void __weft_store_pixel16(global uchar* address, uint4 bits);

// The first `dimensions` coordinates go through the sampler; `layer` is for an array.
BUILTIN uint4 __weft_sample_nearest(Image image, uint format, uint sampler, float3 coordinates,
                                    int dimensions, int layer);
BUILTIN float4 __weft_sample(Image image, uint format, uint sampler, float3 coordinates,
                             int dimensions, int layer);

HELPER uint addressing_of(uint sampler) {
  return sampler & 0xe;
}
