// Kernels that call C, in each kind of file that the build options can name.
#include "fixture.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <unistd.h>

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* version_source =
    "int version(void); kernel void k(global int* out) { *out = version(); }";

class CCalls : public Fixture {
protected:
  CCalls() { create_directories(folder); }
  ~CCalls() override { remove_all(folder); }

  static std::string option(const fs::path& path) { return '"' + path.string() + '"'; }

  /// A GPU runs no host code.
  bool can_run(const fs::path& file) const {
    return file.extension() == ".c" ||
           info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) != CL_DEVICE_TYPE_GPU;
  }

  int result_of(cl_program program) const {
    const auto out = filled<int>(1);
    run(Kernel(clCreateKernel(program, "k", Checked())), {1}, {}, out);
    return read(out)[0];
  }

  std::string failure(const std::string& text, const std::string& options) const {
    const Program program = source(text);
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr),
              CL_BUILD_PROGRAM_FAILURE);
    return build_log(program);
  }

  fs::path folder = fs::temp_directory_path() / ("weft c calls " + std::to_string(getpid()));
};

class EachKind : public CCalls, public testing::WithParamInterface<const char*> {
protected:
  void SetUp() override {
    if (!can_run(GetParam()))
      GTEST_SKIP() << "a GPU runs no host code";
  }

  Kernel linked(const std::string& text) const { return kernel(text, option(GetParam())); }
};

INSTANTIATE_TEST_SUITE_P(CCalls, EachKind,
                         testing::Values(CALLEE_SOURCE, CALLEE_OBJECT, CALLEE_STATIC,
                                         CALLEE_SHARED));

TEST_P(EachKind, PassesValuesOfEveryShape) {
  const auto out = filled<double>(size_t{37} * 5);
  run(linked(R"(
    typedef struct { float x; int n; } Small;
    typedef struct { double values[5]; } Large;
    Small advance(Small from, char step);
    Large reverse(Large from);
    float4 square(float4 x);
    double weigh(char, short, int, long, uchar, ushort, uint, float, double);
    kernel void k(global double* out) {
      int i = get_global_id(0);
      out += 5 * i;
      Small small = advance((Small){i, i}, -3);
      out[0] = small.x;
      out[1] = small.n;
      out[2] = reverse((Large){{1, 2, 3, 4, i}}).values[0];
      out[3] = square((float4)(0, 1, 2, i)).w;
      out[4] = weigh(-1, -2, -3, i, 255, 65535, 7, 0.5f, 16);
    })"),
      {37}, {}, out);
  std::vector<double> expected;
  for (int i = 0; i < 37; ++i)
    expected.insert(expected.end(), {2.0 * i, i - 3.0, 1.0 * i, 1.0 * i * i, 394528.0 + 4 * i});
  EXPECT_EQ(read(out), expected);
}

TEST_P(EachKind, PassesStructsWhoseMembersAreAlike) {
  const auto out = filled<double>(4);
  run(linked(R"(
    typedef struct { double first, others[2]; } Triple;
    typedef struct { float4 rows[4]; } Matrix;
    Triple rotate_triple(Triple from);
    Matrix add_last_row(Matrix to, Matrix from);
    kernel void k(global double* out) {
      Triple triple = rotate_triple((Triple){1, {2, 3}});
      out[0] = triple.first;
      out[1] = triple.others[1];
      Matrix to = {{(float4)1, (float4)2, (float4)3, (float4)4}}, from = to;
      from.rows[3].z = 40;
      to = add_last_row(to, from);
      out[2] = to.rows[1].z;
      out[3] = to.rows[3].w;
    })"),
      {1}, {}, out);
  EXPECT_EQ(read(out), (std::vector<double>{3, 2, 42, 4}));
}

TEST_P(EachKind, PassesPointersToEverySpace) {
  for (const std::string space : {"private", "local", "global"}) {
    const auto out = filled<int>(64), spare = filled<int>(64);
    run(linked("#define SPACE " + space + R"(
      void mark(SPACE int* place);
      kernel void k(global int* out, global int* global_one) {
        int i = get_global_id(0);
        local int local_one[64];
        int private_one[64];
      #define JOIN(a, b) a##b
      #define ONE(space) JOIN(space, _one)
        ONE(SPACE)[i] = i;
        mark(&ONE(SPACE)[i]);
        out[i] = ONE(SPACE)[i];
      })"),
        {64}, {64}, out, spare);
    EXPECT_EQ(read(out), table<int>(64, [](int i) { return i + 7; })) << space;
  }
}

