// The compiler keeps the programs that it has built, and makes a kernel's code from its part alone.
#include "artifact/cpu_target.hpp"
#include "artifact/wire.hpp"
#include "runtime/code/build/compiler_pool.hpp"
#include "support/digest.hpp"

#include <gmock/gmock.h>

namespace weft {
namespace {

Bytes module_of(const std::string& source, const std::string& options = "") {
  const BuildRequest request{
      .target = host_cpu_target(), .options = options, .directory = "/", .source = source};
  const auto reply = decode<BuildReply>(ask_compiler(encode<Request>(request)));
  EXPECT_EQ(reply.status, BuildReply::Status::success) << reply.log;
  return reply.module;
}

KernelCode code_of(const std::string& kernel, const Bytes& module, bool send_module = false) {
  const CodeRequest request{.target = host_cpu_target(),
                            .module = send_module ? module : "",
                            .kernel = kernel,
                            .listings = true,
                            .module_digest = digest(module)};
  return decode<KernelCode>(ask_compiler(encode<Request>(request)));
}

constexpr const char* two_kernels = R"(
  constant int first_table[] = {1, 2, 3}, second_table[] = {4, 5, 6};
  int shared(int i) { return i % 3; }
  kernel void first(global int* p) { *p = first_table[shared(*p)]; }
  kernel void second(global int* p) { *p = second_table[shared(*p)]; })";

TEST(KeptProgram, GivesTheSameCodeWhateverWasMadeBefore) {
  const Bytes module = module_of(two_kernels, "-g");
  const KernelCode alone = code_of("first", module);
  ASSERT_TRUE(alone.success) << alone.log;
  ASSERT_TRUE(code_of("second", module).success);
  EXPECT_EQ(code_of("first", module).image, alone.image);
  EXPECT_THAT(alone.ir, testing::HasSubstr("DIGlobalVariable(name: \"first_table\""));
  EXPECT_THAT(alone.ir, testing::Not(testing::HasSubstr("second_table")));
}

TEST(KeptProgram, IsAskedForOnceOthersHavePushedItOut) {
  const Bytes module = module_of(two_kernels);
  for (int other = 0; other < 66; ++other)
    module_of("kernel void k" + std::to_string(other) + "() {}");
  EXPECT_TRUE(code_of("first", module).needs_module);
  EXPECT_TRUE(code_of("first", module, true).success);
  EXPECT_TRUE(code_of("second", module).success);
}

} // namespace
} // namespace weft
