#pragma once

#include <weft/detail/parameter.hpp>

#include <cstdio>

namespace weft {

/// The work-items along each of up to three dimensions.
using Range = std::vector<size_t>;

struct KernelOptions {
  std::string name{}; ///< Needed only if the source has several kernels
  std::string build{};
  Device device{};
};

/// A kernel that is called like a function. Calls from several threads are safe.
class Kernel {
public:
  explicit Kernel(const std::string& source, const KernelOptions& options = {})
      : state_(std::make_shared<State>(options.device)) {
    // Not every platform accepts a byte-order mark.
    const auto program =
        options.device.build(source.substr(source.starts_with("\xEF\xBB\xBF") ? 3 : 0),
                             options.build + " -cl-kernel-arg-info");
    const auto names =
        detail::info<std::string>(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES);
    const std::string& name = options.name.empty() ? names : options.name;
    if (name.empty() || name.find(';') != name.npos ||
        (';' + names + ';').find(';' + name + ';') == name.npos)
      throw Error(CL_INVALID_KERNEL_NAME,
                  "name one of the source's kernels, which are '" + names + "'");
    create(program.get(), name);
  }

  static Kernel from_file(const std::string& path, const KernelOptions& options = {}) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                               std::fclose);
    std::string source;
    for (int letter = 0; file && (letter = std::getc(file.get())) != EOF;)
      source += static_cast<char>(letter);
    if (!file || std::ferror(file.get()))
      throw Error(CL_INVALID_VALUE, "cannot read " + path);
    return Kernel(source, options);
  }

  /// The same kernel with a range of its own, and perhaps a local size.
  Kernel over(Range global, Range local = {}) const {
    if (!local.empty() && local.size() != global.size())
      throw Error(CL_INVALID_WORK_DIMENSION,
                  "the local size needs as many dimensions as the range");
    Kernel copy = *this;
    copy.global_ = std::move(global);
    copy.local_ = std::move(local);
    return copy;
  }

  /// Starts the kernel. Without over(), the range is that of the first vector that it may write;
  /// for a matrix, dimension 0 counts columns and dimension 1 rows.
  template <class... Arguments>
  Event operator()(const Arguments&... arguments) const {
    const std::lock_guard lock(state_->calling);
    const Range global = bind(arguments...);
    cl_event event = nullptr;
    enqueue(global, &event);
    return Event(event);
  }

  cl_kernel raw() const { return state_->handle.get(); }

private:
  friend class Sequence;

  /// The same kernel, with arguments of its own.
  Kernel twin() const {
    Kernel copy = *this;
    copy.state_ = std::make_shared<State>(state_->device);
    copy.create(detail::info<cl_program>(clGetKernelInfo, raw(), CL_KERNEL_PROGRAM), state_->name);
    return copy;
  }

  void create(cl_program program, const std::string& name) {
    state_->name = name;
    state_->handle =
        detail::create("clCreateKernel", clReleaseKernel, clCreateKernel, program, name.c_str());
    const auto count = detail::info<cl_uint>(clGetKernelInfo, raw(), CL_KERNEL_NUM_ARGS);
    for (cl_uint index = 0; index < count; ++index)
      state_->parameters.emplace_back(raw(), index);
  }

  /// Sets the arguments, and returns the range.
  template <class... Arguments>
  Range bind(const Arguments&... arguments) const {
    const auto& parameters = state_->parameters;
    if (sizeof...(arguments) != parameters.size())
      throw Error(CL_INVALID_KERNEL_ARGS,
                  "kernel '" + state_->name + "' takes " + std::to_string(parameters.size()) +
                      " arguments, not " + std::to_string(sizeof...(arguments)));
    Range global = global_;
    size_t index = 0;
    [[maybe_unused]] const auto set = [&](const auto& argument) {
      const detail::Parameter& parameter = parameters[index++];
      parameter.set(argument, state_->device);
      if (global.empty() && parameter.is_output())
        global = range_of(argument);
    };
    (set(arguments), ...);
    if (global.empty())
      throw Error(CL_INVALID_GLOBAL_WORK_SIZE,
                  "kernel '" + state_->name + "' has no output to take its range from: use over()");
    return global;
  }

  struct State {
    explicit State(Device device) : device(std::move(device)) {}

    Device device;
    std::string name;
    detail::Handle<cl_kernel> handle;
    std::vector<detail::Parameter> parameters;
    std::mutex calling;
  };

  template <class T>
  static Range range_of(const T& argument) {
    if constexpr (requires { argument.columns(); })
      return {argument.columns(), argument.rows()};
    else if constexpr (std::derived_from<T, Memory>)
      return {argument.size()};
    else
      return {};
  }

  /// An empty range leaves `event` as it is.
  void enqueue(const Range& global, cl_event* event) const {
    if (std::find(global.begin(), global.end(), 0) == global.end())
      if (const cl_int code = clEnqueueNDRangeKernel(
              state_->device.queue(), raw(), global.size(), nullptr, global.data(),
              local_.empty() ? nullptr : local_.data(), 0, nullptr, event))
        throw Error(code, "clEnqueueNDRangeKernel of '" + state_->name + "'");
  }

  std::shared_ptr<State> state_;
  Range global_;
  Range local_;
};

} // namespace weft
