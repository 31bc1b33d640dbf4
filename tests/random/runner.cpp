#include "runner.hpp"

#include "arithmetic.hpp"
#include "evaluate.hpp"
#include "plants.hpp"
#include "print.hpp"

#include <fmt/format.h>

#include "spelling.hpp"
#include "spirv.hpp"
#include <cmath>
#include <cstring>
#include <map>

namespace weft::random {
namespace {

using test::check;
using test::Checked;

bool is_checked(const Way& way) {
  return way.device == Way::checker || std::ranges::any_of(way.settings, [](const auto& setting) {
           return setting.first == std::string_view("WEFT_CHECK_DEVICE");
         });
}

cl_device_id open_device(const Way& way) {
  test::select_weft();
  setenv("WEFT_CACHE", "0", 1);
  setenv("WEFT_THREADS", "2", 0);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  setenv("WEFT_TEST_DEVICE", way.device == Way::card ? "gpu" : "cpu", 1);
  for (const auto& [name, value] : way.settings)
    setenv(name, value, 1);
  if (way.device == Way::simulated_card)
    test::use_simulated_card();
  return test::test_device();
}

/// The device's copies of a program's objects.
class Buffers {
public:
  Buffers(const test::Session& session, const Program& program)
      : session_(session), program_(program) {}

  void bind(cl_kernel kernel, cl_uint parameter, unsigned index) {
    const Object& object = program_.objects[index];
    const uint64_t size = start_of(index) + object.bytes();
    if (object.space == Space::local)
      return test::set_argument(kernel, parameter, test::Local{size});
    if (object.passing == Object::argument) {
      test::Memory& buffer = buffers_[object.same_as.value_or(index)];
      if (!buffer.get())
        buffer = test::Memory(
            clCreateBuffer(session_.context, CL_MEM_READ_WRITE, size, nullptr, Checked()));
      return test::set_argument(kernel, parameter, buffer);
    }
    const Bytes content = initial_content(program_, index);
    uint8_t* const bytes = allocate_svm(size);
    uint8_t* const view = allocate_svm(sizeof bytes);
    check(clEnqueueSVMMemcpy(session_.queue, CL_TRUE, bytes + start_of(index), content.data(),
                             content.size(), 0, nullptr, nullptr));
    check(clEnqueueSVMMemcpy(session_.queue, CL_TRUE, view, &bytes, sizeof bytes, 0, nullptr,
                             nullptr));
    check(clSetKernelArgSVMPointer(kernel, parameter, view));
    check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof bytes, &bytes));
  }

  void reset() const {
    for (const auto& [index, buffer] : buffers_) {
      const Bytes content = initial_content(program_, index);
      check(clEnqueueWriteBuffer(session_.queue, buffer, CL_TRUE, start_of(index), content.size(),
                                 content.data(), 0, nullptr, nullptr));
    }
  }

  std::map<unsigned, Bytes> read() const {
    std::map<unsigned, Bytes> contents;
    for (const auto& [index, buffer] : buffers_) {
      Bytes& content = contents[index] = Bytes(program_.objects[index].bytes());
      check(clEnqueueReadBuffer(session_.queue, buffer, CL_TRUE, start_of(index), content.size(),
                                content.data(), 0, nullptr, nullptr));
    }
    return contents;
  }

private:
  uint64_t start_of(unsigned index) const {
    return program_.objects[index].skipped * program_.objects[index].element.bytes();
  }

  uint8_t* allocate_svm(uint64_t size) {
    void* const block = clSVMAlloc(session_.context, CL_MEM_READ_WRITE, size, 0);
    check(block ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    svm_.emplace_back(block,
                      [context = session_.context](void* each) { clSVMFree(context, each); });
    return static_cast<uint8_t*>(block);
  }

  const test::Session& session_;
  const Program& program_;
  std::map<unsigned, test::Memory> buffers_;
  std::vector<std::shared_ptr<void>> svm_;
};

std::string first_difference(const Object& object, const Bytes& got, const Bytes& expected) {
  const Type type = object.element;
  for (unsigned index = 0; index < object.count; ++index) {
    Word actual = 0, wanted = 0;
    std::memcpy(&actual, &got[index * type.bytes()], type.bytes());
    std::memcpy(&wanted, &expected[index * type.bytes()], type.bytes());
    const bool is_near =
        object.is_approximate && std::abs(to_real(type, actual) / to_real(type, wanted) - 1) < 1e-5;
    if (actual != wanted && !is_near)
      return fmt::format("[{}] is {:#x}, but should be {:#x}", index, actual, wanted);
  }
  return "";
}

test::Program create(const test::Session& session, const Program& program) {
  if (!program.spirv_level)
    return session.source(source_of(program));
  const Words module = spirv_of(program);
  return test::Program(clCreateProgramWithIL(session.context, module.data(),
                                             std::span(module).size_bytes(), Checked()));
}

test::Sizes sizes_of(const Size3& sizes, const Launch& launch) {
  return {sizes.begin(), sizes.begin() + launch.dimensions};
}

} // namespace

