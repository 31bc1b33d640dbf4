// Creating and querying images.
#include "api/image.hpp"

#include "api/capabilities.hpp"
#include "api/enqueue.hpp"
#include "api/image_types.hpp"
#include "api/info.hpp"
#include "api/memory_flags.hpp"
#include "runtime/commands/memory_commands.hpp"
#include "runtime/memory/image_format.hpp"

#include <algorithm>

using namespace weft;

namespace {

/// Texture units read rows that start at multiples of this.
constexpr uint64_t device_row_alignment = 32;

Size3 extent_of(const cl_image_desc& desc) {
  const cl_mem_object_type type = desc.image_type;
  return {desc.image_width, has_height(type) ? desc.image_height : 1,
          type == CL_MEM_OBJECT_IMAGE3D ? desc.image_depth
          : is_array(type)              ? desc.image_array_size
                                        : 1};
}

Size3 largest_extent(cl_mem_object_type type) {
  if (type == CL_MEM_OBJECT_IMAGE3D)
    return {max_image_3d_side, max_image_3d_side, max_image_3d_side};
  return {type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? max_image_buffer_pixels : max_image_side,
          max_image_side, max_image_layers};
}

/// With the pitches of the memory that the application gives, if it gives any.
ImageLayout checked_layout(const cl_image_format* format, const cl_image_desc* desc,
                           bool has_pitches, cl_int descriptor_code) {
  require(format && pixel_size(*format) != 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "image_format is null or is no format of OpenCL's");
  require(desc && is_image_type(desc->image_type), descriptor_code,
          "image_desc is null or has no image type");
  require(desc->num_mip_levels == 0 && desc->num_samples == 0, descriptor_code,
          "num_mip_levels and num_samples must be 0");
  ImageLayout layout{desc->image_type, *format, pixel_size(*format), extent_of(*desc)};
  const Size3 largest = largest_extent(layout.type);
  for (size_t axis = 0; axis < 3; ++axis)
    require(layout.extent[axis] > 0 && layout.extent[axis] <= largest[axis],
            layout.extent[axis] == 0 ? descriptor_code : CL_INVALID_IMAGE_SIZE,
            "an extent of the image is {}; it must be from 1 to {}", layout.extent[axis],
            largest[axis]);

  const uint64_t given_slice = has_slices(layout.type) ? desc->image_slice_pitch : 0;
  require(has_pitches || (desc->image_row_pitch == 0 && given_slice == 0), descriptor_code,
          "the pitches must be 0 without host_ptr");
  const uint64_t row_size = layout.extent[0] * layout.pixel_size;
  layout.row_pitch = desc->image_row_pitch ? desc->image_row_pitch : row_size;
  require(layout.row_pitch >= row_size && layout.row_pitch % layout.pixel_size == 0,
          descriptor_code, "the row pitch must be whole pixels, and at least {} bytes", row_size);
  const uint64_t slice_size = saturated_product(layout.row_pitch, layout.extent[1]);
  layout.slice_pitch = given_slice ? given_slice : slice_size;
  require(layout.slice_pitch >= slice_size && layout.slice_pitch % layout.row_pitch == 0,
          descriptor_code, "the slice pitch must be whole rows, and at least {} bytes", slice_size);
  return layout;
}

uint64_t size_of(const ImageLayout& layout) {
  return saturated_product(layout.slice_pitch, layout.extent[2]);
}

void check_supported(const ImageLayout& layout, cl_mem_flags flags) {
  const auto same = [&](cl_image_format format) { return same_format(format, layout.format); };
  require(std::ranges::any_of(supported_formats(layout.type, flags), same),
          CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "channel order {:#x} with type {:#x} is not supported for this image type and flags",
          layout.format.image_channel_order, layout.format.image_channel_data_type);
}

/// The order that differs from `order` only in how its values are read.
cl_channel_order plain_order(cl_channel_order order) {
  return order == CL_sRGBA   ? CL_RGBA
         : order == CL_sBGRA ? CL_BGRA
         : order == CL_DEPTH ? CL_R
                             : order;
}

Ref<Memory> create_view(Context& context, cl_mem_flags flags, ImageLayout layout,
                        const cl_image_desc& desc) {
  auto& parent = checked<Memory>(desc.mem_object, CL_INVALID_IMAGE_DESCRIPTOR,
                                 "image_desc->mem_object", "memory object");
  require_same_context(parent.context(), context, "image_desc->mem_object");
  require(layout.type == CL_MEM_OBJECT_IMAGE2D ||
              (layout.type == CL_MEM_OBJECT_IMAGE1D_BUFFER && !parent.image),
          CL_INVALID_IMAGE_DESCRIPTOR, "an image of this type can't be made from that mem_object");
  flags = view_flags(parent, flags);
  if (const std::optional<ImageLayout>& other = parent.image) {
    require(other->type == layout.type && other->extent == layout.extent &&
                (desc.image_row_pitch == 0 || desc.image_row_pitch == other->row_pitch),
            CL_INVALID_IMAGE_DESCRIPTOR, "image_desc differs from that of its mem_object");
    require(other->format.image_channel_data_type == layout.format.image_channel_data_type &&
                plain_order(other->format.image_channel_order) ==
                    plain_order(layout.format.image_channel_order),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format does not fit that of mem_object");
    layout.row_pitch = other->row_pitch;
    layout.slice_pitch = other->slice_pitch;
  }
  require(size_of(layout) <= parent.size(), CL_INVALID_IMAGE_DESCRIPTOR,
          "the image needs {} bytes, but its buffer has {}", size_of(layout), parent.size());
  check_supported(layout, flags);
  Ref<Memory> image = make<Memory>(parent, flags, 0, size_of(layout));
  image->image = layout;
  return image;
}

Ref<Memory> create_standalone(Context& context, cl_mem_flags flags, ImageLayout layout,
                              void* host_ptr) {
  check_supported(layout, flags);
  const Place given{reinterpret_cast<Address>(host_ptr), false, layout.row_pitch,
                    layout.slice_pitch};
  const uint64_t row_size = layout.extent[0] * layout.pixel_size;
  const bool uses_host = flags & CL_MEM_USE_HOST_PTR;
  if (!uses_host) {
    layout.padded = context.locations() > 1 && layout.type == CL_MEM_OBJECT_IMAGE2D;
    layout.row_pitch = round_up(row_size, layout.padded ? device_row_alignment : 1);
    layout.slice_pitch = layout.row_pitch * layout.extent[1];
  }
  require(size_of(layout) <= context.max_allocation(), CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the image needs {} bytes, more than a device can allocate", size_of(layout));
  Ref<Memory> image = make<Memory>(context, flags ? flags : CL_MEM_READ_WRITE, size_of(layout),
                                   uses_host ? host_ptr : nullptr);
  image->image = layout;
  if (flags & CL_MEM_COPY_HOST_PTR)
    initialise(*image, given, {row_size, layout.extent[1], layout.extent[2]});
  return image;
}

/// The calls of OpenCL 1.1 have no descriptor to blame, and so use another code.
Ref<Memory> create_image(cl_context handle, const cl_mem_properties* properties, cl_mem_flags flags,
                         const cl_image_format* format, const cl_image_desc* desc, void* host_ptr,
                         cl_int descriptor_code = CL_INVALID_IMAGE_DESCRIPTOR) {
  Context& context = checked(handle);
  require(context.any_device_has(images_feature), CL_INVALID_OPERATION,
          "no device of the context has images");
  auto kept = checked_memory_properties(properties);
  flags &= ~CL_MEM_KERNEL_READ_AND_WRITE; // Only a query needs it, but applications pass it on.
  check_memory_flags(flags);
  const bool is_view =
      desc && (desc->mem_object || desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER);
  if (!is_view || host_ptr)
    check_host_pointer(flags, host_ptr);
  const ImageLayout layout = checked_layout(format, desc, is_view || host_ptr, descriptor_code);
  Ref<Memory> image = is_view ? create_view(context, flags, layout, *desc)
                              : create_standalone(context, flags, layout, host_ptr);
  image->properties = std::move(kept);
  return image;
}

} // namespace

Ref<Memory> weft::create_empty_image(Context& context, cl_mem_flags flags,
                                     const cl_image_format& format, const cl_image_desc& desc) {
  return create_standalone(context, flags,
                           checked_layout(&format, &desc, false, CL_INVALID_IMAGE_SIZE), nullptr);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* desc, void* host_ptr, cl_int* errcode_ret) {
  return entry(context, errcode_ret,
               [&] { return create_image(context, nullptr, flags, format, desc, host_ptr); });
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* desc, void* host_ptr, cl_int* errcode_ret) {
  return entry(context, errcode_ret,
               [&] { return create_image(context, properties, flags, format, desc, host_ptr); });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t row_pitch, void* host_ptr,
                       cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    const cl_image_desc desc{.image_type = CL_MEM_OBJECT_IMAGE2D,
                             .image_width = width,
                             .image_height = height,
                             .image_row_pitch = row_pitch};
    return create_image(context, nullptr, flags, format, &desc, host_ptr, CL_INVALID_IMAGE_SIZE);
  });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void* host_ptr, cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    checked(context);
    require(depth > 1, CL_INVALID_IMAGE_SIZE, "image_depth must be more than 1");
    const cl_image_desc desc{.image_type = CL_MEM_OBJECT_IMAGE3D,
                             .image_width = width,
                             .image_height = height,
                             .image_depth = depth,
                             .image_row_pitch = row_pitch,
                             .image_slice_pitch = slice_pitch};
    return create_image(context, nullptr, flags, format, &desc, host_ptr, CL_INVALID_IMAGE_SIZE);
  });
}

