// Queries of programs and their builds.
#include "api/devices.hpp"
#include "api/entry.hpp"
#include "api/info.hpp"

#include <fmt/ranges.h>

using namespace weft;

namespace {

/// For each device; empty where there is none.
std::vector<Bytes> binaries_of(const Program& program) {
  std::vector<Bytes> binaries;
  for (const Ref<DeviceHandle>& device : program.devices()) {
    const auto binary = program.build_on(*device).binary;
    binaries.push_back(binary ? write_binary(*binary) : Bytes());
  }
  return binaries;
}

std::vector<size_t> binary_sizes(const Program& program) {
  std::vector<size_t> sizes;
  for (const Bytes& binary : binaries_of(program))
    sizes.push_back(binary.size());
  return sizes;
}

void copy_binaries(const Program& program, char* const* targets) {
  for (const Bytes& binary : binaries_of(program))
    if (char* const target = *targets++)
      binary.copy(target, binary.size());
}

cl_program_binary_type binary_type(const Program::Build& build) {
  if (!build.binary)
    return CL_PROGRAM_BINARY_TYPE_NONE;
  const ModuleKind kind = build.binary->kind;
  return kind == ModuleKind::object    ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT
         : kind == ModuleKind::library ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                       : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

} // namespace

cl_int clGetProgramInfo(cl_program handle, cl_program_info param_name, size_t size, void* value,
                        size_t* size_ret) {
  return entry(handle, [&] {
    const Program& program = checked(handle);
    const InfoWriter info(size, value, size_ret);
    const Bytes& text = program.text();
    switch (param_name) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return info.put<cl_uint>(program.references());
    case CL_PROGRAM_CONTEXT:
      return info.put<cl_context>(&program.context());
    case CL_PROGRAM_NUM_DEVICES:
      return info.put<cl_uint>(program.devices().size());
    case CL_PROGRAM_DEVICES:
      return info.list(handles_of(program.devices()));
    case CL_PROGRAM_SOURCE:
      return info.text(program.origin() == Program::Origin::source ? text : "");
    case CL_PROGRAM_IL:
      return info.bytes(text.data(), program.origin() == Program::Origin::il ? text.size() : 0);
    case CL_PROGRAM_BINARY_SIZES:
      return info.list(binary_sizes(program));
    case CL_PROGRAM_BINARIES:
      info.reserve(program.devices().size() * sizeof(char*));
      if (value)
        copy_binaries(program, static_cast<char**>(value));
      return;
    case CL_PROGRAM_NUM_KERNELS:
      return info.put<size_t>(program.kernel_names().size());
    case CL_PROGRAM_KERNEL_NAMES:
      return info.text(fmt::format("{}", fmt::join(program.kernel_names(), ";")));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      return info.put<cl_bool>(CL_FALSE);
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id device,
                             cl_program_build_info param_name, size_t size, void* value,
                             size_t* size_ret) {
  return entry(handle, [&] {
    const Program& program = checked(handle);
    require(program.is_for(checked(device)), CL_INVALID_DEVICE, "device is not the program's");
    const Program::Build build = program.build_on(checked(device));
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_PROGRAM_BUILD_STATUS:
      return info.put<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS:
      return info.text(build.options);
    case CL_PROGRAM_BUILD_LOG:
      return info.text(build.loaded ? build.log + build.loaded->notes() : build.log);
    case CL_PROGRAM_BINARY_TYPE:
      return info.put<cl_program_binary_type>(binary_type(build));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return info.put<size_t>(build.loaded ? build.loaded->info().variables.size : 0);
    default:
      unknown_query(param_name);
    }
  });
}
