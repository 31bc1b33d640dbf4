// Shared virtual memory.
#include "runtime/memory/svm.hpp"
#include "api/capabilities.hpp"
#include "api/memory_flags.hpp"
#include "api/recordable.hpp"

#include <bit>

using namespace weft;

namespace {

void check_svm_flags(const Context& context, cl_svm_mem_flags flags) {
  require(!(flags & ~(kernel_access_flags | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) &&
              std::popcount(flags & kernel_access_flags) <= 1,
          CL_INVALID_VALUE, "flags {:#x} has unknown or conflicting bits", flags);
  require(!(flags & CL_MEM_SVM_ATOMICS) || flags & CL_MEM_SVM_FINE_GRAIN_BUFFER, CL_INVALID_VALUE,
          "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
  cl_device_svm_capabilities offered = 0;
  for (const Ref<DeviceHandle>& device : context.devices())
    offered |= svm_capabilities(*device);
  require((!(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) || offered & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) &&
              (!(flags & CL_MEM_SVM_ATOMICS) || offered & CL_DEVICE_SVM_ATOMICS),
          CL_INVALID_VALUE, "no device of the context has the kind of SVM that flags asks for");
}

/// Any pointer will do, but one into an allocation must stay inside it.
void check_bounds(const Queue& queue, const void* pointer, size_t size, const char* argument) {
  require_pointer(pointer, argument);
  const auto address = reinterpret_cast<Address>(pointer);
  const std::optional<Allocation> found = queue.context().svm->allocations.find(address);
  require(!found || !found->owner(), CL_INVALID_VALUE, "{} is in a device's own memory, not in SVM",
          argument);
  require(size <= (found ? found->addresses.end - address : PTRDIFF_MAX), CL_INVALID_VALUE,
          "{} bytes at {} reach past its allocation", size, argument);
}

bool is_coarse_grained(const Context& context, const void* pointer) {
  const auto found = context.svm->allocations.find(reinterpret_cast<Address>(pointer));
  return found && found->kind == Allocation::Kind::svm &&
         !(found->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

/// False if no such allocation starts there.
bool free_svm(const Context& context, const void* pointer) {
  const auto is_svm = [](const Allocation& found) { return found.kind == Allocation::Kind::svm; };
  return context.svm->allocations.take(reinterpret_cast<Address>(pointer), is_svm).has_value();
}

} // namespace

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return entry(handle, nullptr, [&] {
    Context& context = checked(handle);
    check_svm_flags(context, flags);
    require(size > 0 && size <= context.max_allocation(), CL_INVALID_BUFFER_SIZE,
            "size is {}; it must be from 1 to {}", size, context.max_allocation());
    require(std::popcount(alignment) <= 1, CL_INVALID_VALUE, "alignment is not a power of two");
    const uint64_t padding = alignment > max_alignment ? alignment : 0;
    const auto block = allocate_block(context, Allocation::Kind::svm, nullptr, size + padding);
    const Address start = round_up(reinterpret_cast<Address>(block.get()), std::max(alignment, 1U));
    context.svm->allocations.add(
        {.addresses = {start, start + size}, .flags = flags, .block = block});
    return reinterpret_cast<void*>(start);
  });
}

void clSVMFree(cl_context handle, void* svm_pointer) {
  entry(handle, [&] {
    require(free_svm(checked(handle), svm_pointer) || !svm_pointer, CL_INVALID_VALUE,
            "svm_pointer does not come from clSVMAlloc");
  });
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint num_svm_pointers, void* svm_pointers[],
                        void(CL_CALLBACK* pfn_free_func)(cl_command_queue, cl_uint, void*[], void*),
                        void* user_data, cl_uint wait_count, const cl_event* wait_list,
                        cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    require((num_svm_pointers == 0) == (svm_pointers == nullptr), CL_INVALID_VALUE,
            "num_svm_pointers and svm_pointers disagree");
    auto free_all = [=, &context = call.queue.context(),
                     pointers =
                         std::vector(svm_pointers, svm_pointers + num_svm_pointers)]() mutable {
      if (pfn_free_func)
        return pfn_free_func(queue, num_svm_pointers, pointers.data(), user_data);
      for (const void* pointer : pointers)
        free_svm(context, pointer);
    };
    call.submit(host_command(call.queue, CL_COMMAND_SVM_FREE, std::move(free_all)));
  });
}

void weft::copy_svm(const Enqueue& call, bool blocking, void* dst_ptr, const void* src_ptr,
                    size_t size) {
  check_bounds(call.queue, dst_ptr, size, "dst_ptr");
  check_bounds(call.queue, src_ptr, size, "src_ptr");
  const Region to = host_region(dst_ptr), from = host_region(src_ptr);
  const Size3 extent{size, 1, 1};
  require(!to.span(extent).overlaps(from.span(extent)), CL_MEM_COPY_OVERLAP,
          "the source and the destination overlap");
  call.copy(CL_COMMAND_SVM_MEMCPY, to, from, extent, blocking);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* dst_ptr,
                          const void* src_ptr, size_t size, cl_uint wait_count,
                          const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    copy_svm({queue, wait_count, wait_list, event}, blocking, dst_ptr, src_ptr, size);
  });
}

void weft::fill_svm(const Enqueue& call, void* svm_ptr, const void* pattern, size_t pattern_size,
                    size_t size) {
  check_bounds(call.queue, svm_ptr, size, "svm_ptr");
  const std::span<const std::byte> bytes = checked_pattern(pattern, pattern_size);
  const Region to = host_region(svm_ptr);
  require(to.start % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "svm_ptr and size must be multiples of pattern_size");
  call.fill(CL_COMMAND_SVM_MEMFILL, to, {size, 1, 1}, bytes);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* svm_ptr, const void* pattern,
                           size_t pattern_size, size_t size, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    fill_svm({queue, wait_count, wait_list, event}, svm_ptr, pattern, pattern_size, size);
  });
}

// There is one copy of the bytes, so mapping and migrating only order commands.
cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* svm_ptr,
                       size_t size, cl_uint wait_count, const cl_event* wait_list,
                       cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    check_bounds(call.queue, svm_ptr, size, "svm_ptr");
    require(size > 0, CL_INVALID_VALUE, "size is 0");
    check_map_flags(flags);
    Ref<Command> command = make<Command>(call.queue, CL_COMMAND_SVM_MAP);
    if (is_coarse_grained(call.queue.context(), svm_ptr))
      note_touch(*command, host_region(svm_ptr), {size, 1, 1},
                 flags == CL_MAP_READ ? TouchedBytes::Kind::read : TouchedBytes::Kind::write);
    call.submit(std::move(command), blocking);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* svm_ptr, cl_uint wait_count,
                         const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    require_pointer(svm_ptr, "svm_ptr");
    call.submit(make<Command>(call.queue, CL_COMMAND_SVM_UNMAP));
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint num_svm_pointers,
                              const void** svm_pointers, const size_t* sizes,
                              cl_mem_migration_flags flags, cl_uint wait_count,
                              const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    require(svm_pointers && num_svm_pointers > 0, CL_INVALID_VALUE, "svm_pointers is empty");
    check_migration_flags(flags);
    for (cl_uint index = 0; index < num_svm_pointers; ++index)
      check_bounds(call.queue, svm_pointers[index], sizes ? sizes[index] : 0,
                   "an entry of svm_pointers");
    call.submit(make<Command>(call.queue, CL_COMMAND_SVM_MIGRATE_MEM));
  });
}
