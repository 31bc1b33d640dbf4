// The image functions, for each type of image and of colour.
#include "image.h"

#define IMAGE __weft_image_descriptor(image), __weft_image_format(image)

// For each shape, its coordinates `c` as three, of which the last is the layer of an array.
#define WIDEN_1D(T, c) (T##3)(c, 0, 0)
#define WIDEN_1D_ARRAY(T, c) (T##3)(c.x, 0, c.y)
#define WIDEN_2D(T, c) (T##3)(c, 0)
#define WIDEN_3D(T, c) c.xyz

HELPER int layer_of(Image image, float layer) {
  return fmin(fmax(rint(layer), 0.0f), (float)(image->depth - 1));
}

// The layer of an array is clamped whatever the sampler says.
HELPER uint4 read_at(Image image, uint format, uint sampler, int3 position, int dimensions) {
  if (dimensions < 3)
    position.z = max(min(position.z, image->depth - 1), 0);
  return __weft_read_pixel(image, format, position, addressing_of(sampler) == CLK_ADDRESS_CLAMP);
}

#define FROM_BITS_f(bits) as_float4(bits)
#define FROM_BITS_h(bits) convert_half4(as_float4(bits))
#define FROM_BITS_i(bits) as_int4(bits)
#define FROM_BITS_ui(bits) (bits)
#define TO_BITS_f(colour) as_uint4((float4)(colour))
#define TO_BITS_h(colour) as_uint4(convert_float4(colour))
#define TO_BITS_i(colour) as_uint4(colour)
#define TO_BITS_ui(colour) (colour)
#define SAMPLE_f(...) as_uint4(__weft_sample(__VA_ARGS__))
#define SAMPLE_h SAMPLE_f
#define SAMPLE_i __weft_sample_nearest
#define SAMPLE_ui __weft_sample_nearest

// `part` picks the components that the colour has; N is the width of the coordinates.
#define READ(access, kind, Colour, part, Type, N, widen)                                           \
  BUILTIN Colour read_image##kind(access Type image, int##N c) {                                   \
    return FROM_BITS_##kind(__weft_read_pixel(IMAGE, widen(int, c), false)).part;                  \
  }

#define WRITE(access, kind, Colour, Type, N, widen)                                                \
  BUILTIN void write_image##kind(access Type image, int##N c, Colour colour) {                     \
    __weft_write_pixel(IMAGE, widen(int, c), TO_BITS_##kind(colour));                              \
  }

#define UNSAMPLED(kind, Colour, part, Type, N, widen, ...)                                         \
  READ(read_only, kind, Colour, part, Type, N, widen)                                              \
  READ(read_write, kind, Colour, part, Type, N, widen)                                             \
  WRITE(write_only, kind, Colour, Type, N, widen)                                                  \
  WRITE(read_write, kind, Colour, Type, N, widen)

#define SAMPLED(kind, Colour, part, Type, N, widen, dimensions, is_array)                          \
  UNSAMPLED(kind, Colour, part, Type, N, widen)                                                    \
  BUILTIN Colour read_image##kind(read_only Type image, sampler_t sampler, int##N c) {             \
    return FROM_BITS_##kind(                                                                       \
               read_at(IMAGE, __weft_sampler_flags(sampler), widen(int, c), dimensions))           \
        .part;                                                                                     \
  }                                                                                                \
  BUILTIN Colour read_image##kind(read_only Type image, sampler_t sampler, float##N c) {           \
    const float3 all = widen(float, c);                                                            \
    const int layer = is_array ? layer_of(__weft_image_descriptor(image), all.z) : 0;              \
    return FROM_BITS_##kind(                                                                       \
               SAMPLE_##kind(IMAGE, __weft_sampler_flags(sampler), all, dimensions, layer))        \
        .part;                                                                                     \
  }

#define FOR_COLOURS(F, ...)                                                                        \
  F(f, float4, xyzw, __VA_ARGS__)                                                                  \
  F(h, half4, xyzw, __VA_ARGS__) F(i, int4, xyzw, __VA_ARGS__) F(ui, uint4, xyzw, __VA_ARGS__)

#define FOR_ACCESSES(F, Type) F(read_only Type) F(write_only Type) F(read_write Type)
#define EXTENT(name) __weft_image_descriptor(image)->name

#define QUERIES_1D(Type)                                                                           \
  DECLARE_IMAGE_HOOKS(Type)                                                                        \
  BUILTIN int get_image_channel_order(Type image) {                                                \
    return __weft_image_format(image) >> 16;                                                       \
  }                                                                                                \
  BUILTIN int get_image_channel_data_type(Type image) {                                            \
    return __weft_image_format(image) & 0xffff;                                                    \
  }                                                                                                \
  BUILTIN int get_image_width(Type image) {                                                        \
    return EXTENT(width);                                                                          \
  }

#define QUERIES_2D(Type)                                                                           \
  QUERIES_1D(Type)                                                                                 \
  BUILTIN int get_image_height(Type image) {                                                       \
    return EXTENT(height);                                                                         \
  }                                                                                                \
  BUILTIN int2 get_image_dim(Type image) {                                                         \
    return (int2)(EXTENT(width), EXTENT(height));                                                  \
  }

#define QUERIES_3D(Type)                                                                           \
  QUERIES_1D(Type)                                                                                 \
  BUILTIN int get_image_height(Type image) {                                                       \
    return EXTENT(height);                                                                         \
  }                                                                                                \
  BUILTIN int get_image_depth(Type image) {                                                        \
    return EXTENT(depth);                                                                          \
  }                                                                                                \
  BUILTIN int4 get_image_dim(Type image) {                                                         \
    return (int4)(EXTENT(width), EXTENT(height), EXTENT(depth), 0);                                \
  }

#define ARRAY_SIZE(Type)                                                                           \
  BUILTIN size_t get_image_array_size(Type image) {                                                \
    return EXTENT(depth);                                                                          \
  }

FOR_ACCESSES(QUERIES_1D, image1d_t)
FOR_ACCESSES(QUERIES_1D, image1d_buffer_t)
FOR_ACCESSES(QUERIES_1D, image1d_array_t)
FOR_ACCESSES(QUERIES_2D, image2d_t)
FOR_ACCESSES(QUERIES_2D, image2d_depth_t)
FOR_ACCESSES(QUERIES_2D, image2d_array_t)
FOR_ACCESSES(QUERIES_2D, image2d_array_depth_t)
FOR_ACCESSES(QUERIES_3D, image3d_t)
FOR_ACCESSES(ARRAY_SIZE, image1d_array_t)
FOR_ACCESSES(ARRAY_SIZE, image2d_array_t)
FOR_ACCESSES(ARRAY_SIZE, image2d_array_depth_t)

FOR_COLOURS(UNSAMPLED, image1d_buffer_t, , WIDEN_1D)
FOR_COLOURS(SAMPLED, image1d_t, , WIDEN_1D, 1, false)
FOR_COLOURS(SAMPLED, image1d_array_t, 2, WIDEN_1D_ARRAY, 1, true)
FOR_COLOURS(SAMPLED, image2d_t, 2, WIDEN_2D, 2, false)
FOR_COLOURS(SAMPLED, image2d_array_t, 4, WIDEN_3D, 2, true)
FOR_COLOURS(SAMPLED, image3d_t, 4, WIDEN_3D, 3, false)
SAMPLED(f, float, x, image2d_depth_t, 2, WIDEN_2D, 2, false)
SAMPLED(f, float, x, image2d_array_depth_t, 4, WIDEN_3D, 2, true)
