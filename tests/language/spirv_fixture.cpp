#include "spirv_fixture.hpp"

#include <fmt/format.h>
#include <spirv-tools/libspirv.hpp>

#include <fstream>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::test {
namespace {

constexpr const char* capabilities[] = {"Addresses",
                                        "Linkage",
                                        "Kernel",
                                        "Vector16",
                                        "Float16",
                                        "Float64",
                                        "Int64",
                                        "Int64Atomics",
                                        "Int16",
                                        "Int8",
                                        "Groups",
                                        "GenericPointer",
                                        "SubgroupDispatch",
                                        "GroupNonUniformVote",
                                        "GroupNonUniformArithmetic",
                                        "GroupNonUniformBallot",
                                        "GroupNonUniformShuffle",
                                        "GroupNonUniformShuffleRelative",
                                        "GroupNonUniformClustered",
                                        "GroupNonUniformRotateKHR",
                                        "AtomicFloat32AddEXT",
                                        "AtomicFloat64AddEXT",
                                        "AtomicFloat32MinMaxEXT",
                                        "AtomicFloat64MinMaxEXT",
                                        "DotProduct",
                                        "DotProductInput4x8Bit",
                                        "DotProductInput4x8BitPacked",
                                        "BitInstructions"};

constexpr const char* skeleton = R"(
  OpExtension "SPV_KHR_bit_instructions"
  OpExtension "SPV_KHR_integer_dot_product"
  OpExtension "SPV_KHR_subgroup_rotate"
  OpExtension "SPV_EXT_shader_atomic_float_add"
  OpExtension "SPV_EXT_shader_atomic_float_min_max"
  %std = OpExtInstImport "OpenCL.std"
  OpMemoryModel Physical64 OpenCL
  OpEntryPoint Kernel %k "k" {interface}
  {annotations}
  %void = OpTypeVoid
  %bool = OpTypeBool
  %uchar = OpTypeInt 8 0
  %ushort = OpTypeInt 16 0
  %uint = OpTypeInt 32 0
  %ulong = OpTypeInt 64 0
  %half = OpTypeFloat 16
  %float = OpTypeFloat 32
  %double = OpTypeFloat 64
  %uchar4 = OpTypeVector %uchar 4
  %uint2 = OpTypeVector %uint 2
  %uint4 = OpTypeVector %uint 4
  %ulong3 = OpTypeVector %ulong 3
  %pair = OpTypeStruct %uint %uint
  %global_uint = OpTypePointer CrossWorkgroup %uint
  %private_uint = OpTypePointer Function %uint
  %signature = OpTypeFunction %void %global_uint
  %unary = OpTypeFunction %uint %uint
  %0 = OpConstant %uint 0
  %1 = OpConstant %uint 1
  %2 = OpConstant %uint 2
  %3 = OpConstant %uint 3
  %4 = OpConstant %uint 4
  %most = OpConstant %uint 0xffffffff
  %device = OpConstant %uint 1
  %work_group = OpConstant %uint 2
  %sub_group = OpConstant %uint 3
  {declarations}
  {functions}
  %k = OpFunction %void None %signature
  %out = OpFunctionParameter %global_uint
  %entry = OpLabel
  %variable = OpVariable %private_uint Function
  %x = OpLoad %uint %out
  {body}
  OpStore %out %r
  OpReturn
  OpFunctionEnd)";

} // namespace

void Spirv::SetUp() {
  if (!has("cl_khr_il_program"))
    GTEST_SKIP() << "Weft was built without its SPIR-V reader";
}

Words Spirv::assemble(const Assembly& parts) {
  std::string text;
  for (const char* capability : capabilities)
    text += fmt::format("OpCapability {}\n", capability);
  text += parts.preamble;
  text += fmt::format(skeleton, fmt::arg("interface", parts.interface),
                      fmt::arg("annotations", parts.annotations),
                      fmt::arg("declarations", parts.declarations),
                      fmt::arg("functions", parts.functions), fmt::arg("body", parts.body));
  std::string fault;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_4);
  tools.SetMessageConsumer([&](spv_message_level_t /*level*/, const char* /*source*/,
                               const spv_position_t& /*position*/,
                               const char* message) { fault = message; });
  Words words;
  if (!tools.Assemble(text, &words) || (parts.preamble.empty() && !tools.Validate(words)))
    throw std::runtime_error("the test's own module is faulty: " + fault);
  return words;
}

Words Spirv::compile(const std::string& source, const char* level, bool debug) {
  const std::string stem =
      std::filesystem::temp_directory_path() / fmt::format("weft-spirv-{}", getpid());
  const std::string input = stem + ".cl", output = stem + ".spv";
  std::ofstream(input) << source;
  const char* arguments[] = {
      CLANG, "--target=spirv64", "-cl-std=CL3.0", level, debug ? "-g" : "-g0", "-c", input.c_str(),
      "-o",  output.c_str(),     nullptr};
  pid_t clang = 0;
  int status = -1;
  if (posix_spawnp(&clang, CLANG, nullptr, nullptr, const_cast<char**>(arguments), environ) == 0)
    waitpid(clang, &status, 0);
  std::filesystem::remove(input);
  if (status != 0)
    throw std::runtime_error(CLANG " made no SPIR-V");
  Words words(std::filesystem::file_size(output) / sizeof(uint32_t));
  std::ifstream(output, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
  std::filesystem::remove(output);
  return words;
}

Program Spirv::load(const Words& words) {
  return Program(clCreateProgramWithIL(context, words.data(), 4 * words.size(), Checked()));
}

Kernel Spirv::kernel_of(cl_program program, const char* name) {
  if (clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error(build_log(program));
  return Kernel(clCreateKernel(program, name, Checked()));
}

uint32_t Spirv::result_of(cl_program program, const char* name) {
  const auto out = filled<uint32_t>(4, 3);
  run(kernel_of(program, name), {1}, {}, out);
  return read(out)[0];
}

} // namespace weft::test