cl_int clGetSupportedImageFormats(cl_context handle, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint num_entries, cl_image_format* image_formats,
                                  cl_uint* num_image_formats) {
  return entry(handle, [&] {
    const Context& context = checked(handle);
    check_memory_flags(flags & ~CL_MEM_KERNEL_READ_AND_WRITE);
    require(is_image_type(type), CL_INVALID_VALUE, "image_type {:#x} is no type of image", type);
    require(!image_formats || num_entries > 0, CL_INVALID_VALUE,
            "num_entries is 0, but image_formats is not null");
    const bool available = context.any_device_has(
        flags & CL_MEM_KERNEL_READ_AND_WRITE ? "__opencl_c_read_write_images" : images_feature);
    const auto formats =
        available ? supported_formats(type, flags) : std::vector<cl_image_format>();
    if (image_formats)
      std::copy_n(formats.begin(), std::min<size_t>(num_entries, formats.size()), image_formats);
    if (num_image_formats)
      *num_image_formats = formats.size();
  });
}

cl_int clGetImageInfo(cl_mem handle, cl_image_info param_name, size_t size, void* value,
                      size_t* size_ret) {
  return entry(handle, [&] {
    const Memory& memory = checked(handle, "image");
    require(memory.image.has_value(), CL_INVALID_MEM_OBJECT, "image is a buffer");
    const ImageLayout& image = *memory.image;
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_IMAGE_FORMAT:
      return info.put<cl_image_format>(image.format);
    case CL_IMAGE_ELEMENT_SIZE:
      return info.put<size_t>(image.pixel_size);
    case CL_IMAGE_ROW_PITCH:
      return info.put<size_t>(image.padded ? image.extent[0] * image.pixel_size : image.row_pitch);
    case CL_IMAGE_SLICE_PITCH:
      return info.put<size_t>(has_slices(image.type) ? image.slice_pitch : 0);
    case CL_IMAGE_WIDTH:
      return info.put<size_t>(image.extent[0]);
    case CL_IMAGE_HEIGHT:
      return info.put<size_t>(has_height(image.type) ? image.extent[1] : 0);
    case CL_IMAGE_DEPTH:
      return info.put<size_t>(image.type == CL_MEM_OBJECT_IMAGE3D ? image.extent[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
      return info.put<size_t>(is_array(image.type) ? image.extent[2] : 0);
    case CL_IMAGE_BUFFER:
      return info.put<cl_mem>(memory.parent());
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
      return info.put<cl_uint>(0);
    default:
      unknown_query(param_name);
    }
  });
}
