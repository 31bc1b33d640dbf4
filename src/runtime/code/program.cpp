#include "runtime/code/program.hpp"

#include "runtime/code/build/builder.hpp"
#include "runtime/code/spirv.hpp"
#include "runtime/core/require.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace weft {
namespace {

Target target_of(const DeviceHandle& device) {
  Target target = device.info().target;
  target.opencl_version = 300 + 10 * CL_VERSION_MINOR(opencl_version());
  return target;
}

bool same_target(const Target& a, const Target& b) {
  return a.kind == b.kind && a.processor == b.processor && a.features == b.features &&
         a.sub_group_size == b.sub_group_size && a.language == b.language;
}

bool creates_library(const std::string& options) {
  std::istringstream words(options);
  for (std::string word; words >> word;)
    if (word == "-create-library")
      return true;
  return false;
}

BuildReply build_or_fail(const BuildRequest& request) {
  try {
    return build_module(request);
  } catch (...) {
    return {.log = current_error().what()};
  }
}

cl_int error_code(const BuildRequest& request, BuildReply::Status status) {
  const bool bad_options =
      status == BuildReply::Status::invalid_options || status == BuildReply::Status::unknown_option;
  if (request.linking)
    return bad_options ? CL_INVALID_LINKER_OPTIONS : CL_LINK_PROGRAM_FAILURE;
  if (request.goal == ModuleKind::object)
    return bad_options ? CL_INVALID_COMPILER_OPTIONS : CL_COMPILE_PROGRAM_FAILURE;
  if (status == BuildReply::Status::invalid_module && request.input == BuildRequest::Input::modules)
    return CL_INVALID_BINARY;
  return bad_options ? CL_INVALID_BUILD_OPTIONS : CL_BUILD_PROGRAM_FAILURE;
}

} // namespace

Program::Program(Context& context, std::vector<Ref<DeviceHandle>> devices, Origin origin,
                 Bytes text)
    : context_(&context), devices_(std::move(devices)), origin_(origin), text_(std::move(text)),
      builds_(devices_.size()), given_binaries_(devices_.size()) {
  if (origin == Origin::il)
    constant_sizes_ = specialisation_constant_sizes(text_);
}

size_t Program::index_of(const DeviceHandle& device) const {
  return std::ranges::find(devices_, &device, &Ref<DeviceHandle>::get) - devices_.begin();
}

bool Program::is_for(const DeviceHandle& device) const {
  return index_of(device) < devices_.size() || (device.parent() && is_for(*device.parent()));
}

Program::Build Program::build_on(const DeviceHandle& device) const {
  const std::lock_guard lock(mutex_);
  for (const DeviceHandle* owner = &device; owner; owner = owner->parent())
    if (const size_t index = index_of(*owner); index < builds_.size())
      if (builds_[index].status != CL_BUILD_NONE || builds_[index].binary)
        return builds_[index];
  return {};
}

void Program::set_binary(const DeviceHandle& device, ProgramBinary binary) {
  const size_t index = index_of(device);
  builds_[index].binary = given_binaries_[index] =
      std::make_shared<ProgramBinary>(std::move(binary));
}

void Program::specialise(uint32_t id, std::string_view value) {
  const auto size = constant_sizes_.find(id);
  require(size != constant_sizes_.end(), CL_INVALID_SPEC_ID,
          "the module has no specialisation constant {}", id);
  require(size->second == value.size(), CL_INVALID_VALUE,
          "spec_size is {}, but constant {} has {} bytes", value.size(), id, size->second);
  const std::lock_guard lock(mutex_);
  constants_[id] = value;
}

void Program::begin_builds(Devices devices, const BuildRequest& request) {
  const std::lock_guard lock(mutex_);
  require(attached_kernels == 0, CL_INVALID_OPERATION, "the program still has kernels");
  for (const Ref<DeviceHandle>& device : devices)
    require(builds_[index_of(*device)].status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "an earlier build of the program has not finished");
  for (const Ref<DeviceHandle>& device : devices) {
    const size_t index = index_of(*device);
    builds_[index] = {.status = CL_BUILD_IN_PROGRESS,
                      .options = request.options,
                      .binary = given_binaries_[index]};
  }
}

std::optional<Error> Program::build(Devices devices, BuildRequest request) {
  std::error_code ignored; // Without a working directory, only relative includes fail.
  request.directory = std::filesystem::current_path(ignored);
  request.input = origin_ == Origin::source ? BuildRequest::Input::source
                  : origin_ == Origin::il   ? BuildRequest::Input::spirv
                                            : BuildRequest::Input::modules;
  request.source = text_;
  {
    const std::lock_guard lock(mutex_);
    request.specialisation_constants = constants_;
  }
  begin_builds(devices, request);

  std::optional<Error> failure;
  std::optional<BuildReply> reply;
  for (const Ref<DeviceHandle>& device : devices) {
    const auto& given = given_binaries_[index_of(*device)];
    if (given)
      request.modules = {given->module};
    if (!reply || given || !same_target(request.target, device->info().target)) {
      request.target = target_of(*device);
      reply = build_or_fail(request);
    }
    if (auto error = record(*device, request, *reply))
      failure = std::move(error);
  }
  return failure;
}

std::optional<Error> Program::link(const Ref<DeviceHandle>& device, std::vector<Bytes> modules,
                                   const std::string& options) {
  const BuildRequest request{
      .target = target_of(*device),
      .input = BuildRequest::Input::modules,
      .goal = creates_library(options) ? ModuleKind::library : ModuleKind::executable,
      .options = options,
      .linking = true,
      .modules = std::move(modules),
  };
  begin_builds({&device, 1}, request);
  return record(*device, request, build_or_fail(request));
}

std::optional<Error> Program::record(DeviceHandle& device, const BuildRequest& request,
                                     const BuildReply& reply) {
  const std::lock_guard lock(mutex_);
  const size_t index = index_of(device);
  Build& build = builds_[index];
  build.status = CL_BUILD_ERROR;
  build.log = reply.log;
  const auto failure = [&] {
    const cl_int code = error_code(request, reply.status);
    const std::string message =
        fmt::format("the build for {} failed:\n{}", device.info().name, build.log);
    return reply.status == BuildReply::Status::unknown_option ? Error::unknown(code, message)
                                                              : Error(code, message);
  };
  if (reply.status != BuildReply::Status::success)
    return failure();

  ProgramBinary binary{request.goal, reply.module, {}, request.options};
  if (origin_ == Origin::source)
    binary.source = text_;
  if (const auto& given = given_binaries_[index]) {
    binary.source = given->source;
    binary.options = given->options;
  }
  const auto made = std::make_shared<ProgramBinary>(std::move(binary));
  try {
    if (request.goal == ModuleKind::executable)
      build.loaded = std::make_shared<LoadedProgram>(*context_, device, made, reply.info);
  } catch (const Error& error) {
    build.log += fmt::format("error: {}\n", error.what());
    return failure();
  }
  build.binary = made;
  build.status = CL_BUILD_SUCCESS;
  return std::nullopt;
}

std::vector<std::shared_ptr<LoadedProgram>> Program::executables() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<LoadedProgram>> loaded(builds_.size());
  std::ranges::transform(builds_, loaded.begin(), &Build::loaded);
  return loaded;
}

std::vector<std::string> Program::kernel_names() const {
  for (const std::shared_ptr<LoadedProgram>& executable : executables())
    if (executable) {
      std::vector<std::string> names;
      for (const KernelInfo& kernel : executable->info().kernels)
        names.push_back(kernel.name);
      return names;
    }
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
}

} // namespace weft
