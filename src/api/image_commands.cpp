// Reading, writing, copying, filling and mapping images.
#include "api/image_types.hpp"
#include "api/recordable.hpp"
#include "runtime/memory/image_format.hpp"

using namespace weft;

namespace {

struct Pixels {
  Region region;
  Size3 extent; ///< Bytes, rows, slices
};

/// The API gives the layer of a 1D array second; Weft treats all layers as slices.
Size3 in_layout_order(const ImageLayout& image, const size_t* values) {
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return {values[0], values[2], values[1]};
  return {values[0], values[1], values[2]};
}

Pixels checked_pixels(Memory& memory, const size_t* origin, const size_t* region,
                      const char* origin_name) {
  require_pointer(origin, origin_name);
  require_pointer(region, "region");
  const ImageLayout& image = *memory.image;
  const Size3 first = in_layout_order(image, origin);
  const Size3 count = in_layout_order(image, region);
  for (size_t axis = 0; axis < 3; ++axis)
    require(count[axis] > 0 && saturated_sum(first[axis], count[axis]) <= image.extent[axis],
            CL_INVALID_VALUE, "{} {} and region {} are empty or outside an extent of {}",
            origin_name, first[axis], count[axis], image.extent[axis]);
  const uint64_t start =
      first[0] * image.pixel_size + first[1] * image.row_pitch + first[2] * image.slice_pitch;
  return {{&memory, start, image.row_pitch, image.slice_pitch},
          {count[0] * image.pixel_size, count[1], count[2]}};
}

Region host_pixels(const void* pointer, const Pixels& pixels, uint64_t row_pitch,
                   uint64_t slice_pitch) {
  require_pointer(pointer, "ptr");
  const auto [row_size, rows, slices] = pixels.extent;
  if (row_pitch == 0)
    row_pitch = row_size;
  require(row_pitch >= row_size, CL_INVALID_VALUE, "the row pitch is less than {}", row_size);
  const uint64_t slice_size = saturated_product(row_pitch, rows);
  // The specification wants 0 for an image without slices, but applications pass its size.
  if (slice_pitch == 0)
    slice_pitch = slice_size;
  require(slice_pitch >= slice_size, CL_INVALID_VALUE, "the slice pitch is less than {}",
          slice_size);
  return host_region(pointer, row_pitch, slice_pitch);
}

Region packed_pixels(Memory& buffer, uint64_t offset, const Pixels& pixels, const char* argument) {
  require(pixels.region.memory->parent() != &buffer, CL_INVALID_MEM_OBJECT,
          "the image is made from the buffer");
  const auto [row_size, rows, slices] = pixels.extent;
  buffer_region(buffer, offset, row_size * rows * slices, argument);
  return {&buffer, offset, row_size, row_size * rows};
}

/// Between a 1D array and another type, one side's layers are the other's rows.
void match_layers_to_rows(Pixels& pixels) {
  if (pixels.region.memory->image->type != CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return;
  std::swap(pixels.extent[1], pixels.extent[2]);
  pixels.region.row_pitch = pixels.region.slice_pitch;
  pixels.region.slice_pitch *= pixels.extent[1];
}

} // namespace

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t* origin, const size_t* region, size_t row_pitch,
                          size_t slice_pitch, void* ptr, cl_uint wait_count,
                          const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    const Pixels from = checked_pixels(call.image(image, "image"), origin, region, "origin");
    const Region to = host_pixels(ptr, from, row_pitch, slice_pitch);
    check_host_reads(*from.region.memory);
    call.submit(copy_command(call.queue, CL_COMMAND_READ_IMAGE, to, from.region, from.extent),
                blocking);
  });
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t* origin, const size_t* region, size_t row_pitch,
                           size_t slice_pitch, const void* ptr, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    const Pixels to = checked_pixels(call.image(image, "image"), origin, region, "origin");
    const Region from = host_pixels(ptr, to, row_pitch, slice_pitch);
    check_host_writes(*to.region.memory);
    call.submit(copy_command(call.queue, CL_COMMAND_WRITE_IMAGE, to.region, from, to.extent),
                blocking);
  });
}

