// cl_intel_unified_shared_memory: copies, fills and hints.
#include "api/enqueue.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/svm.hpp"

#include <algorithm>

using namespace weft;

namespace {

/// The bytes that a pointer and a size name, as the queue's device sees them.
struct Pointee {
  Interval addresses;
  Place place;
  DeviceHandle* owner = nullptr; ///< The device in whose own memory they lie
  bool is_allocation = false;    ///< The context's, or a driver's
};

Pointee locate(const Queue& queue, const void* pointer, size_t size, const char* argument) {
  require_pointer(pointer, argument);
  const auto address = reinterpret_cast<Address>(pointer);
  Pointee pointee{.addresses = {address, saturated_sum(address, size)}, .place = {address}};
  const std::optional<Allocation> own = queue.context().svm->allocations.find(address);
  const std::optional<DriverMemory> known = own && own->kind == Allocation::Kind::device
                                                ? std::nullopt
                                                : queue.device().device().identify(address);
  require(!known || !known->is_freed, CL_INVALID_VALUE, "the allocation at {} has been released",
          argument);
  const Address end = own ? own->addresses.end : known ? known->end : PTRDIFF_MAX;
  require(pointee.addresses.end <= end, CL_INVALID_VALUE,
          "{} bytes at {} reach past its allocation", size, argument);
  pointee.is_allocation = own || known;
  pointee.place.on_device = known ? known->on_device : own && own->owner();
  if (pointee.place.on_device)
    pointee.owner = known ? &queue.device() : own->owner();
  return pointee;
}

bool is_reached(const Pointee& pointee, const Queue& queue) {
  return !pointee.owner || pointee.owner == &queue.device();
}

Ref<Command> direct_copy(Queue& queue, const Pointee& to, const Pointee& from) {
  Ref<Command> command = make<Command>(queue, CL_COMMAND_MEMCPY_INTEL);
  command->point_at(to.addresses);
  command->point_at(from.addresses);
  if (to.addresses.size() != 0)
    command->set_task(Copy{to.place, from.place, {to.addresses.size(), 1, 1}});
  return command;
}

/// Another device's memory is copied by that device, in a queue of its own, through the host.
/// Returns the event of the last step.
Ref<Command> relayed_copy(const Enqueue& call, const Pointee& to, const Pointee& from,
                          const Pointee& staging) {
  Ref<Command> previous = make<Command>(call.queue, CL_COMMAND_MEMCPY_INTEL);
  call.queue.enqueue(*previous, call.wait_list());
  for (const auto& [target, source] : {std::pair(staging, from), std::pair(to, staging)}) {
    DeviceHandle* const owner = target.owner ? target.owner : source.owner;
    const Ref<Queue> queue = make<Queue>(call.queue.context(), owner ? *owner : call.queue.device(),
                                         0, std::vector<cl_queue_properties>());
    const Ref<Command> step = direct_copy(*queue, target, source);
    const cl_event waited = previous.get();
    queue->enqueue(*step, {&waited, 1});
    previous = step;
  }
  return previous;
}

void fill(const Enqueue& call, void* dst_ptr, const void* pattern, size_t pattern_size,
          size_t size) {
  const Pointee to = locate(call.queue, dst_ptr, size, "dst_ptr");
  const std::span<const std::byte> bytes = checked_pattern(pattern, pattern_size);
  require(to.place.address % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "dst_ptr and size must be multiples of pattern_size");
  require(is_reached(to, call.queue), CL_INVALID_VALUE, "dst_ptr is in another device's memory");
  require(to.is_allocation || call.queue.device().info().shares_host_memory, CL_INVALID_VALUE,
          "dst_ptr is in none of the context's allocations, and the device reaches nothing else");
  Fill task{.to = to.place, .extent = {size, 1, 1}, .pattern_size = uint32_t(pattern_size)};
  std::ranges::copy(bytes, task.pattern.begin());
  Ref<Command> command = make<Command>(call.queue, CL_COMMAND_MEMFILL_INTEL);
  command->point_at(to.addresses);
  if (size != 0)
    command->set_task(task);
  note_touch(*command, host_region(dst_ptr), task.extent, TouchedBytes::Kind::write);
  call.submit(std::move(command));
}

} // namespace

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void* dst_ptr,
                            const void* src_ptr, size_t size, cl_uint wait_count,
                            const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    const Pointee to = locate(call.queue, dst_ptr, size, "dst_ptr");
    const Pointee from = locate(call.queue, src_ptr, size, "src_ptr");
    require(!to.addresses.overlaps(from.addresses), CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap");
    if (is_reached(to, call.queue) && is_reached(from, call.queue)) {
      Ref<Command> command = direct_copy(call.queue, to, from);
      note_touch(*command, host_region(src_ptr), {size, 1, 1}, TouchedBytes::Kind::read);
      note_touch(*command, host_region(dst_ptr), {size, 1, 1}, TouchedBytes::Kind::write);
      return call.submit(std::move(command), blocking);
    }

    const std::shared_ptr<void> block = allocate_host_memory(size);
    const auto start = reinterpret_cast<Address>(block.get());
    const Ref<Command> last = relayed_copy(call, to, from, {{start, start + size}, {start}});
    const cl_event waited = last.get();
    // The closure keeps the block until then.
    Enqueue(queue, 1, &waited, event)
        .submit(host_command(call.queue, CL_COMMAND_MEMCPY_INTEL, [block] {}), blocking);
  });
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void* dst_ptr, const void* pattern,
                             size_t pattern_size, size_t size, cl_uint wait_count,
                             const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    fill({queue, wait_count, wait_list, event}, dst_ptr, pattern, pattern_size, size);
  });
}

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void* dst_ptr, cl_int value, size_t size,
                            cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const auto byte = static_cast<uint8_t>(value);
    fill({queue, wait_count, wait_list, event}, dst_ptr, &byte, 1, size);
  });
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void* ptr, size_t size,
                                cl_mem_migration_flags flags, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    const Interval addresses = locate(call.queue, ptr, size, "ptr").addresses;
    check_migration_flags(flags);
    Ref<Command> command = host_command(
        call.queue, CL_COMMAND_MIGRATEMEM_INTEL, [=, &device = call.queue.device().device()] {
          device.migrate(addresses.begin, size, flags & CL_MIGRATE_MEM_OBJECT_HOST);
        });
    command->point_at(addresses);
    call.submit(std::move(command));
  });
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void* ptr, size_t size,
                               cl_mem_advice_intel advice, cl_uint wait_count,
                               const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    locate(call.queue, ptr, size, "ptr");
    // The extension defines no advice yet. Zero is what SYCL passes for the default.
    require(advice == 0, CL_INVALID_VALUE, "the device takes no advice {:#x}", advice);
    call.submit(make<Command>(call.queue, CL_COMMAND_MEMADVISE_INTEL));
  });
}
