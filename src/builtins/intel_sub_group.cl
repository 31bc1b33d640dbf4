// cl_intel_subgroups and its companions for other types: shuffles and block accesses.
#include "collective.h"
#include "image.h"

#define SHUFFLES(T)                                                                                \
  BUILTIN T intel_sub_group_shuffle(T x, uint lane) {                                              \
    return sub_group_shuffle(x, lane);                                                             \
  }                                                                                                \
  BUILTIN T intel_sub_group_shuffle_xor(T x, uint mask) {                                          \
    return sub_group_shuffle_xor(x, mask);                                                         \
  }                                                                                                \
  BUILTIN T intel_sub_group_shuffle_down(T current, T next, uint delta) {                          \
    const T near = sub_group_shuffle_down(current, delta),                                         \
            far = sub_group_shuffle_down(next, delta);                                             \
    return LANE + delta < LANES ? near : far;                                                      \
  }                                                                                                \
  BUILTIN T intel_sub_group_shuffle_up(T previous, T current, uint delta) {                        \
    const T near = sub_group_shuffle_up(current, delta),                                           \
            far = sub_group_shuffle_up(previous, delta);                                           \
    return LANE >= delta ? near : far;                                                             \
  }
FOR_SCALARS(SHUFFLES)

#define ALIAS(T, name)                                                                             \
  BUILTIN T intel_##name(T x) {                                                                    \
    return name(x);                                                                                \
  }
#define ARITHMETIC(T, op)                                                                          \
  ALIAS(T, sub_group_reduce_##op)                                                                  \
  ALIAS(T, sub_group_scan_inclusive_##op) ALIAS(T, sub_group_scan_exclusive_##op)
#define SMALL_TYPE(T)                                                                              \
  FOR_BASIC_OPERATIONS(T, ARITHMETIC)                                                              \
  BUILTIN T intel_sub_group_broadcast(T x, uint lane) {                                            \
    return sub_group_shuffle(x, lane);                                                             \
  }
SMALL_TYPE(char)
SMALL_TYPE(uchar)
SMALL_TYPE(short)
SMALL_TYPE(ushort)

DECLARE_IMAGE_HOOKS(read_only image2d_t)
DECLARE_IMAGE_HOOKS(write_only image2d_t)
DECLARE_IMAGE_HOOKS(read_write image2d_t)

// This lane's `size` bytes of a row of an image. Beyond an edge, the pixel at the edge repeats.
BUILTIN ulong __weft_read_block(Image image, uint format, int x, int y, uint size) {
  const int pixel = __weft_pixel_size(format);
  const global uchar* row = image->pixels + clamp(y, 0, image->height - 1) * image->row_pitch;
  ulong bits = 0;
  for (uint byte = 0; byte < size; ++byte) {
    const int at = x + LANE * size + byte;
    bits |= (ulong)row[clamp(at & -pixel, 0, (image->width - 1) * pixel) + (at & (pixel - 1))]
            << 8 * byte;
  }
  return bits;
}

BUILTIN void __weft_write_block(Image image, uint format, int x, int y, uint size, ulong bits) {
  for (uint byte = 0; byte < size; ++byte) {
    const uint at = x + LANE * size + byte;
    if ((uint)y < image->height && at < image->width * __weft_pixel_size(format))
      image->pixels[y * image->row_pitch + at] = bits >> 8 * byte;
  }
}

// `Block` has a `T` for each of the rows that a call takes.
#define EACH_ROW(T, Block)                                                                         \
  union {                                                                                          \
    Block block;                                                                                   \
    T rows[sizeof(Block) / sizeof(T)];                                                             \
  } value;                                                                                         \
  _Pragma("unroll") for (uint row = 0; row < sizeof(Block) / sizeof(T); ++row)

#define POINTER_BLOCKS(T, Block, suffix, space)                                                    \
  BUILTIN Block intel_sub_group_block_read##suffix(const space T* p) {                             \
    EACH_ROW(T, Block) value.rows[row] = (p + row * LANES)[LANE];                                  \
    return value.block;                                                                            \
  }                                                                                                \
  BUILTIN void intel_sub_group_block_write##suffix(space T* p, Block block) {                      \
    EACH_ROW(T, Block) value.block = block, (p + row * LANES)[LANE] = value.rows[row];             \
  }

#define IMAGE __weft_image_descriptor(image), __weft_image_format(image)
#define IMAGE_READ(T, Block, suffix, access)                                                       \
  BUILTIN Block intel_sub_group_block_read##suffix(access image2d_t image, int2 at) {              \
    EACH_ROW(T, Block) value.rows[row] = __weft_read_block(IMAGE, at.x, at.y + row, sizeof(T));    \
    return value.block;                                                                            \
  }
#define IMAGE_WRITE(T, Block, suffix, access)                                                      \
  BUILTIN void intel_sub_group_block_write##suffix(access image2d_t image, int2 at, Block block) { \
    EACH_ROW(T, Block)                                                                             \
    value.block = block, __weft_write_block(IMAGE, at.x, at.y + row, sizeof(T), value.rows[row]);  \
  }

#define BLOCKS(...)                                                                                \
  POINTER_BLOCKS(__VA_ARGS__, global)                                                              \
  POINTER_BLOCKS(__VA_ARGS__, local)                                                               \
  IMAGE_READ(__VA_ARGS__, read_only)                                                               \
  IMAGE_READ(__VA_ARGS__, read_write)                                                              \
  IMAGE_WRITE(__VA_ARGS__, write_only) IMAGE_WRITE(__VA_ARGS__, read_write)
#define ALL_BLOCKS(T, tag)                                                                         \
  BLOCKS(T, T, tag)                                                                                \
  BLOCKS(T, T##2, tag##2) BLOCKS(T, T##4, tag##4) BLOCKS(T, T##8, tag##8) BLOCKS(T, T##16, tag##16)
ALL_BLOCKS(uchar, _uc)
ALL_BLOCKS(ushort, _us)
ALL_BLOCKS(uint, _ui)
ALL_BLOCKS(uint, )
ALL_BLOCKS(ulong, _ul)