void weft::copy_image(const Enqueue& call, cl_mem src_image, cl_mem dst_image,
                      const size_t* src_origin, const size_t* dst_origin, const size_t* region) {
  Memory& source = call.image(src_image, "src_image");
  Memory& target = call.image(dst_image, "dst_image");
  require(same_format(source.image->format, target.image->format), CL_IMAGE_FORMAT_MISMATCH,
          "src_image and dst_image have different formats");
  Pixels from = checked_pixels(source, src_origin, region, "src_origin");
  Pixels to = checked_pixels(target, dst_origin, region, "dst_origin");
  match_layers_to_rows(from);
  match_layers_to_rows(to);
  check_no_overlap(to.region, from.region, to.extent);
  call.copy(CL_COMMAND_COPY_IMAGE, to.region, from.region, to.extent, false);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src_image, cl_mem dst_image,
                          const size_t* src_origin, const size_t* dst_origin, const size_t* region,
                          cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    copy_image({queue, wait_count, wait_list, event}, src_image, dst_image, src_origin, dst_origin,
               region);
  });
}

void weft::fill_image(const Enqueue& call, cl_mem image, const void* fill_color,
                      const size_t* origin, const size_t* region) {
  const Pixels to = checked_pixels(call.image(image, "image"), origin, region, "origin");
  require_pointer(fill_color, "fill_color");
  const ImageLayout& layout = *to.region.memory->image;
  const auto pixel = pack_pixel(layout.format, fill_color);
  call.fill(CL_COMMAND_FILL_IMAGE, to.region, to.extent, {pixel.data(), layout.pixel_size});
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* fill_color,
                          const size_t* origin, const size_t* region, cl_uint wait_count,
                          const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    fill_image({queue, wait_count, wait_list, event}, image, fill_color, origin, region);
  });
}

void weft::copy_image_to_buffer(const Enqueue& call, cl_mem src_image, cl_mem dst_buffer,
                                const size_t* src_origin, const size_t* region, size_t dst_offset) {
  Memory& target = call.buffer(dst_buffer, "dst_buffer");
  const Pixels from =
      checked_pixels(call.image(src_image, "src_image"), src_origin, region, "src_origin");
  const Region to = packed_pixels(target, dst_offset, from, "dst_offset");
  call.copy(CL_COMMAND_COPY_IMAGE_TO_BUFFER, to, from.region, from.extent, false);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t* src_origin, const size_t* region, size_t dst_offset,
                                  cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    copy_image_to_buffer({queue, wait_count, wait_list, event}, src_image, dst_buffer, src_origin,
                         region, dst_offset);
  });
}

void weft::copy_buffer_to_image(const Enqueue& call, cl_mem src_buffer, cl_mem dst_image,
                                size_t src_offset, const size_t* dst_origin, const size_t* region) {
  Memory& source = call.buffer(src_buffer, "src_buffer");
  const Pixels to =
      checked_pixels(call.image(dst_image, "dst_image"), dst_origin, region, "dst_origin");
  const Region from = packed_pixels(source, src_offset, to, "src_offset");
  call.copy(CL_COMMAND_COPY_BUFFER_TO_IMAGE, to.region, from, to.extent, false);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t src_offset, const size_t* dst_origin, const size_t* region,
                                  cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    copy_buffer_to_image({queue, wait_count, wait_list, event}, src_buffer, dst_image, src_offset,
                         dst_origin, region);
  });
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                        cl_map_flags map_flags, const size_t* origin, const size_t* region,
                        size_t* image_row_pitch, size_t* image_slice_pitch, cl_uint wait_count,
                        const cl_event* wait_list, cl_event* event, cl_int* errcode_ret) {
  return entry(queue, errcode_ret, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    const Pixels pixels = checked_pixels(call.image(image, "image"), origin, region, "origin");
    const ImageLayout& layout = *pixels.region.memory->image;
    require_pointer(image_row_pitch, "image_row_pitch");
    if (has_slices(layout.type))
      require_pointer(image_slice_pitch, "image_slice_pitch");
    *image_row_pitch = layout.row_pitch;
    if (image_slice_pitch)
      *image_slice_pitch = has_slices(layout.type) ? layout.slice_pitch : 0;
    return call.map(CL_COMMAND_MAP_IMAGE, pixels.region, pixels.extent, map_flags, blocking);
  });
}
