// Recording commands into a command buffer.
#include "api/command_buffer.hpp"

namespace weft {
namespace {

/// The arguments that all recording calls have.
struct Common {
  khr::BufferHandle buffer;
  cl_command_queue queue;
  const cl_properties* properties;
  cl_uint wait_count;
  const khr::SyncPoint* wait_list;
  khr::SyncPoint* sync_point;
  khr::CommandHandle* mutable_handle;
};

#define WEFT_COMMON                                                                                \
  Common {                                                                                         \
    command_buffer, queue, properties, wait_count, wait_list, sync_point, mutable_handle           \
  }

/// Keeps the copy or fill that the call would have enqueued.
class Record final : public Enqueue {
public:
  explicit Record(const Common& common)
      : Enqueue(checked(common.buffer).queue.get(), 0, nullptr, nullptr),
        buffer(checked(common.buffer)), lock_(buffer.mutex), sync_point_(common.sync_point) {
    require(!common.queue, CL_INVALID_COMMAND_QUEUE, "command_queue must be null");
    require(!buffer.is_finalized, CL_INVALID_OPERATION, "the command buffer has been finalized");
    require((common.wait_count == 0) == (common.wait_list == nullptr),
            khr::invalid_sync_point_wait_list,
            "num_sync_points_in_wait_list and sync_point_wait_list disagree");
    for (const khr::SyncPoint point : std::span(common.wait_list, common.wait_count))
      require(point >= 1 && point <= buffer.commands.size(), khr::invalid_sync_point_wait_list,
              "{} is not a sync point of this command buffer", point);
  }

  void add(CommandBuffer::Maker maker) const {
    buffer.commands.push_back(std::move(maker));
    if (sync_point_)
      *sync_point_ = buffer.commands.size();
  }

  void copy(cl_command_type type, const Region& to, const Region& from, Size3 extent,
            bool /*blocking*/) const override {
    add([=, kept = std::array{Ref(to.memory), Ref(from.memory)}](Queue& target) {
      return copy_command(target, type, to, from, extent);
    });
  }

  void fill(cl_command_type type, const Region& to, Size3 extent,
            std::span<const std::byte> pattern) const override {
    add([=, kept = Ref(to.memory), bytes = std::vector(pattern.begin(), pattern.end())](
            Queue& target) { return fill_command(target, type, to, extent, bytes); });
  }

  CommandBuffer& buffer;

private:
  std::lock_guard<std::mutex> lock_;
  khr::SyncPoint* sync_point_;
};

/// For every command but a launch.
template <class Body, class... Arguments>
cl_int record(const char* function, const Common& common, Body body, Arguments... arguments) {
  return entry({subject_of(common.buffer), function}, [&] {
    const Record call(common);
    require(!common.properties || common.properties[0] == 0, CL_INVALID_VALUE,
            "this command has no properties");
    require(!common.mutable_handle, CL_INVALID_VALUE, "mutable_handle must be null");
    body(call, arguments...);
  });
}

void read_dispatch_properties(Dispatch& dispatch, const cl_properties* properties,
                              bool has_local_size) {
  cl_bitfield asserts = dispatch.buffer.asserts;
  dispatch.properties =
      read_properties(properties, CL_INVALID_VALUE, [&](cl_properties name, cl_properties value) {
        if (name == khr::dispatch_fields)
          dispatch.updatable = checked_bits(name, value, khr::all_fields);
        else if (name == khr::dispatch_asserts)
          asserts |= checked_bits(name, value, khr::assert_no_additional_groups);
        else
          fail(CL_INVALID_VALUE, "{:#x} is not a property of launches", name);
      });
  require(asserts == 0 || has_local_size, CL_INVALID_VALUE,
          "a launch that asserts no additional work-groups needs a local_work_size");
}

void record_launch(const Common& common, cl_kernel handle, const LaunchSizes& sizes) {
  const Record call(common);
  Kernel& kernel = checked(handle);
  const Ref<Dispatch> dispatch = make<Dispatch>(call.buffer, kernel);
  read_dispatch_properties(*dispatch, common.properties, sizes.local != nullptr);
  check_launch(call.queue, kernel, sizes);
  if (!(call.buffer.flags & khr::flag_mutable) || !(dispatch->updatable & khr::field_arguments))
    check_arguments_are_set(kernel);
  dispatch->state = {.kernel = make<Kernel>(kernel), .work_dim = sizes.work_dim};
  dispatch->state.resize(sizes);
  call.buffer.dispatches.push_back(dispatch);
  call.add([&state = dispatch->state](Queue& target) {
    return checked_launch(target, CL_COMMAND_NDRANGE_KERNEL, *state.kernel, state.sizes());
  });
  if (common.mutable_handle)
    *common.mutable_handle = dispatch.get();
}

} // namespace

cl_int khr::clCommandBarrierWithWaitListKHR(WEFT_RECORD_INTO, WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, [](const Record& call) { call.add(nullptr); });
}

