// Creating, building and linking programs.
#include "api/capabilities.hpp"
#include "api/entry.hpp"

#include <algorithm>

using namespace weft;

namespace {

using Notify = void(CL_CALLBACK*)(cl_program, void*);

/// All of `allowed` if the list is null.
std::vector<Ref<DeviceHandle>> chosen_devices(cl_uint count, const cl_device_id* list,
                                              const std::vector<Ref<DeviceHandle>>& allowed) {
  require((count == 0) == (list == nullptr), CL_INVALID_VALUE,
          "num_devices and device_list disagree");
  if (!list)
    return allowed;
  auto devices = checked_devices(count, list);
  for (const Ref<DeviceHandle>& device : devices)
    require(std::ranges::find(allowed, device.get(), &Ref<DeviceHandle>::get) != allowed.end(),
            CL_INVALID_DEVICE, "a device of device_list is not in the context or program");
  return devices;
}

/// A callback may release the program before a failure has been reported.
Ref<Program> keep_alive(cl_program handle) {
  return is_a<Program>(handle) ? static_cast<Program*>(handle) : nullptr;
}

/// Builds are synchronous, so the callback comes before the call returns.
void conclude(Program& program, const std::optional<Error>& failure, Notify notify,
              void* user_data) {
  if (notify)
    notify(&program, user_data);
  if (failure)
    throw Error(*failure);
}

/// Empty if no input is built for the device.
std::vector<Bytes> modules_for(const DeviceHandle& device, std::span<const cl_program> inputs) {
  std::vector<Bytes> modules;
  for (const cl_program handle : inputs) {
    const Program& input = checked(handle);
    if (!input.is_for(device))
      continue;
    const Program::Build build = input.build_on(device);
    require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "an input program is still being built");
    if (build.binary && build.binary->kind != ModuleKind::executable)
      modules.push_back(build.binary->module);
  }
  require(modules.empty() || modules.size() == inputs.size(), CL_INVALID_OPERATION,
          "only some input programs are objects or libraries for {}", device.info().name);
  return modules;
}

} // namespace

cl_program clCreateProgramWithSource(cl_context handle, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* errcode_ret) {
  return entry(handle, errcode_ret, [&] {
    Context& context = checked(handle);
    require(strings && count > 0, CL_INVALID_VALUE, "strings is empty");
    Bytes source;
    for (cl_uint index = 0; index < count; ++index) {
      require(strings[index] != nullptr, CL_INVALID_VALUE, "strings[{}] is null", index);
      std::string_view part = lengths && lengths[index] != 0
                                  ? std::string_view(strings[index], lengths[index])
                                  : std::string_view(strings[index]);
      // A length is often that of the whole array, and each string may be a file of its own. The
      // compiler decides whether the last one goes on after a NUL.
      part = part.substr(0, index + 1 < count ? part.find('\0') : part.find_last_not_of('\0') + 1);
      if (index > 0 && part.starts_with("\xEF\xBB\xBF"))
        part.remove_prefix(3);
      source += part;
    }
    return make<Program>(context, context.devices(), Program::Origin::source, std::move(source));
  });
}

cl_program clCreateProgramWithIL(cl_context handle, const void* il, size_t length,
                                 cl_int* errcode_ret) {
  return entry(handle, errcode_ret, [&] {
    Context& context = checked(handle);
    require(takes_spirv(), CL_INVALID_OPERATION, "this Weft was built without its SPIR-V reader");
    require(il && length > 0, CL_INVALID_VALUE, "il is empty");
    return make<Program>(context, context.devices(), Program::Origin::il,
                         Bytes(static_cast<const char*>(il), length));
  });
}

