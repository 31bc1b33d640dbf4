// Programs that the specification does not bless, and that other platforms build.
#include "programs_fixture.hpp"

#include <fstream>

namespace {

using namespace weft::test;
using Lenience = Programs;

TEST_F(Lenience, PlainInlineIsADefinition) {
  const char* functions = R"(
    inline int later(int n);
    inline __attribute__((noinline)) int twice(int n) { return 2 * later(n); }
    inline int later(int n) { return n + 1; })";
  for (const char* options : {"", "-cl-opt-disable", "-cl-std=CL3.0 -g", "-cl-std=CLC++"})
    EXPECT_EQ(value_of("twice(3)", options, functions), 8) << options;
  EXPECT_EQ(result_of(build("inline kernel void k(global int* out) { *out = 5; }")), 5);
}

TEST_F(Lenience, SeveralUnitsMayHoldOneInlineFunction) {
  const std::string header = "inline __attribute__((noinline)) int twice(int n) { return 2 * n; }";
  const Program units[] = {
      compile(header + "int four() { return twice(2); }"),
      compile(header + "int four(); kernel void k(global int* out) { *out = twice(four()); }"),
      compile(header + "extern int twice(int n);")};
  const cl_program handles[] = {units[0], units[1], units[2]};
  for (const cl_uint count : {2, 3})
    EXPECT_EQ(result_of(Program(clLinkProgram(context, 0, nullptr, "", count, handles, nullptr,
                                              nullptr, Checked()))),
              8);
}

TEST_F(Lenience, TheLinkerTakesTheCompilersOptions) {
  const Program unit = compile("kernel void k(global int* out) { *out = 4; }");
  cl_program handle = unit;
  const auto link = [&](const char* options, cl_int* code) {
    return Program(clLinkProgram(context, 0, nullptr, options, 1, &handle, nullptr, nullptr, code));
  };
  for (const char* options : {"-g -cl-opt-disable", "-cl-std=CL2.0 -D A=1 -I 'a b' -Werror -w",
                              "-cl-mad-enable -cl-kernel-arg-info -ferror-limit=3"})
    EXPECT_EQ(result_of(link(options, Checked())), 4) << options;
  cl_int code = CL_SUCCESS;
  link("-cl-nonsense", &code);
  EXPECT_EQ(code, CL_INVALID_LINKER_OPTIONS);
}

TEST_F(Lenience, HeadersInTheWorkingDirectoryComeLast) {
  namespace fs = std::filesystem;
  const fs::path before = fs::current_path(), root = build_directory() / "test-files/working";
  for (const int value : {1, 2}) {
    fs::create_directories(root / std::to_string(value));
    std::ofstream(root / std::to_string(value) / "value.h") << "#define VALUE " << value;
  }
  for (const int value : {1, 2}) {
    fs::current_path(root / std::to_string(value));
    EXPECT_EQ(value_of("VALUE", "", "#include <value.h>"), value);
    EXPECT_EQ(value_of("VALUE", "-I ../1", "#include <value.h>"), 1);
  }
  fs::current_path(before);
}

TEST_F(Lenience, DeadCodeMayNameWhatIsMissing) {
  const char* text = R"(
    int missing(int n);
    extern constant int absent;
    int unused(void) { return missing(1); }
    __attribute__((noinline)) int work(int n, int mode) {
      for (int i = 1; i < mode; ++i)
        n += absent;
      return mode == 2 ? missing(n) : n + 1;
    })";
  for (const char* options : {"", "-cl-opt-disable"})
    EXPECT_EQ(value_of("work(4, 0) + work(*out, 1)", options, text), 6) << options;
  expect_error(text + std::string("kernel void k(global int* p) { *p = work(1, *p); }"), "",
               CL_BUILD_PROGRAM_FAILURE, ":8:26: error: undefined function 'missing'");
}

TEST_F(Lenience, ACommentThatSwallowsALineGetsAWarning) {
  const auto log_for = [&](const std::string& comment, const char* options) {
    return build_log(build("kernel void k(global int* p) {\n" + comment + "\n*p = 1;\n}", options));
  };
  for (const char* comment : {"// \x95\x5c", "// C:\\ \r", "// what?\?/"})
    EXPECT_NE(log_for(comment, "").find("multi-line // comment"), std::string::npos) << comment;
  EXPECT_NE(log_for("// \\", "-Werror").find("program.cl:2:4: warning"), std::string::npos);
  EXPECT_EQ(log_for("// \\", "-Wno-comment"), "");
}

TEST_F(Lenience, EachStringEndsAtANul) {
  using namespace std::string_view_literals;
  const std::string_view parts[] = {"kernel void k(global int* p) {\0 old \xcd"sv,
                                    "*p = 7; }\n\0}\0\0"sv};
  const char* strings[] = {parts[0].data(), parts[1].data()};
  const size_t lengths[] = {parts[0].size(), parts[1].size()};
  const Program program(clCreateProgramWithSource(context, 2, strings, lengths, Checked()));
  check(clBuildProgram(program, 0, nullptr, "-Werror", nullptr, nullptr));
  EXPECT_EQ(result_of(program), 7);
}

TEST_F(Lenience, FilesMayBeJoinedWithTheirNuls) {
  using namespace std::string_literals;
  const std::string text = "#define N 3\n\0kernel void k(global int* p) { *p = N; }\0"s;
  const char* string = text.data();
  const size_t length = text.size();
  const Program program(clCreateProgramWithSource(context, 1, &string, &length, Checked()));
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  EXPECT_EQ(result_of(program), 3);
}

TEST_F(Lenience, TheLogIsUtf8) {
  expect_error("", "-caf\xE9", CL_INVALID_BUILD_OPTIONS, "'-caf\xEF\xBF\xBD'");
}

TEST_F(Lenience, WhatTheLogAdvisesWorks) {
  const std::string deep = std::string(2100, '(') + "5" + std::string(2100, ')');
  expect_error("constant int n = " + deep + ";", "", CL_BUILD_PROGRAM_FAILURE, "-fbracket-depth=N");
  EXPECT_EQ(value_of(deep, "-fbracket-depth=3000"), 5);

  const std::string count = "constexpr int count(int n) { return n ? count(n - 1) + 1 : 0; }"
                            "template <int n> constexpr int same() { return n; }";
  EXPECT_EQ(value_of("same<count(600)>()", "-cl-std=CLC++ -fconstexpr-depth=700", count), 600);
  EXPECT_EQ(value_of("1",
                     "-ferror-limit=0 -fmacro-backtrace-limit=0 -ftemplate-depth=2000 "
                     "-ftemplate-backtrace-limit=0 -fconstexpr-backtrace-limit=0 -fdeclspec "
                     "-fconstexpr-steps=9000000 -foperator-arrow-depth=9 -fshow-overloads=all"),
            1);
  expect_error("", "-fbracket-depth=N", CL_INVALID_BUILD_OPTIONS, "with a number");
}

} // namespace
