// What the front end accepts, and what it says about the rest.
#include "programs_fixture.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <fstream>
#include <random>

namespace {

using namespace weft::test;

TEST_F(Programs, QuotesInOptions) {
  EXPECT_EQ(value_of("A + B + C", R"(-D A="1 + 2" "-DB=3 + 4" -D 'C=5')"), 15);
  EXPECT_EQ(value_of("LETTER + SPACE", "-DLETTER='a' -D SPACE=' '"), 'a' + ' ');
  EXPECT_EQ(value_of("sizeof(TEXT)", "\t-DTEXT=\\\"a\\ b\\\"\r\n"), 4);
}

TEST_F(Programs, IncludePathsAndChangedHeaders) {
  const std::filesystem::path folder = build_directory() / "test-files" / "-o'brien $(x) \"a\"";
  std::filesystem::create_directories(folder / "first");
  std::filesystem::remove(folder / "first/value.h");
  const std::string path = folder.parent_path().string() + R"(/-o'brien $(x) \"a\")";
  const std::string options = "-I\"" + path + "/first\" -I \"" + path + "\"";
  const auto value_with = [&](const char* file, int value) {
    std::ofstream(folder / file) << "\xEF\xBB\xBF#define VALUE " << value << "\r\n";
    return value_of("VALUE", options, "#include <value.h>");
  };
  EXPECT_EQ(value_with("value.h", 1), 1);
  EXPECT_EQ(value_with("value.h", 2), 2);
  EXPECT_EQ(value_with("first/value.h", 3), 3);
}

TEST_F(Programs, FilesAsPeopleSaveThem) {
  EXPECT_EQ(value_of("A + __LINE__", "-Werror",
                     "\xEF\xBB\xBF// caf\xE9\r\n\xEF\xBB\xBF#define A \\\r\n 10\r"),
            14);
}

TEST_F(Programs, BadOptions) {
  const char* text = "kernel void k() {}";
  expect_error(text, "-cl-nonsense", CL_INVALID_BUILD_OPTIONS, "-cl-nonsense");
  expect_error(text, "-cl-std=CL9", CL_INVALID_BUILD_OPTIONS, "CL3.0");
  expect_error(text, "-I", CL_INVALID_BUILD_OPTIONS, "needs a value");
  expect_error(text, "-DA=\"1", CL_INVALID_BUILD_OPTIONS, "not closed");
  expect_error(text, "-cl-nv-maxrregcount=many", CL_INVALID_BUILD_OPTIONS, "many");
}

TEST_F(Programs, RandomOptionsNeverCrashTheCompiler) {
  const std::vector<std::string> pieces{"-D",
                                        "-I",
                                        "-U",
                                        "-W",
                                        " ",
                                        " ",
                                        "\"",
                                        "'",
                                        "\\",
                                        "=",
                                        "a",
                                        "-",
                                        "@",
                                        "\n",
                                        "\xFF",
                                        "-cl-std=",
                                        "-cl-nv-maxrregcount"};
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::string options = pieces[round % 4];
    for (size_t count = random() % 8; count > 0; --count)
      options += pieces[random() % pieces.size()];
    const Program program = source("kernel void k() {}");
    const cl_int code = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
    // A macro with a bad name is an error in Clang's buffer for the command line.
    const bool bad_macro = code == CL_BUILD_PROGRAM_FAILURE &&
                           build_log(program).find("<command line>") != std::string::npos;
    EXPECT_TRUE(code == CL_SUCCESS || code == CL_INVALID_BUILD_OPTIONS || bad_macro) << options;
    take_messages();
  }
}

TEST_F(Programs, ErrorsNameTheirPlace) {
  const auto expect_failure = [&](const char* text, const char* message) {
    expect_error(text, "", CL_BUILD_PROGRAM_FAILURE, message);
  };
  expect_failure("kernel void k() {\n  x = 1; }", ":2:3: error: use of undeclared identifier 'x'");
  expect_failure("int f(int n);\nkernel void k() { f(1); }",
                 ":2:19: error: undefined function 'f'");
  expect_failure("kernel void k(int n) { if (n) k(n - 1); }", "kernel 'k' is recursive");
  expect_failure("extern constant int v; kernel void k(global int* p) { *p = v; }",
                 "undefined variable 'v'");
  expect_failure("#include \"/dev/zero\"", "/dev/zero");
}

TEST_F(Programs, CallsThatMultiplyAreRefusedAtOnce) {
  std::string text = "int f0(int n) { barrier(CLK_LOCAL_MEM_FENCE); return n * n; }";
  for (int level = 1; level <= 40; ++level)
    text += fmt::format("int f{0}(int n) {{ return f{1}(f{1}(n)); }}", level, level - 1);
  expect_error(text + "kernel void k(global int* p) { *p = f40(*p); }", "",
               CL_BUILD_PROGRAM_FAILURE, "once its calls are inlined");
}