cl_program clCreateProgramWithBinary(cl_context handle, cl_uint num_devices,
                                     const cl_device_id* device_list, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* binary_status,
                                     cl_int* errcode_ret) {
  return entry(handle, errcode_ret, [&] {
    Context& context = checked(handle);
    require(device_list && num_devices > 0, CL_INVALID_VALUE, "device_list is empty");
    Ref<Program> program =
        make<Program>(context, chosen_devices(num_devices, device_list, context.devices()),
                      Program::Origin::binary);
    require(lengths && binaries, CL_INVALID_VALUE, "lengths or binaries is null");
    std::optional<Error> failure;
    for (cl_uint index = 0; index < num_devices; ++index) {
      cl_int status = CL_SUCCESS;
      try {
        require(binaries[index] && lengths[index] > 0, CL_INVALID_VALUE, "binaries[{}] is empty",
                index);
        program->set_binary(
            checked(device_list[index]),
            read_binary({reinterpret_cast<const char*>(binaries[index]), lengths[index]}));
      } catch (const Error& error) {
        status = error.code();
        failure = error;
      }
      if (binary_status)
        binary_status[index] = status;
    }
    if (failure)
      throw Error(*failure);
    return program;
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context handle, cl_uint num_devices,
                                             const cl_device_id* device_list,
                                             const char* /*kernel_names*/, cl_int* errcode_ret) {
  return entry(handle, errcode_ret, [&]() -> cl_program {
    chosen_devices(num_devices, device_list, checked(handle).devices());
    fail(CL_INVALID_VALUE, "no device has built-in kernels");
  });
}

cl_int clRetainProgram(cl_program program) {
  return entry(program, [&] { retain_for_application(checked(program)); });
}

cl_int clReleaseProgram(cl_program program) {
  return entry(program, [&] { release_for_application(checked(program)); });
}

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint spec_id, size_t spec_size,
                                          const void* spec_value) {
  return entry(handle, [&] {
    Program& program = checked(handle);
    require(takes_spirv(), CL_INVALID_OPERATION, "this Weft was built without its SPIR-V reader");
    require(program.origin() == Program::Origin::il, CL_INVALID_PROGRAM,
            "program is not made from IL");
    require_pointer(spec_value, "spec_value");
    program.specialise(spec_id, {static_cast<const char*>(spec_value), spec_size});
  });
}

cl_int clBuildProgram(cl_program handle, cl_uint num_devices, const cl_device_id* device_list,
                      const char* options, Notify pfn_notify, void* user_data) {
  const Ref<Program> alive = keep_alive(handle);
  return entry(handle, [&] {
    Program& program = checked(handle);
    const auto devices = chosen_devices(num_devices, device_list, program.devices());
    check_optional_callback(pfn_notify, user_data);
    require(program.origin() != Program::Origin::link, CL_INVALID_OPERATION,
            "program comes from clLinkProgram");
    conclude(program, program.build(devices, {.options = options ? options : ""}), pfn_notify,
             user_data);
  });
}

cl_int clCompileProgram(cl_program handle, cl_uint num_devices, const cl_device_id* device_list,
                        const char* options, cl_uint num_input_headers,
                        const cl_program* input_headers, const char** header_include_names,
                        Notify pfn_notify, void* user_data) {
  const Ref<Program> alive = keep_alive(handle);
  return entry(handle, [&] {
    Program& program = checked(handle);
    const auto devices = chosen_devices(num_devices, device_list, program.devices());
    check_optional_callback(pfn_notify, user_data);
    require((num_input_headers == 0) == !input_headers && !input_headers == !header_include_names,
            CL_INVALID_VALUE, "num_input_headers, input_headers and header_include_names disagree");
    require(program.origin() == Program::Origin::source || program.origin() == Program::Origin::il,
            CL_INVALID_OPERATION, "program has no source or IL");

    BuildRequest request{.goal = ModuleKind::object, .options = options ? options : ""};
    for (cl_uint index = 0; index < num_input_headers; ++index) {
      const Program& header = checked(input_headers[index], "an entry of input_headers");
      require(header.origin() == Program::Origin::source, CL_INVALID_OPERATION,
              "input_headers[{}] has no source", index);
      require_pointer(header_include_names[index], "an entry of header_include_names");
      request.headers.emplace(header_include_names[index], header.text());
    }
    conclude(program, program.build(devices, std::move(request)), pfn_notify, user_data);
  });
}

cl_program clLinkProgram(cl_context handle, cl_uint num_devices, const cl_device_id* device_list,
                         const char* options, cl_uint num_input_programs,
                         const cl_program* input_programs, Notify pfn_notify, void* user_data,
                         cl_int* errcode_ret) {
  // A link that began and failed still gives a program, for its log.
  cl_program result = nullptr;
  const cl_int code = entry(handle, [&] {
    Context& context = checked(handle);
    const auto devices = chosen_devices(num_devices, device_list, context.devices());
    require(input_programs && num_input_programs > 0, CL_INVALID_VALUE, "input_programs is empty");
    check_optional_callback(pfn_notify, user_data);
    const std::span inputs(input_programs, num_input_programs);
    for (const cl_program input : inputs)
      require(&checked(input, "an entry of input_programs").context() == &context,
              CL_INVALID_PROGRAM, "an entry of input_programs belongs to another context");

    Ref<Program> program = make<Program>(context, devices, Program::Origin::link);
    std::optional<Error> failure;
    bool linked = false;
    for (const Ref<DeviceHandle>& device : devices) {
      std::vector<Bytes> modules = modules_for(*device, inputs);
      if (modules.empty())
        continue;
      linked = true;
      if (auto error = program->link(device, std::move(modules), options ? options : ""))
        failure = std::move(error);
    }
    require(linked, CL_INVALID_OPERATION, "no input program is a compiled object or a library");
    if (failure && failure->code() == CL_INVALID_LINKER_OPTIONS)
      throw Error(*failure);
    result = hand_out(Ref(program).leak(), "clLinkProgram");
    conclude(*program, failure, pfn_notify, user_data);
  });
  if (errcode_ret)
    *errcode_ret = code;
  return result;
}

// The compiler's process ends by itself, and holds none of the application's memory.
cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
  return entry(platform,
               [&] { checked<Platform>(platform, CL_INVALID_PLATFORM, "platform", "platform"); });
}

cl_int clUnloadCompiler() {
  return entry(nullptr, [] {});
}
