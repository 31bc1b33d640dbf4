// Buffers.
#include "api/memory_flags.hpp"
#include "api/recordable.hpp"
#include "runtime/commands/memory_commands.hpp"
#include "runtime/memory/svm.hpp"

using namespace weft;

namespace {

Ref<Memory> create_buffer(cl_context handle, const cl_mem_properties* properties,
                          cl_mem_flags flags, size_t size, void* host_ptr) {
  Context& context = checked(handle);
  bool wants_addresses = false;
  auto kept = checked_memory_properties(properties, &wants_addresses);
  check_memory_flags(flags);
  require(size > 0 && size <= context.max_allocation(), CL_INVALID_BUFFER_SIZE,
          "size is {}; it must be from 1 to {}", size, context.max_allocation());
  check_host_pointer(flags, host_ptr);
  const bool uses_host = flags & CL_MEM_USE_HOST_PTR;
  const auto host = reinterpret_cast<Address>(host_ptr);
  if (const std::optional<Allocation> allocation = context.svm->allocations.find(host)) {
    require(!allocation->owner(), CL_INVALID_HOST_PTR, "host_ptr is in a device's own memory");
    require(!uses_host || size <= allocation->addresses.end - host, CL_INVALID_BUFFER_SIZE,
            "size reaches past the allocation that holds host_ptr");
  }

  Ref<Memory> buffer = make<Memory>(context, flags ? flags : CL_MEM_READ_WRITE, size,
                                    uses_host ? host_ptr : nullptr);
  buffer->properties = std::move(kept);
  if (flags & CL_MEM_COPY_HOST_PTR)
    initialise(*buffer, {host}, {size, 1, 1});
  if (wants_addresses)
    buffer->publish_addresses();
  return buffer;
}

Size3 checked_extent(const size_t* region) {
  require_pointer(region, "region");
  require(region[0] > 0 && region[1] > 0 && region[2] > 0, CL_INVALID_VALUE,
          "an element of region is 0");
  return {region[0], region[1], region[2]};
}

/// `side` is what the names of the arguments start with. Without `buffer` the start is relative.
Region rectangle(Memory* buffer, const size_t* origin, Size3 extent, uint64_t row_pitch,
                 uint64_t slice_pitch, const char* side) {
  require(origin != nullptr, CL_INVALID_VALUE, "{}_origin is null", side);
  if (row_pitch == 0)
    row_pitch = extent[0];
  require(row_pitch >= extent[0], CL_INVALID_VALUE, "{}_row_pitch is less than region[0]", side);
  const uint64_t slice_size = saturated_product(row_pitch, extent[1]);
  if (slice_pitch == 0)
    slice_pitch = slice_size;
  require(slice_pitch >= slice_size && slice_pitch % row_pitch == 0, CL_INVALID_VALUE,
          "{}_slice_pitch must be a multiple of the row pitch, and hold region[1] rows", side);

  const auto offset_of = [&](uint64_t x, uint64_t y, uint64_t z) {
    return saturated_sum(
        x, saturated_sum(saturated_product(y, row_pitch), saturated_product(z, slice_pitch)));
  };
  const uint64_t start = offset_of(origin[0], origin[1], origin[2]);
  const uint64_t end = saturated_sum(start, offset_of(extent[0], extent[1] - 1, extent[2] - 1));
  require(end <= (buffer ? buffer->size() : PTRDIFF_MAX), CL_INVALID_VALUE,
          "the region at {}_origin ends at byte {}, which is out of bounds", side, end);
  return {buffer, start, row_pitch, slice_pitch};
}

Region host_rectangle(const void* pointer, const size_t* origin, Size3 extent, uint64_t row_pitch,
                      uint64_t slice_pitch) {
  require_pointer(pointer, "ptr");
  Region region = rectangle(nullptr, origin, extent, row_pitch, slice_pitch, "host");
  region.start += reinterpret_cast<Address>(pointer);
  return region;
}

} // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                      cl_int* errcode_ret) {
  return entry(context, errcode_ret,
               [&] { return create_buffer(context, nullptr, flags, size, host_ptr); });
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host_ptr,
                                    cl_int* errcode_ret) {
  return entry(context, errcode_ret,
               [&] { return create_buffer(context, properties, flags, size, host_ptr); });
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* buffer_create_info, cl_int* errcode_ret) {
  return entry(buffer, errcode_ret, [&] {
    Memory& parent = checked(buffer, "buffer");
    require(!parent.image && !parent.parent(), CL_INVALID_MEM_OBJECT,
            "buffer is an image or a sub-buffer");
    flags = view_flags(parent, flags);
    require(type == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE,
            "buffer_create_type is not CL_BUFFER_CREATE_TYPE_REGION");
    require_pointer(buffer_create_info, "buffer_create_info");
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(buffer_create_info);
    require(size > 0, CL_INVALID_BUFFER_SIZE, "the region's size is 0");
    buffer_region(parent, origin, size, "the region's origin");
    require(origin % max_alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the region's origin, {}, is not a multiple of {}", origin, max_alignment);
    return make<Memory>(parent, flags, origin, size);
  });
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* ptr, cl_uint wait_count, const cl_event* wait_list,
                           cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    const Region from = buffer_region(call.buffer(buffer, "buffer"), offset, size, "offset");
    require_pointer(ptr, "ptr");
    check_host_reads(*from.memory);
    call.submit(
        copy_command(call.queue, CL_COMMAND_READ_BUFFER, host_region(ptr), from, {size, 1, 1}),
        blocking);
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* ptr, cl_uint wait_count,
                            const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    const Region to = buffer_region(call.buffer(buffer, "buffer"), offset, size, "offset");
    require_pointer(ptr, "ptr");
    check_host_writes(*to.memory);
    call.submit(
        copy_command(call.queue, CL_COMMAND_WRITE_BUFFER, to, host_region(ptr), {size, 1, 1}),
        blocking);
  });
}

