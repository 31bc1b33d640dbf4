#pragma once

#include "fixture.hpp"

namespace weft::test {

class Programs : public Fixture {
protected:
  /// What kernel `k` leaves in its one argument.
  int result_of(cl_program program) {
    const auto out = filled<int>(1);
    run(Kernel(clCreateKernel(program, "k", Checked())), {1}, {}, out);
    return read(out)[0];
  }

  int value_of(const std::string& expression, const std::string& options = "",
               const std::string& before = "") {
    return result_of(
        build(before + "\nkernel void k(global int* out) { *out = " + expression + "; }", options));
  }

  void expect_error(const std::string& text, const std::string& options, cl_int code,
                    const std::string& message) {
    const Program program = source(text);
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr), code)
        << options;
    const std::string log = build_log(program);
    EXPECT_NE(log.find(message), std::string::npos) << log;
  }

  Program compile(const std::string& text, const char* header_name = nullptr,
                  const std::string& header_text = " ") {
    const Program program = source(text);
    const Program header = source(header_text);
    cl_program handle = header;
    check(clCompileProgram(program, 0, nullptr, "", header_name ? 1 : 0,
                           header_name ? &handle : nullptr, header_name ? &header_name : nullptr,
                           nullptr, nullptr));
    return program;
  }
};

} // namespace weft::test
