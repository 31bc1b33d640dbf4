// What the compiler tells the library while it lowers a kernel. No back end sees these calls.
#pragma once

#include "library.h"

// As in artifact/launch.hpp.
typedef struct {
  global uchar* pixels;
  ulong row_pitch;
  ulong slice_pitch;
  int width;
  int height;
  int depth;
  uint format;
} ImageDescriptor;

// The format is a constant if the variant knows it.
#define DECLARE_IMAGE_HOOKS(image_type)                                                            \
  PURE __attribute__((overloadable)) const private ImageDescriptor* __weft_image_descriptor(       \
      image_type image);                                                                           \
  PURE __attribute__((overloadable)) uint __weft_image_format(image_type image);

PURE uint __weft_sampler_flags(sampler_t sampler);

// As in artifact/target.hpp.
#define MAX_GROUP_SIZE 4096

// Eight bytes for each sub-group that the largest group has.
PURE local ulong* __weft_collective_scratch(void);