TEST_F(Programs, InlinePtxNeedsAnNvidiaDevice) {
  const char* text = R"(kernel void k(global int* out) {
    float sum; asm("add.f32 %0, %1, %1;" : "=f"(sum) : "f"(2.0f)); *out = sum; })";
  if (has("cl_nv_device_attribute_query"))
    EXPECT_EQ(result_of(build(text)), 4);
  else
    expect_error(text, "", CL_BUILD_PROGRAM_FAILURE, "only an NVIDIA device");
}

TEST_F(Programs, CompileAndLink) {
  const Program library =
      compile("kernel void set(global int* p) { *p = 4; } int twice(int n) { return 2 * n; }");
  const Program user = compile(R"(
    #include "deep/api.h"
    kernel void k(global int* out) { set(out); *out = twice(*out); })",
                               "deep/api.h", "kernel void set(global int* p); int twice(int n);");
  const cl_program both[] = {user, library, library};
  EXPECT_EQ(result_of(Program(
                clLinkProgram(context, 0, nullptr, "", 2, both, nullptr, nullptr, Checked()))),
            8);

  cl_int code = CL_SUCCESS;
  const Program twice(clLinkProgram(context, 0, nullptr, "", 3, both, nullptr, nullptr, &code));
  EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
  EXPECT_NE(build_log(twice).find("multiply defined"), std::string::npos);
}

TEST_F(Programs, HabitsThatOtherPlatformsAllow) {
  EXPECT_EQ(value_of("f(3)", "-cl-opt-disable", "inline int f(int n) { return n + 1; }"), 4);
  EXPECT_EQ(value_of("pun(out, (global float*)out)", "",
                     "int pun(global int* i, global float* f) { *i = 1; *f = 0; return *i; }"),
            0);
  EXPECT_EQ(
      value_of("dot(2, 3, 4) + dot((float2)1, (float2)2)", "",
               "__attribute__((overloadable)) int dot(int a, int b, int c) { return a + b + c; }"),
      13);
  EXPECT_EQ(value_of("__builtin_powf(*out + 2, 3) + 0.5f"), 8);
}

TEST_F(Programs, Versions) {
  EXPECT_EQ(value_of("__OPENCL_C_VERSION__"), 120);
  EXPECT_EQ(value_of("__OPENCL_C_VERSION__", "-cl-std=CL1.1"), 110);
  EXPECT_EQ(value_of("__OPENCL_C_VERSION__ == CL_VERSION_3_1", "-cl-std=CL3.1 -Werror"), 1);
}

TEST_F(Programs, ProgramScopeVariablesOutliveALaunch) {
  const Program program = build(R"(
    constant int steps[] = {1, 10};
    global struct { char tag; int count; } state = {'a', 5};
    global int* global counter = &state.count;
    constant int* global stride = steps + 1;
    kernel void k(global int* out) { static global int calls; *counter += *stride; *out = state.count + ++calls; })",
                                "-cl-std=CL2.0");
  EXPECT_EQ(result_of(program), 16);
  EXPECT_EQ(result_of(program), 27);
}

TEST_F(Programs, CppForOpenCl) {
  EXPECT_EQ(value_of("apply([](int n) { return n + counter.value; }, 2)", "-cl-std=CLC++2021", R"(
    struct Counter { Counter(int start) { value = start * 2; } int value; };
    Counter counter(20);
    template <class F> int apply(F f, int n) { return f(n); })"),
            42);
}

TEST_F(Programs, CppForOpenClIsListedWithTheVersionThatItsPlainOptionGives) {
  EXPECT_TRUE(has("cl_ext_cxx_for_opencl"));
  const auto version =
      info<cl_version>(clGetDeviceInfo, device, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT);
  EXPECT_EQ(value_of("__OPENCL_CPP_VERSION__", "-cl-std=CLC++", ""),
            CL_VERSION_MAJOR(version) * 100 + CL_VERSION_MINOR(version) * 10);
}

TEST_F(Programs, ProductsFuseOnlyWithinAnExpression) {
  // The exact square is 1 + 2^-11 + 2^-24.
  EXPECT_EQ(
      value_of("rest(1 + 0x1p-12f + *out) == 0", "",
               "float rest(float x) { float square = x * x; return square - (1 + 0x1p-11f); }"),
      1);
  const std::string fused = "float rest(float x) { return x * x - (1 + 0x1p-11f); }";
  EXPECT_EQ(value_of("rest(1 + 0x1p-12f + *out) == 0", "-cl-weft-reproducible", fused), 0);
  EXPECT_EQ(
      value_of("rest(1 + 0x1p-12f + *out) == 0", "", "#pragma OPENCL FP_CONTRACT OFF\n" + fused),
      1);
}

} // namespace