cl_int khr::clCommandCopyBufferKHR(WEFT_RECORD_INTO, cl_mem src_buffer, cl_mem dst_buffer,
                                   size_t src_offset, size_t dst_offset, size_t size,
                                   WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, copy_buffer, src_buffer, dst_buffer, src_offset, dst_offset,
                size);
}

cl_int khr::clCommandCopyBufferRectKHR(WEFT_RECORD_INTO, cl_mem src_buffer, cl_mem dst_buffer,
                                       const size_t* src_origin, const size_t* dst_origin,
                                       const size_t* region, size_t src_row_pitch,
                                       size_t src_slice_pitch, size_t dst_row_pitch,
                                       size_t dst_slice_pitch, WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, copy_buffer_rect, src_buffer, dst_buffer, src_origin,
                dst_origin, region, src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch);
}

cl_int khr::clCommandCopyBufferToImageKHR(WEFT_RECORD_INTO, cl_mem src_buffer, cl_mem dst_image,
                                          size_t src_offset, const size_t* dst_origin,
                                          const size_t* region, WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, copy_buffer_to_image, src_buffer, dst_image, src_offset,
                dst_origin, region);
}

cl_int khr::clCommandCopyImageKHR(WEFT_RECORD_INTO, cl_mem src_image, cl_mem dst_image,
                                  const size_t* src_origin, const size_t* dst_origin,
                                  const size_t* region, WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, copy_image, src_image, dst_image, src_origin, dst_origin,
                region);
}

cl_int khr::clCommandCopyImageToBufferKHR(WEFT_RECORD_INTO, cl_mem src_image, cl_mem dst_buffer,
                                          const size_t* src_origin, const size_t* region,
                                          size_t dst_offset, WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, copy_image_to_buffer, src_image, dst_buffer, src_origin,
                region, dst_offset);
}

cl_int khr::clCommandFillBufferKHR(WEFT_RECORD_INTO, cl_mem buffer, const void* pattern,
                                   size_t pattern_size, size_t offset, size_t size,
                                   WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, fill_buffer, buffer, pattern, pattern_size, offset, size);
}

cl_int khr::clCommandFillImageKHR(WEFT_RECORD_INTO, cl_mem image, const void* fill_color,
                                  const size_t* origin, const size_t* region, WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, fill_image, image, fill_color, origin, region);
}

cl_int khr::clCommandSVMMemcpyKHR(WEFT_RECORD_INTO, void* dst_ptr, const void* src_ptr, size_t size,
                                  WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, copy_svm, false, dst_ptr, src_ptr, size);
}

cl_int khr::clCommandSVMMemFillKHR(WEFT_RECORD_INTO, void* svm_ptr, const void* pattern,
                                   size_t pattern_size, size_t size, WEFT_RECORD_AFTER) {
  return record(__func__, WEFT_COMMON, fill_svm, svm_ptr, pattern, pattern_size, size);
}

cl_int khr::clCommandNDRangeKernelKHR(WEFT_RECORD_INTO, cl_kernel kernel, cl_uint work_dim,
                                      const size_t* global_work_offset,
                                      const size_t* global_work_size, const size_t* local_work_size,
                                      WEFT_RECORD_AFTER) {
  return entry(subject_of(command_buffer), [&] {
    record_launch(WEFT_COMMON, kernel,
                  {work_dim, global_work_offset, global_work_size, local_work_size});
  });
}

} // namespace weft
