// A context and a queue on the device that WEFT_TEST_DEVICE names: cpu (the default) or gpu.
//
//   using Arithmetic = weft::test::Fixture;
//   TEST_F(Arithmetic, Doubles) {
//     const auto data = buffer<int>({1, 2, 3});
//     run(kernel("kernel void k(global int* p, int n) { p[get_global_id(0)] *= n; }"), {3}, {},
//         data, 2);
//     EXPECT_EQ(read(data), (std::vector{2, 4, 6}));
//   }
//
// A call that fails throws, with the code and Weft's message.
#pragma once

#include <CL/cl.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <memory>
#include <source_location>
#include <string>
#include <vector>

namespace weft::test {

/// The root of the build tree that holds the running test.
std::filesystem::path build_directory();

// These come before the first OpenCL call.
/// Selects this build's library alone. The tests' main() does so.
void select_weft();
/// Loads the stand-ins for NVIDIA's libraries.
void use_mock_driver();
/// The same, and makes the test device a card that runs its kernels in a simulator.
void use_simulated_card();

void check(cl_int code, std::source_location where = std::source_location::current());

/// Pass it as errcode_ret: it checks the code at the end of the statement.
class Checked {
public:
  explicit Checked(std::source_location where = std::source_location::current()) : where_(where) {}
  Checked(const Checked&) = delete;
  ~Checked() noexcept(false) { check(code_, where_); } // NOLINT(bugprone-exception-escape)
  operator cl_int*() { return &code_; }

private:
  cl_int code_ = CL_SUCCESS;
  std::source_location where_;
};

/// Owns a reference, and converts to the plain handle. Copies share the reference.
template <class Handle, cl_int (*release)(Handle)>
class Owned {
public:
  Owned() = default;
  explicit Owned(Handle handle) {
    if (handle)
      handle_.reset(handle, release);
  }
  operator Handle() const { return handle_.get(); }
  Handle get() const { return handle_.get(); }

private:
  std::shared_ptr<std::remove_pointer_t<Handle>> handle_;
};

using Context = Owned<cl_context, clReleaseContext>;
using Queue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Memory = Owned<cl_mem, clReleaseMemObject>;
using Sampler = Owned<cl_sampler, clReleaseSampler>;
using Program = Owned<cl_program, clReleaseProgram>;
using Kernel = Owned<cl_kernel, clReleaseKernel>;
using Event = Owned<cl_event, clReleaseEvent>;

template <class T>
struct Buffer : Memory {
  size_t count = 0;
};

/// A local argument.
struct Local {
  size_t bytes;
};

/// A global size, a local size or an offset. Empty stands for null.
using Sizes = std::vector<size_t>;

/// As in info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS).
template <class T, class Query, class... Arguments>
T info(Query query, const Arguments&... arguments) {
  if constexpr (requires(T list) { list.resize(0); }) {
    size_t size = 0;
    check(query(arguments..., 0, nullptr, &size));
    T list;
    list.resize(size / sizeof(typename T::value_type)); // NOLINT(bugprone-sizeof-expression)
    check(query(arguments..., size, list.data(), nullptr));
    if constexpr (std::is_same_v<T, std::string>)
      list.pop_back();
    return list;
  } else {
    T value{};
    check(query(arguments..., sizeof(T), &value, nullptr)); // NOLINT(bugprone-sizeof-expression)
    return value;
  }
}

template <class T>
void set_argument(cl_kernel kernel, cl_uint index, const T& value) {
  if constexpr (std::is_same_v<T, Local>)
    check(clSetKernelArg(kernel, index, value.bytes, nullptr));
  else if constexpr (requires { value.get(); })
    set_argument(kernel, index, value.get());
  else
    check(clSetKernelArg(kernel, index, sizeof(T), &value)); // NOLINT(bugprone-sizeof-expression)
}

template <class... Arguments>
void set_arguments(cl_kernel kernel, const Arguments&... arguments) {
  [[maybe_unused]] cl_uint index = 0;
  (set_argument(kernel, index++, arguments), ...);
}

/// The values f(0) to f(count - 1).
template <class T, class Function>
std::vector<T> table(size_t count, Function f) {
  std::vector<T> values(count);
  for (size_t index = 0; index < count; ++index)
    values[index] = f(index);
  return values;
}

/// Throws unless it is Weft.
cl_platform_id platform();
cl_device_id test_device();
/// What contexts from make_context() have reported, one message a line. Reading clears it.
std::string take_messages();
Context make_context(const std::vector<cl_device_id>& devices);

/// Usable by itself too, outside a TEST_F.
class Session {
public:
  explicit Session(cl_device_id device = test_device());

  /// Whether the device lists an extension or an __opencl_c_* feature.
  bool has(const std::string& feature) const;
  Queue make_queue(cl_command_queue_properties properties = 0) const;

  /// Not yet built.
  Program source(const std::string& text) const;
  Program build(const std::string& text, const std::string& options = "") const;
  std::string build_log(cl_program program) const;
  Kernel kernel(const std::string& text, const std::string& options = "",
                const char* name = "k") const;

  template <class T>
  Buffer<T> buffer(std::vector<T> values) const {
    cl_mem handle = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
                                   values.data(), Checked());
    return {Memory(handle), values.size()};
  }

  template <class T>
  Buffer<T> filled(size_t count, T value = {}) const {
    return buffer(std::vector<T>(count, value));
  }

  template <class T>
  std::vector<T> read(const Buffer<T>& from) const {
    std::vector<T> values(from.count);
    check(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, from.count * sizeof(T), values.data(), 0,
                              nullptr, nullptr));
    return values;
  }

  /// Launches and waits.
  void launch(cl_kernel kernel, const Sizes& global, const Sizes& local = {},
              const Sizes& offset = {}) const;

  template <class... Arguments>
  void run(cl_kernel kernel, const Sizes& global, const Sizes& local,
           const Arguments&... arguments) const {
    set_arguments(kernel, arguments...);
    launch(kernel, global, local);
  }

  cl_device_id device;
  Context context;
  Queue queue;
};

class Fixture : public testing::Test, public Session {};

} // namespace weft::test