Runner::Runner(const Way& way)
    : findings_(is_checked(way) ? std::make_unique<Findings>() : nullptr),
      session_(open_device(way)) {}

unsigned Runner::sub_group_size() const {
  const auto size = session_.filled<cl_uint>(1);
  session_.run(
      session_.kernel("kernel void k(global uint* size) { *size = get_max_sub_group_size(); }",
                      "-cl-std=CL3.0"),
      {1}, {1}, size);
  return session_.read(size)[0];
}

std::string Runner::compare(const Program& program) const {
  std::vector<std::vector<Bytes>> expected;
  expected.reserve(program.launches.size());
  for (const Launch& launch : program.launches)
    expected.push_back(evaluate(program, launch));
  try {
    test::take_messages();
    const std::string difference = run(program, expected);
    const std::string misjudged = findings_ ? findings_->compare(program) : "";
    return misjudged.empty() ? difference : misjudged;
  } catch (const std::runtime_error& error) {
    // The first line only says which call failed.
    const std::string text = error.what(), cause = text.substr(text.find('\n') + 1);
    return cause.empty() ? text : cause;
  }
}

std::string Runner::run(const Program& program,
                        const std::vector<std::vector<Bytes>>& expected) const {
  const test::Program built = create(session_, program);
  if (clBuildProgram(built, 0, nullptr, (program.options + " -w").c_str(), nullptr, nullptr) !=
      CL_SUCCESS)
    return "the build failed\n" + session_.build_log(built);
  const test::Kernel kernel(clCreateKernel(built, "k", Checked()));
  const Usage usage = usage_of(program);
  Buffers buffers(session_, program);
  cl_uint pointers = 0;
  for (unsigned index = 0; index < program.objects.size(); ++index)
    if (usage.objects[index] && program.objects[index].passing != Object::declared)
      buffers.bind(kernel, pointers++, index);

  for (size_t number = 0; number < program.launches.size(); ++number) {
    const Launch& launch = program.launches[number];
    cl_uint parameter = pointers;
    for (size_t index = 0; index < program.variables.size(); ++index)
      if (const Variable& variable = program.variables[index];
          usage.variables[index] && variable.is_argument)
        check(clSetKernelArg(kernel, parameter++, variable.type.bytes(), &launch.arguments[index]));

    std::array<test::Memory, 2> planted;
    if (program.plant) {
      std::vector<cl_uint> zeros(planted_words);
      const size_t bytes = std::span(zeros).size_bytes();
      planted = {test::Memory(clCreateBuffer(session_.context, CL_MEM_COPY_HOST_PTR, bytes,
                                             zeros.data(), Checked())),
                 test::Memory(clCreateBuffer(session_.context, 0, bytes, nullptr, Checked()))};
      for (const test::Memory& buffer : planted)
        test::set_argument(kernel, parameter++, buffer);
      test::set_argument(kernel, parameter, program.plant->culprit);
    }

    std::map<unsigned, Bytes> first;
    for (unsigned repeat = 0; repeat < launch.repeats; ++repeat) {
      buffers.reset();
      session_.launch(kernel, sizes_of(launch.global, launch),
                      launch.names_local_size ? sizes_of(launch.local, launch) : test::Sizes(),
                      sizes_of(launch.offset, launch));
      const std::map<unsigned, Bytes> contents = buffers.read();
      for (const auto& [index, content] : contents) {
        const Bytes& wanted = expected[number][index];
        const std::string difference =
            first_difference(program.objects[index], content,
                             wanted.empty() ? initial_content(program, index) : wanted);
        if (!difference.empty())
          return fmt::format("a result is wrong\nin launch {}, repeat {}: {}{}", number, repeat,
                             name_of_object(index), difference);
      }
      if (repeat == 0)
        first = contents;
      else if (contents != first)
        return fmt::format("a result has changed\nin repeat {} of launch {}", repeat, number);
    }
  }
  return "";
}

} // namespace weft::random
