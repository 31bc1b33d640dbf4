#pragma once

#include <weft/detail/handle.hpp>

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

namespace weft {

enum class Kind : cl_device_type {
  cpu = CL_DEVICE_TYPE_CPU,
  gpu = CL_DEVICE_TYPE_GPU,
  accelerator = CL_DEVICE_TYPE_ACCELERATOR,
};

/// A device with a context and an in-order queue, which are made on first use. Copies share them.
class Device {
public:
  /// The first available GPU of any platform, or else the first available device.
  Device() : Device(standard()) {}

  explicit Device(Kind kind)
      : Device(first([kind](const Device& device) { return device.is(kind); }, "of that kind")) {}

  /// The first whose name, or whose platform's name, contains the text in either case.
  explicit Device(std::string_view name)
      : Device(first(
            [name](const Device& device) { return device.is_named(name) && device.is_available(); },
            "named '" + std::string(name) + "'")) {}

  /// Uses the application's own queue, which must be in order.
  explicit Device(cl_command_queue queue)
      : Device(detail::info<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)) {
    if (detail::info<cl_bitfield>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
      throw Error(CL_INVALID_COMMAND_QUEUE, "the queue must be in order");
    const auto context = detail::info<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    check(clRetainContext(context), "clRetainContext");
    state_->context = detail::own(context, clReleaseContext);
    check(clRetainCommandQueue(queue), "clRetainCommandQueue");
    state_->queue = detail::own(queue, clReleaseCommandQueue);
  }

  /// Every device of every platform.
  static const std::vector<Device>& all() {
    static const std::vector<Device> devices = discover();
    // At exit, other platforms may have gone first, so their contexts are never released. Weft's
    // are, or `weft check` would report them.
    [[maybe_unused]] static const auto* const kept = [] {
      auto* const others = new std::vector<Device>(devices);
      std::erase_if(*others, [](const Device& device) { return device.platform_name() == "Weft"; });
      return others;
    }();
    return devices;
  }

  std::string name() const { return info<std::string>(CL_DEVICE_NAME); }
  std::string platform_name() const {
    return detail::info<std::string>(clGetPlatformInfo, info<cl_platform_id>(CL_DEVICE_PLATFORM),
                                     CL_PLATFORM_NAME);
  }
  bool is(Kind kind) const {
    return info<cl_device_type>(CL_DEVICE_TYPE) & static_cast<cl_device_type>(kind);
  }
  /// False for a card whose driver cannot start.
  bool is_available() const { return info<cl_bool>(CL_DEVICE_AVAILABLE) != CL_FALSE; }
  bool has_doubles() const { return info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0; }

  template <class T>
  T info(cl_device_info query) const {
    return detail::info<T>(clGetDeviceInfo, raw(), query);
  }

  cl_device_id raw() const { return state_->id; }
  cl_context context() const { return started().context.get(); }
  cl_command_queue queue() const { return started().queue.get(); }

  void finish() const { check(clFinish(queue()), "clFinish"); }

  /// The built program, which is kept for the next request of the same.
  detail::Handle<cl_program> build(const std::string& source, const std::string& options) const {
    State& state = started();
    const std::lock_guard lock(state.building);
    if (state.programs.size() >= most_programs)
      state.programs.clear();
    detail::Handle<cl_program>& known = state.programs[{source, options}];
    if (!known)
      known = build_anew(source, options);
    return known;
  }

  bool operator==(const Device&) const = default;

private:
  static constexpr size_t most_programs = 1024;

  struct State {
    cl_device_id id = nullptr;
    std::once_flag start;
    detail::Handle<cl_context> context;
    detail::Handle<cl_command_queue> queue;
    std::mutex building;
    std::map<std::pair<std::string, std::string>, detail::Handle<cl_program>> programs;
  };

  explicit Device(cl_device_id id) : state_(std::make_shared<State>()) { state_->id = id; }

  static std::vector<Device> discover() {
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
    std::vector<cl_platform_id> platforms(count);
    clGetPlatformIDs(count, platforms.data(), nullptr);
    std::vector<Device> devices;
    for (cl_platform_id platform : platforms) {
      if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
        continue;
      std::vector<cl_device_id> ids(count);
      check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr),
            "clGetDeviceIDs");
      for (cl_device_id id : ids)
        devices.push_back(Device(id));
    }
    return devices;
  }

  template <class Test>
  static Device first(Test test, const std::string& wanted) {
    for (const Device& device : all())
      if (test(device))
        return device;
    std::string names;
    for (const Device& device : all())
      names += (names.empty() ? "; there is " : ", ") + device.name();
    throw Error(CL_DEVICE_NOT_FOUND, "there is no OpenCL device " + wanted + names);
  }

  static Device standard() {
    for (const Device& device : all())
      if (device.is(Kind::gpu) && device.is_available())
        return device;
    return first([](const Device& device) { return device.is_available(); }, "installed");
  }

  bool is_named(std::string_view part) const {
    const std::string whole = platform_name() + ' ' + name();
    const auto alike = [](unsigned char a, unsigned char b) {
      return std::tolower(a) == std::tolower(b);
    };
    return std::search(whole.begin(), whole.end(), part.begin(), part.end(), alike) != whole.end();
  }

  State& started() const {
    State& state = *state_;
    std::call_once(state.start, [&] {
      if (state.queue)
        return;
      const std::array<cl_context_properties, 3> properties{
          CL_CONTEXT_PLATFORM,
          reinterpret_cast<cl_context_properties>(info<cl_platform_id>(CL_DEVICE_PLATFORM)), 0};
      state.context = detail::create("clCreateContext", clReleaseContext, clCreateContext,
                                     properties.data(), 1, &state.id, nullptr, nullptr);
      // Its successor is missing from platforms of version 1.2.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
      state.queue = detail::create("clCreateCommandQueue", clReleaseCommandQueue,
                                   clCreateCommandQueue, state.context.get(), state.id, 0);
#pragma GCC diagnostic pop
    });
    return state;
  }

  detail::Handle<cl_program> build_anew(const std::string& source,
                                        const std::string& options) const {
    const char* text = source.c_str();
    auto program = detail::create("clCreateProgramWithSource", clReleaseProgram,
                                  clCreateProgramWithSource, context(), 1, &text, nullptr);
    if (const cl_int code =
            clBuildProgram(program.get(), 1, &state_->id, options.c_str(), nullptr, nullptr))
      throw Error(code, "clBuildProgram for " + name() + ":\n" +
                            detail::info<std::string>(clGetProgramBuildInfo, program.get(), raw(),
                                                      CL_PROGRAM_BUILD_LOG));
    return program;
  }

  std::shared_ptr<State> state_;
};

} // namespace weft
