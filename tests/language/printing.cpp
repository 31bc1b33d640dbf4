// printf of text that only the running kernel knows, and the order and limit of its output.
#include "fixture.hpp"

namespace {

using namespace weft::test;

class Printing : public Fixture {
protected:
  template <class... Arguments>
  std::string output_of(const std::string& text, size_t items, const Arguments&... arguments) {
    const Kernel printer = kernel(text, "-cl-std=CL3.0 -w");
    testing::internal::CaptureStdout();
    run(printer, {items}, {items}, arguments...);
    return testing::internal::GetCapturedStdout();
  }

  Buffer<char> characters(std::string_view text) {
    return buffer(std::vector(text.begin(), text.end()));
  }
};

TEST_F(Printing, TextInEveryAddressSpace) {
  const auto word = characters({"word\0", 5});
  EXPECT_EQ(output_of(R"(
    kernel void k(global char* g, constant char* c, local char* l, global char* none) {
      char p[] = "private";
      l[0] = p[0] = *g;
      l[1] = 0;
      char* any = *g ? (char*)l : (char*)g;
      printf("%s %d %6s|%-3s|%s %s [%s] %s [%s]\n", g, 7, c + 1, l, p, any, g + 4,
             *g == 'w' ? "yes" : "no", none);
    })",
                      1, word, word, Local{2}, cl_mem{}),
            "word 7    ord|w  |wrivate w [] yes []\n");
}

TEST_F(Printing, APrecisionEndsAText) {
  EXPECT_EQ(output_of(R"(kernel void k(global char* g) { printf("%.3s|%.s|%4.1s", g, g, g); })", 1,
                      characters("abc")),
            "abc||   a");
}

TEST_F(Printing, AFormatFromABuffer) {
  EXPECT_EQ(output_of(R"(kernel void k(constant char* format) { printf(format, 5, "five"); })", 1,
                      characters({"%d is %s\0", 9})),
            "5 is five");
}

TEST_F(Printing, OnTheCpuEachWorkItemsLinesStayTogether) {
  if (info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) != CL_DEVICE_TYPE_CPU)
    GTEST_SKIP() << "the lanes of a warp print in turns";
  std::string expected;
  for (int item = 0; item < 32; ++item)
    expected += std::to_string(item) + ":aa ";
  EXPECT_EQ(output_of(R"(kernel void k(int count) {
      printf("%d:", (int)get_local_id(0)); // So one thread runs the whole group.
      for (int i = 0; i < count; ++i)
        printf("a");
      printf(" ");
    })",
                      32, 2),
            expected);
}

TEST_F(Printing, AFullBufferDropsWholeLines) {
  constexpr size_t length = 1'000'000, lines = 20;
  std::vector<char> line(length + 1, 'x');
  line.back() = 0;
  const auto printed = filled<int>(1);
  const std::string output = output_of(R"(
    kernel void k(global char* line, global int* printed) {
      if (printf("%s", line) == 0)
        atomic_inc(printed);
    })",
                                       lines, buffer(line), printed);
  EXPECT_EQ(output.size(), read(printed)[0] * length);
  EXPECT_GE(output.size(), info<size_t>(clGetDeviceInfo, device, CL_DEVICE_PRINTF_BUFFER_SIZE));
  EXPECT_LT(output.size(), lines * length);
}

} // namespace