TEST_P(EachKind, CallsOnlyForTheWorkItemsThatReachTheCall) {
  const auto from = buffer(table<int>(101, [](int i) { return i + 1; })), to = filled<int>(101);
  run(linked(R"(
    void copy(global int* to, global const int* from, int count);
    kernel void k(global int* to, global const int* from) {
      int i = get_global_id(0);
      if (i % 3 == 0) copy(to + i, from + i, 1);
    })"),
      {101}, {}, to, from);
  EXPECT_EQ(read(to), table<int>(101, [](int i) { return i % 3 == 0 ? i + 1 : 0; }));
}

TEST_P(EachKind, StaticVariablesLastBetweenLaunches) {
  const Program program =
      build("int count_calls(void); kernel void k(global int* out) { *out = count_calls(); }",
            option(GetParam()));
  const int first = result_of(program);
  EXPECT_EQ(result_of(program), first + 1);
}

TEST_P(EachKind, LinksWithSeparatelyCompiledSource) {
  const Program object = source(version_source);
  check(clCompileProgram(object, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  const cl_program input = object;
  EXPECT_EQ(result_of(Program(clLinkProgram(context, 0, nullptr, option(GetParam()).c_str(), 1,
                                            &input, nullptr, nullptr, Checked()))),
            1);
}

TEST_P(EachKind, NamesAMissingSymbolAndAMissingFile) {
  EXPECT_THAT(failure("int absent(void); kernel void k(global int* out) { *out = absent(); }",
                      option(GetParam())),
              HasSubstr("'absent'"));
  const fs::path missing = folder / fs::path(GetParam()).filename();
  EXPECT_THAT(failure(version_source, option(missing)), HasSubstr(missing.string()));
}

TEST_F(CCalls, ABinaryHoldsItsFiles) {
  for (const fs::path original : {CALLEE_SOURCE, CALLEE_STATIC}) {
    if (!can_run(original))
      continue;
    const fs::path file = folder / original.filename();
    fs::copy(original, file);
    const Program first = build(version_source, option(file));
    std::vector<unsigned char> binary(
        info<size_t>(clGetProgramInfo, first.get(), CL_PROGRAM_BINARY_SIZES));
    const unsigned char* bytes = binary.data();
    check(clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
    fs::remove(file);

    const size_t size = binary.size();
    const Program second(
        clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, Checked()));
    check(clBuildProgram(second, 0, nullptr, option(file).c_str(), nullptr, nullptr));
    EXPECT_EQ(result_of(second), 1);
  }
}

TEST_F(CCalls, AChangedFileIsNoticed) {
  const fs::path text = folder / "version.c", library = folder / "libversion.so.1";
  std::vector<Program> alive;
  for (const int version : {1, 2}) {
    std::ofstream(text) << "int version(void) { return " << version << "; }";
    fs::remove(library);
    fs::copy(version == 1 ? CALLEE_SHARED : CALLEE_CHANGED, library);
    for (const fs::path& file : {text, library})
      if (can_run(file))
        EXPECT_EQ(result_of(alive.emplace_back(build(version_source, option(file)))), version);
  }
}

TEST_F(CCalls, NamesWhatCannotBePassedOrLinked) {
  const std::string object = option(CALLEE_OBJECT);
  EXPECT_THAT(
      failure("void mark(image2d_t); kernel void k(image2d_t image) { mark(image); }", object),
      HasSubstr("cannot call 'mark': an image"));
  EXPECT_THAT(failure("void mark(float8); kernel void k() { mark((float8)1); }", object),
              HasSubstr("cannot call 'mark': a vector"));
  EXPECT_THAT(failure("void mark(float); kernel void k() { mark(1); }", option(CALLEE_SOURCE)),
              HasSubstr("'mark'"));
  std::ofstream(folder / "text.o") << "not an object";
  EXPECT_THAT(failure(version_source, option(folder / "text.o")),
              HasSubstr("text.o': it is not an ELF"));
}

} // namespace
} // namespace weft::test
