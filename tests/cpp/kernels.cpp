#include "layer.hpp"

#include <fstream>

namespace {

using namespace weft;
using Kernels = Layer;

constexpr const char* scale_source = R"(
  kernel void scale(global const float* in, global float* out, float factor, uchar offset) {
    out[get_global_id(0)] = in[get_global_id(0)] * factor + offset;
  })";

TEST_F(Kernels, TakeTheirRangeFromTheOutput) {
  const std::array<float, 4> values{1, 2, 3, 4};
  const Vector in(values, Device(), Access::read_only);
  const Vector<float> out(3);
  const Event done = Kernel(scale_source)(in, out, 2.0F, 1);
  Future<std::vector<float>> result = out.read_later();
  EXPECT_EQ(result.get(), (std::vector<float>{3, 5, 7}));
  EXPECT_TRUE(done.is_ready());
  EXPECT_TRUE(Kernel(scale_source)(in, Vector<float>(0), 2.0F, 1).is_ready());
}

TEST_F(Kernels, FillAMatrixThroughLocalMemory) {
  const Kernel mirror(R"(kernel void mirror(local int* row, global int* out) {
    int x = get_global_id(0), y = get_global_id(1);
    row[x] = 10 * y + x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y * 3 + x] = row[2 - x];
  })");
  Matrix<int> out(2, 3);
  mirror.over({3, 2}, {3, 1})(Local<int>{3}, out);
  out.map()[0] += 100;
  const Mapped<const int> view = out.view();
  EXPECT_EQ(std::vector(view.begin(), view.end()), (std::vector{102, 1, 0, 12, 11, 10}));
}

TEST_F(Kernels, NameTheArgumentThatIsWrong) {
  const Kernel scale(scale_source);
  const Vector<float> floats(1), fixed(1, Device(), Access::read_only);
  EXPECT_COMPLAINT(scale(floats), "takes 4 arguments, not 1");
  EXPECT_COMPLAINT(scale(Vector<int>(1), floats, 1.0F, 0),
                   "'in' of kernel 'scale' is float*, and cannot take a vector of int");
  EXPECT_COMPLAINT(scale(floats, fixed, 1.0F, 0), "'out'");
  EXPECT_COMPLAINT(scale(floats, floats, 1.0, 0),
                   "'factor' of kernel 'scale' is float, and cannot take double");
  EXPECT_COMPLAINT(scale(floats, floats, 1, 0), "'factor'");
  EXPECT_COMPLAINT(scale(floats, floats, 1.0F, 256),
                   "'offset' of kernel 'scale' is uchar, and cannot take 256");
}

TEST_F(Kernels, ReportWhatCannotBeBuiltOrFound) {
  EXPECT_COMPLAINT(Kernel("kernel void k() { missing; }"), "CL_BUILD_PROGRAM_FAILURE");
  EXPECT_COMPLAINT(Kernel("kernel void k() { missing; }"), "'missing'");
  EXPECT_COMPLAINT(Kernel("kernel void a(int x) {} kernel void b(int x) {}"), "name one");
  EXPECT_COMPLAINT(Kernel::from_file("/no/such/file.cl"), "cannot read /no/such/file.cl");
  EXPECT_COMPLAINT(Device("no such device"), "CL_DEVICE_NOT_FOUND");
  EXPECT_EQ(error_name(CL_INVALID_VALUE), "CL_INVALID_VALUE");
  EXPECT_EQ(error_name(CL_MAX_SIZE_RESTRICTION_EXCEEDED), "CL_MAX_SIZE_RESTRICTION_EXCEEDED");
  EXPECT_EQ(error_name(-25), "error -25");
}

TEST_F(Kernels, AreRecordedAndReplayed) {
  const Kernel scale(scale_source);
  const Vector<float> values{1, 2};
  Sequence step;
  {
    const Vector<float> between(2);
    step.add(scale, values, between, 2.0F, 0);
    step.add(scale, between, values, 1.0F, 1);
  }
  EXPECT_EQ(values.read(), (std::vector<float>{1, 2}));
  step(3).wait();
  EXPECT_EQ(values.read(), (std::vector<float>{15, 23}));

  EXPECT_COMPLAINT(step.change(1, values, values, 1.0, 0), "'factor'");
  EXPECT_COMPLAINT(step.change(2, values, values, 1.0F, 0), "no call 2");
  step();
  step.change(1, values, values, -1.0F, 0);
  step();
  EXPECT_EQ(values.read(), (std::vector<float>{-31, -47}));
  EXPECT_TRUE(Sequence()().is_ready());
}

TEST_F(Kernels, MixWithRawHandles) {
  const std::string path = testing::TempDir() + "weft-cpp-" + std::to_string(getpid()) + ".cl";
  std::ofstream(path) << "\xEF\xBB\xBF" << scale_source << "\r\nkernel void other(int x) {}";
  const Device adopted(Device().queue());
  const Kernel scale = Kernel::from_file(path, {.name = "scale", .device = adopted});
  std::remove(path.c_str());
  const Vector<float> original{1, 2};
  scale(original.raw(), Vector<float>(original.raw(), adopted), 3.0F, 0);
  EXPECT_EQ(original.read(), (std::vector<float>{3, 6}));
}

} // namespace
