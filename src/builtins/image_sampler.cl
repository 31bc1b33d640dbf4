// Addressing and filtering, step by step as the specification gives them.
#include "image.h"

// A coordinate in pixels, folded into the image by the modes that repeat it.
HELPER float unnormalise(float s, int size, uint sampler) {
  if (addressing_of(sampler) == CLK_ADDRESS_REPEAT)
    s -= floor(s);
  else if (addressing_of(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
    s = fabs(s - 2 * rint(0.5f * s));
  return (sampler & CLK_NORMALIZED_COORDS_TRUE) ? s * size : s;
}

// Anything far outside the image, or a NaN, becomes a position just outside it.
HELPER int to_index(float whole, int size) {
  const float raised = whole > -2 ? whole : -2;
  return raised < size ? raised : size;
}

HELPER int nearest_index(float s, int size, uint sampler) {
  const int index = to_index(floor(unnormalise(s, size, sampler)), size);
  return addressing_of(sampler) == CLK_ADDRESS_REPEAT && index >= size ? 0 : index;
}

// The two pixels that a coordinate lies between.
typedef struct {
  int first;
  int second;
  float weight; // Of the second
} Span;

HELPER Span span_of(float s, int size, uint sampler) {
  const float u = unnormalise(s, size, sampler) - 0.5f;
  const float whole = floor(u);
  Span span = {to_index(whole, size), to_index(whole, size) + 1, u - whole};
  if (addressing_of(sampler) == CLK_ADDRESS_REPEAT) {
    span.first = span.first < 0 ? size - 1 : span.first;
    span.second = span.second >= size ? 0 : span.second;
  }
  return span;
}

BUILTIN uint4 __weft_sample_nearest(Image image, uint format, uint sampler, float3 coordinates,
                                    int dimensions, int layer) {
  const int x = nearest_index(coordinates.x, image->width, sampler);
  const int y = dimensions >= 2 ? nearest_index(coordinates.y, image->height, sampler) : 0;
  const int z = dimensions == 3 ? nearest_index(coordinates.z, image->depth, sampler) : layer;
  return __weft_read_pixel(image, format, (int3)(x, y, z),
                           addressing_of(sampler) == CLK_ADDRESS_CLAMP);
}

HELPER float4 blend_row(Image image, uint format, bool border, Span x, int y, int z, float weight,
                        float4 sum) {
  const float4 first = as_float4(__weft_read_pixel(image, format, (int3)(x.first, y, z), border));
  const float4 second = as_float4(__weft_read_pixel(image, format, (int3)(x.second, y, z), border));
  return sum + first * ((1 - x.weight) * weight) + second * (x.weight * weight);
}

HELPER float4 blend_slice(Image image, uint format, bool border, Span x, Span y, int z,
                          float weight, float4 sum) {
  sum = blend_row(image, format, border, x, y.first, z, (1 - y.weight) * weight, sum);
  return blend_row(image, format, border, x, y.second, z, y.weight * weight, sum);
}

BUILTIN float4 __weft_sample(Image image, uint format, uint sampler, float3 coordinates,
                             int dimensions, int layer) {
  if (!(sampler & CLK_FILTER_LINEAR))
    return as_float4(__weft_sample_nearest(image, format, sampler, coordinates, dimensions, layer));
  const bool border = addressing_of(sampler) == CLK_ADDRESS_CLAMP;
  const float4 nothing = -0.0f;
  const Span x = span_of(coordinates.x, image->width, sampler);
  if (dimensions == 1)
    return blend_row(image, format, border, x, 0, layer, 1, nothing);
  const Span y = span_of(coordinates.y, image->height, sampler);
  if (dimensions == 2)
    return blend_slice(image, format, border, x, y, layer, 1, nothing);
  const Span z = span_of(coordinates.z, image->depth, sampler);
  const float4 sum = blend_slice(image, format, border, x, y, z.first, 1 - z.weight, nothing);
  return blend_slice(image, format, border, x, y, z.second, z.weight, sum);
}