void weft::copy_buffer(const Enqueue& call, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                       size_t dst_offset, size_t size) {
  Memory& source = call.buffer(src_buffer, "src_buffer");
  Memory& target = call.buffer(dst_buffer, "dst_buffer");
  const Region from = buffer_region(source, src_offset, size, "src_offset");
  const Region to = buffer_region(target, dst_offset, size, "dst_offset");
  check_no_overlap(to, from, {size, 1, 1});
  call.copy(CL_COMMAND_COPY_BUFFER, to, from, {size, 1, 1}, false);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    copy_buffer({queue, wait_count, wait_list, event}, src_buffer, dst_buffer, src_offset,
                dst_offset, size);
  });
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t* buffer_origin, const size_t* host_origin,
                               const size_t* region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void* ptr, cl_uint wait_count,
                               const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    Memory& source = call.buffer(buffer, "buffer");
    const Size3 extent = checked_extent(region);
    const Region from =
        rectangle(&source, buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch, "buffer");
    const Region to = host_rectangle(ptr, host_origin, extent, host_row_pitch, host_slice_pitch);
    check_host_reads(source);
    call.submit(copy_command(call.queue, CL_COMMAND_READ_BUFFER_RECT, to, from, extent), blocking);
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t* buffer_origin, const size_t* host_origin,
                                const size_t* region, size_t buffer_row_pitch,
                                size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void* ptr, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    Memory& target = call.buffer(buffer, "buffer");
    const Size3 extent = checked_extent(region);
    const Region to =
        rectangle(&target, buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch, "buffer");
    const Region from = host_rectangle(ptr, host_origin, extent, host_row_pitch, host_slice_pitch);
    check_host_writes(target);
    call.submit(copy_command(call.queue, CL_COMMAND_WRITE_BUFFER_RECT, to, from, extent), blocking);
  });
}

void weft::copy_buffer_rect(const Enqueue& call, cl_mem src_buffer, cl_mem dst_buffer,
                            const size_t* src_origin, const size_t* dst_origin,
                            const size_t* region, size_t src_row_pitch, size_t src_slice_pitch,
                            size_t dst_row_pitch, size_t dst_slice_pitch) {
  Memory& source = call.buffer(src_buffer, "src_buffer");
  Memory& target = call.buffer(dst_buffer, "dst_buffer");
  const Size3 extent = checked_extent(region);
  const Region from = rectangle(&source, src_origin, extent, src_row_pitch, src_slice_pitch, "src");
  const Region to = rectangle(&target, dst_origin, extent, dst_row_pitch, dst_slice_pitch, "dst");
  require(&source != &target || from.row_pitch == to.row_pitch ||
              from.slice_pitch == to.slice_pitch,
          CL_INVALID_VALUE, "within one buffer, the row pitches or the slice pitches must agree");
  check_no_overlap(to, from, extent);
  call.copy(CL_COMMAND_COPY_BUFFER_RECT, to, from, extent, false);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t* src_origin, const size_t* dst_origin,
                               const size_t* region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint wait_count,
                               const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    copy_buffer_rect({queue, wait_count, wait_list, event}, src_buffer, dst_buffer, src_origin,
                     dst_origin, region, src_row_pitch, src_slice_pitch, dst_row_pitch,
                     dst_slice_pitch);
  });
}

void weft::fill_buffer(const Enqueue& call, cl_mem buffer, const void* pattern, size_t pattern_size,
                       size_t offset, size_t size) {
  const Region to = buffer_region(call.buffer(buffer, "buffer"), offset, size, "offset");
  const std::span<const std::byte> bytes = checked_pattern(pattern, pattern_size);
  require(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "offset and size must be multiples of pattern_size");
  call.fill(CL_COMMAND_FILL_BUFFER, to, {size, 1, 1}, bytes);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    fill_buffer({queue, wait_count, wait_list, event}, buffer, pattern, pattern_size, offset, size);
  });
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags map_flags, size_t offset, size_t size, cl_uint wait_count,
                         const cl_event* wait_list, cl_event* event, cl_int* errcode_ret) {
  return entry(queue, errcode_ret, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    const Region region = buffer_region(call.buffer(buffer, "buffer"), offset, size, "offset");
    require(size > 0, CL_INVALID_VALUE, "size is 0");
    return call.map(CL_COMMAND_MAP_BUFFER, region, {size, 1, 1}, map_flags, blocking);
  });
}
