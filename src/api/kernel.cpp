// Creating kernels and setting their arguments.
#include "api/capabilities.hpp"
#include "api/recordable.hpp"

#include "api/pointer_extensions.hpp"
#include "runtime/memory/svm.hpp"
#include <algorithm>
#include <cstring>

using namespace weft;

namespace {

using Kind = ArgumentInfo::Kind;

/// One call that sets an argument.
class Setting {
public:
  Setting(cl_kernel handle, cl_uint index) : kernel(checked(handle)), index_(index) {
    const size_t count = kernel.info().arguments.size();
    weft::require(index < count, CL_INVALID_ARG_INDEX,
                  "arg_index is {}, but kernel '{}' has {} arguments", index, kernel.info().name,
                  count);
  }

  const ArgumentInfo& parameter() const { return kernel.info().arguments[index_]; }

  std::string describe(std::string_view complaint) const {
    return fmt::format("argument {} ({} {}) of kernel '{}': {}", index_, parameter().type_name,
                       parameter().name, kernel.info().name, complaint);
  }

  void require(bool rule, cl_int code, std::string_view complaint) const {
    if (!rule)
      throw Error(code, describe(complaint));
  }

  void require_size(size_t given, size_t wanted) const {
    if (given != wanted)
      require(false, CL_INVALID_ARG_SIZE, fmt::format("arg_size is {}, not {}", given, wanted));
  }

  /// Null if `value` is.
  template <class HandleType>
  HandleType handle(size_t size, const void* value) const {
    require_size(size, sizeof(void*));
    HandleType result = nullptr;
    if (value)
      std::memcpy(static_cast<void*>(&result), value, sizeof(void*));
    return result;
  }

  Memory& memory(cl_mem handle) const {
    require(is_a<Memory>(handle), CL_INVALID_MEM_OBJECT, "arg_value is not a memory object");
    auto& memory = *static_cast<Memory*>(handle);
    require(&memory.context() == &kernel.context(), CL_INVALID_MEM_OBJECT,
            "the memory object belongs to another context");
    return memory;
  }

