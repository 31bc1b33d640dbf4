// What buffers and images have in common.
#include "api/enqueue.hpp"
#include "api/info.hpp"
#include "api/memory_flags.hpp"
#include "runtime/memory/svm.hpp"

#include <bit>

using namespace weft;

namespace {

constexpr cl_mem_flags host_access_flags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_pointer_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

} // namespace

void weft::check_memory_flags(cl_mem_flags flags) {
  if (flags & ~(kernel_access_flags | host_access_flags | host_pointer_flags))
    throw Error::unknown(CL_INVALID_VALUE, fmt::format("flags {:#x} has unknown bits", flags));
  require(std::popcount(flags & kernel_access_flags) <= 1 &&
              std::popcount(flags & host_access_flags) <= 1,
          CL_INVALID_VALUE, "flags {:#x} has kinds of access that exclude each other", flags);
  require(!(flags & CL_MEM_USE_HOST_PTR) || (flags & host_pointer_flags) == CL_MEM_USE_HOST_PTR,
          CL_INVALID_VALUE, "CL_MEM_USE_HOST_PTR excludes the other host-pointer flags");
}

void weft::check_host_pointer(cl_mem_flags flags, const void* host_ptr) {
  const bool wanted = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  require(wanted == (host_ptr != nullptr), CL_INVALID_HOST_PTR,
          "host_ptr must be given with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only then");
}

cl_mem_flags weft::view_flags(const Memory& parent, cl_mem_flags flags) {
  check_memory_flags(flags);
  require(!(flags & host_pointer_flags), CL_INVALID_VALUE,
          "flags has a host-pointer flag, which only the parent can have");
  const cl_mem_flags kernel = parent.flags() & kernel_access_flags;
  const cl_mem_flags host = parent.flags() & host_access_flags;
  if (!(flags & kernel_access_flags))
    flags |= kernel;
  if (!(flags & host_access_flags))
    flags |= host;
  require((!(kernel & ~CL_MEM_READ_WRITE) || flags & kernel) &&
              (!host || flags & (host | CL_MEM_HOST_NO_ACCESS)),
          CL_INVALID_VALUE, "flags allows an access that the parent's flags forbid");
  return flags | (parent.flags() & host_pointer_flags);
}

std::vector<cl_mem_properties> weft::checked_memory_properties(const cl_mem_properties* list,
                                                               bool* wants_addresses) {
  return read_properties(list, CL_INVALID_PROPERTY, [&](uint64_t name, uint64_t value) {
    if (name != CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT || !wants_addresses)
      throw Error::unknown(CL_INVALID_PROPERTY,
                           fmt::format("{:#x} is not a property of such memory objects", name));
    require(value <= CL_TRUE, CL_INVALID_PROPERTY,
            "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT is {}, not a cl_bool", value);
    *wants_addresses = value == CL_TRUE;
  });
}

cl_int clRetainMemObject(cl_mem memobj) {
  return entry(memobj, [&] { retain_for_application(checked(memobj)); });
}

cl_int clReleaseMemObject(cl_mem memobj) {
  return entry(memobj, [&] { release_for_application(checked(memobj)); });
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, void(CL_CALLBACK* pfn_notify)(cl_mem, void*),
                                        void* user_data) {
  return entry(memobj, [&] {
    Memory& memory = checked(memobj);
    require_callback(pfn_notify);
    memory.destructor_callbacks.add([=] { pfn_notify(memobj, user_data); });
  });
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t size, void* value,
                          size_t* size_ret) {
  return entry(memobj, [&] {
    const Memory& memory = checked(memobj);
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_MEM_TYPE:
      return info.put<cl_mem_object_type>(memory.image ? memory.image->type : CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
      return info.put<cl_mem_flags>(memory.flags());
    case CL_MEM_SIZE:
      return info.put<size_t>(memory.size());
    case CL_MEM_HOST_PTR:
      return info.put<void*>(memory.host_pointer());
    case CL_MEM_MAP_COUNT:
      return info.put<cl_uint>(memory.mappings());
    case CL_MEM_REFERENCE_COUNT:
      return info.put<cl_uint>(memory.references());
    case CL_MEM_CONTEXT:
      return info.put<cl_context>(&memory.context());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return info.put<cl_mem>(memory.parent());
    case CL_MEM_OFFSET:
      return info.put<size_t>(memory.image ? 0 : memory.offset());
    case CL_MEM_USES_SVM_POINTER: {
      const std::optional<Allocation> allocation =
          memory.context().svm->allocations.find(reinterpret_cast<Address>(memory.host_pointer()));
      return info.put<cl_bool>(allocation && allocation->kind == Allocation::Kind::svm);
    }
    case CL_MEM_DEVICE_ADDRESS_EXT:
      require(memory.has_addresses() && !memory.image, CL_INVALID_OPERATION,
              "memobj is not a buffer with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
      return info.list(memory.device_addresses());
    case CL_MEM_PROPERTIES:
      return info.list(memory.properties);
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void* mapped_ptr,
                               cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    Memory& memory = call.memory(memobj, "memobj");
    const std::optional<Memory::Mapping> mapping = memory.take_mapping(mapped_ptr);
    require(mapping.has_value(), CL_INVALID_VALUE, "mapped_ptr is not a mapping of memobj");
    call.submit(unmap_command(call.queue, memory, *mapping));
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint num_mem_objects,
                                  const cl_mem* mem_objects, cl_mem_migration_flags flags,
                                  cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    require(mem_objects && num_mem_objects > 0, CL_INVALID_VALUE, "mem_objects is empty");
    check_migration_flags(flags);
    const Location location =
        flags & CL_MIGRATE_MEM_OBJECT_HOST ? host_location : call.queue.location();
    const Use use = flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? Use::overwrite : Use::read;
    Ref<Command> command = make<Command>(call.queue, CL_COMMAND_MIGRATE_MEM_OBJECTS);
    for (const cl_mem handle : std::span(mem_objects, num_mem_objects)) {
      Memory& memory = call.memory(handle, "an entry of mem_objects");
      command->use(memory, {0, memory.size()}, use, location);
    }
    call.submit(std::move(command));
  });
}