  Kernel& kernel;

private:
  cl_uint index_;
};

Memory* checked_buffer(const Setting& call, size_t size, const void* value) {
  const auto handle = call.handle<cl_mem>(size, value);
  if (!handle)
    return nullptr;
  Memory& buffer = call.memory(handle);
  call.require(!buffer.image, CL_INVALID_MEM_OBJECT, "arg_value is an image, not a buffer");
  return &buffer;
}

Memory* checked_image(const Setting& call, size_t size, const void* value) {
  const auto handle = call.handle<cl_mem>(size, value);
  call.require(value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is null");
  Memory& image = call.memory(handle);
  call.require(image.image && image.image->type == call.parameter().image_type,
               CL_INVALID_MEM_OBJECT, "arg_value is not an image of that type");
  const cl_uint access = call.parameter().access;
  const cl_mem_flags forbidden = access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? CL_MEM_WRITE_ONLY
                                 : access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? CL_MEM_READ_ONLY
                                                                             : 0;
  call.require(!(image.flags() & forbidden), CL_INVALID_ARG_VALUE,
               "the image's flags forbid the access that the kernel declares");
  return &image;
}

uint32_t checked_sampler(const Setting& call, size_t size, const void* value) {
  const auto handle = call.handle<cl_sampler>(size, value);
  call.require(is_a<Sampler>(handle) && &checked(handle).context() == &call.kernel.context(),
               CL_INVALID_SAMPLER, "arg_value is not a sampler of the kernel's context");
  return checked(handle).flags();
}

/// The specification takes any pointer, and the checker's kernels cannot tell contexts apart.
void report_foreign_pointer(const Setting& call, Address address) {
  const Context& context = call.kernel.context();
  if (context.svm->allocations.find(address) || context.svm->buffers.find(address))
    return;
  const std::optional<DriverMemory> known = context.devices().front()->device().identify(address);
  if (!known || known->is_freed)
    return;
  const std::string message = call.describe("it points into another context's memory");
  report({.kind = Finding::Kind::wrong_device, .identity = message, .message = message});
}

std::vector<Address> checked_addresses(size_t size, const void* value) {
  require(size % sizeof(Address) == 0 && (value || size == 0), CL_INVALID_VALUE,
          "param_value is not a list of pointers");
  const auto* const first = static_cast<const Address*>(value);
  const size_t count = size / sizeof(Address);
  return {first, first + count};
}

bool checked_flag(size_t size, const void* value) {
  require(value && size == sizeof(cl_bool), CL_INVALID_VALUE, "param_value is not a cl_bool");
  return *static_cast<const cl_bool*>(value) != CL_FALSE;
}

bool has_system_svm(const Ref<DeviceHandle>& device) {
  return svm_capabilities(*device) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
}

} // namespace

cl_kernel clCreateKernel(cl_program handle, const char* kernel_name, cl_int* errcode_ret) {
  return entry(handle, errcode_ret, [&] {
    Program& program = checked(handle);
    require_pointer(kernel_name, "kernel_name");
    return make<Kernel>(program, kernel_name);
  });
}

cl_int clCreateKernelsInProgram(cl_program handle, cl_uint num_kernels, cl_kernel* kernels,
                                cl_uint* num_kernels_ret) {
  return entry(handle, [&] {
    Program& program = checked(handle);
    std::vector<Ref<Kernel>> made;
    for (const std::string& name : program.kernel_names()) {
      try {
        made.push_back(make<Kernel>(program, name));
      } catch (const Error& error) { // A kernel that differs between devices is left out.
        if (error.code() != CL_INVALID_KERNEL_DEFINITION)
          throw;
      }
    }
    require(!kernels || num_kernels >= made.size(), CL_INVALID_VALUE,
            "num_kernels is {}, but the program has {}", num_kernels, made.size());
    if (kernels)
      for (Ref<Kernel>& kernel : made)
        *kernels++ = hand_out(kernel.leak(), "clCreateKernelsInProgram");
    if (num_kernels_ret)
      *num_kernels_ret = made.size();
  });
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int* errcode_ret) {
  return entry(source_kernel, errcode_ret, [&] { return make<Kernel>(checked(source_kernel)); });
}

cl_int clRetainKernel(cl_kernel kernel) {
  return entry(kernel, [&] { retain_for_application(checked(kernel)); });
}

cl_int clReleaseKernel(cl_kernel kernel) {
  return entry(kernel, [&] { release_for_application(checked(kernel)); });
}

void weft::set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const Setting call(kernel, index);
  switch (call.parameter().kind) {
  case Kind::value:
    call.require(value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is null");
    call.require_size(size, call.parameter().size);
    return call.kernel.set_bytes(index, value);
  case Kind::global:
  case Kind::constant:
    return call.kernel.set_memory(index, checked_buffer(call, size, value));
  case Kind::local:
    call.require(!value, CL_INVALID_ARG_VALUE, "arg_value must be null for local memory");
    call.require(size > 0 || opencl_version() >= CL_MAKE_VERSION(3, 1, 0), CL_INVALID_ARG_SIZE,
                 "arg_size is 0");
    return call.kernel.set_local_size(index, size);
  case Kind::image:
    return call.kernel.set_memory(index, checked_image(call, size, value));
  case Kind::sampler:
    const uint32_t flags = checked_sampler(call, size, value);
    return call.kernel.set_bytes(index, &flags);
  }
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return entry(kernel, [&] { set_argument(kernel, index, size, value); });
}

void weft::set_pointer(cl_kernel kernel, cl_uint index, const void* value) {
  const Setting call(kernel, index);
  const Kind kind = call.parameter().kind;
  call.require(kind == Kind::global || kind == Kind::constant, CL_INVALID_ARG_VALUE,
               "it is not a global or constant pointer");
  if (checking()) [[unlikely]]
    report_foreign_pointer(call, reinterpret_cast<Address>(value));
  call.kernel.set_svm_pointer(index, value);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* value) {
  return entry(kernel, [&] { set_pointer(kernel, index, value); });
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint index, const void* value) {
  return entry(kernel, [&] { set_pointer(kernel, index, value); });
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index, cl_ulong value) {
  return entry(kernel, [&] {
    const Setting call(kernel, index);
    call.require(call.parameter().kind == Kind::global, CL_INVALID_ARG_INDEX,
                 "it is not a global pointer");
    call.kernel.set_svm_pointer(index, reinterpret_cast<const void*>(value));
  });
}

void weft::set_exec_info(cl_kernel handle, cl_kernel_exec_info param_name, size_t size,
                         const void* value) {
  Kernel& kernel = checked(handle);
  switch (param_name) {
  case CL_KERNEL_EXEC_INFO_SVM_PTRS: // Every device can always reach all of a context's SVM.
    checked_addresses(size, value);
    return;
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    return require(!checked_flag(size, value) ||
                       std::ranges::any_of(kernel.context().devices(), has_system_svm),
                   CL_INVALID_OPERATION, "no device of the context has fine-grained system SVM");
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    kernel.indirect.whole_kinds[param_name - CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL] =
        checked_flag(size, value);
    return;
  case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    kernel.indirect.allocations = checked_addresses(size, value);
    return;
  case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT:
    kernel.indirect.buffers = checked_addresses(size, value);
    return;
  default:
    throw Error::unknown(CL_INVALID_VALUE, fmt::format("param_name {:#x} is unknown", param_name));
  }
}

cl_int clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info param_name, size_t size,
                           const void* value) {
  return entry(handle, [&] { set_exec_info(handle, param_name, size, value); });
}
