// The extensions of SPIR-V that SYCL compilers use.
#include "spirv_fixture.hpp"

#include <fmt/format.h>

#include <functional>

namespace {

using namespace weft::test;

constexpr const char* group_extensions = R"(
  OpCapability SubgroupShuffleINTEL
  OpCapability SubgroupBufferBlockIOINTEL
  OpCapability GroupUniformArithmeticKHR
  OpExtension "SPV_INTEL_subgroups"
  OpExtension "SPV_KHR_uniform_group_instructions")";

class SyclSpirv : public Spirv {
protected:
  /// Runs 16 work-items in sub-groups of 8, each with its %id. The 32 numbers at %out start as
  /// their indices, and each work-item stores %mine in the first 16.
  std::vector<uint32_t> results_of(const std::string& body) {
    const auto out = buffer(table<uint32_t>(32, std::identity()));
    run(kernel_of(load(assemble({.body = R"(
          %ids = OpLoad %ulong3 %local_id
          %wide_id = OpCompositeExtract %ulong %ids 0
          %id = OpUConvert %uint %wide_id)" +
                                         body + R"(
          %place = OpPtrAccessChain %global_uint %out %id
          OpControlBarrier %work_group %work_group %0
          OpStore %place %mine
          OpReturn
          %never = OpLabel
          %r = OpCopyObject %uint %0)",
                                 .declarations = R"(
          %input = OpTypePointer Input %ulong3
          %local_id = OpVariable %input Input
          %global_uchar = OpTypePointer CrossWorkgroup %uchar
          %uchar2 = OpTypeVector %uchar 2)",
                                 .annotations = "OpExecutionMode %k SubgroupSize 8\nOpDecorate "
                                                "%local_id BuiltIn LocalInvocationId",
                                 .interface = "%local_id",
                                 .preamble = group_extensions}))),
        {16}, {16}, out);
    return read(out);
  }

  void expect_results(const std::string& body, const std::function<uint32_t(uint32_t)>& of_id) {
    std::vector<uint32_t> results = results_of(body);
    results.resize(16);
    EXPECT_EQ(results, table<uint32_t>(16, std::cref(of_id))) << body;
  }
};

TEST_F(SyclSpirv, IntelsShuffles) {
  expect_results(R"(
    %byte = OpUConvert %uchar %id
    %both = OpCompositeConstruct %uchar2 %byte %byte
    %moved = OpSubgroupShuffleINTEL %uchar2 %both %2
    %part = OpCompositeExtract %uchar %moved 1
    %mine = OpUConvert %uint %part)",
                 [](uint32_t id) { return id / 8 * 8 + 2; });
  expect_results(R"(
    %real = OpConvertUToF %double %id
    %moved = OpSubgroupShuffleXorINTEL %double %real %3
    %mine = OpConvertFToU %uint %moved)",
                 [](uint32_t id) { return id ^ 3; });
  expect_results("\n%mine = OpSubgroupShuffleDownINTEL %uint %id %most %3",
                 [](uint32_t id) { return id % 8 < 5 ? id + 3 : ~0U; });
  expect_results("\n%mine = OpSubgroupShuffleUpINTEL %uint %most %id %3",
                 [](uint32_t id) { return id % 8 >= 3 ? id - 3 : ~0U; });
}

TEST_F(SyclSpirv, IntelsBlocks) {
  expect_results(R"(
    %rows = OpSubgroupBlockReadINTEL %uint4 %out
    %mine = OpCompositeExtract %uint %rows 3)",
                 [](uint32_t id) { return 24 + id % 8; });
  const std::vector<uint32_t> written = results_of(R"(
    %mine = OpIMul %uint %4 %4
    %half_way = OpPtrAccessChain %global_uint %out %mine
    %bytes = OpBitcast %global_uchar %half_way
    %rows = OpSubgroupBlockReadINTEL %uchar2 %bytes
    %swapped = OpVectorShuffle %uchar2 %rows %rows 1 0
    %group = OpUDiv %uint %id %4
    %sub_group_id = OpUDiv %uint %group %2
    %step = OpIAdd %uint %sub_group_id %1
    %offset = OpIMul %uint %step %mine
    %target = OpPtrAccessChain %global_uchar %bytes %offset
    OpSubgroupBlockWriteINTEL %target %swapped)");
  EXPECT_EQ(std::vector(written.begin() + 20, written.end()),
            (std::vector<uint32_t>{18, 19, 16, 17, 18, 19, 16, 17, 28, 29, 30, 31}));
}

TEST_F(SyclSpirv, UniformGroupInstructions) {
  struct Operation {
    const char *instruction, *type;
    std::function<uint32_t(uint32_t, uint32_t)> combine;
    uint32_t identity;
  };
  const Operation operations[] = {
      {"IMulKHR", "ulong", std::multiplies(), 1},  {"IMulKHR", "ushort", std::multiplies(), 1},
      {"FMulKHR", "float", std::multiplies(), 1},  {"BitwiseAndKHR", "ulong", std::bit_and(), ~0U},
      {"BitwiseOrKHR", "uchar", std::bit_or(), 0}, {"BitwiseXorKHR", "ulong", std::bit_xor(), 0},
      {"IAdd", "uchar", std::plus(), 0},           {"LogicalAndKHR", "bool", std::bit_and(), 1},
      {"LogicalOrKHR", "bool", std::bit_or(), 0},  {"LogicalXorKHR", "bool", std::bit_xor(), 0}};
  for (const auto& [instruction, type, combine, identity] : operations) {
    const bool is_bool = type == std::string("bool"), is_real = type == std::string("float");
    const std::string into =
        is_bool ? "OpINotEqual %bool %n %3"
                : fmt::format("{} %{} %n", is_real ? "OpConvertUToF" : "OpUConvert", type);
    const std::string back = is_bool   ? "OpSelect %uint %t %1 %0"
                             : is_real ? "OpConvertFToU %uint %t"
                                       : "OpUConvert %uint %t";
    for (const auto& [scope, size] : {std::pair("work_group", 16U), std::pair("sub_group", 8U)})
      for (const std::string form : {"Reduce", "InclusiveScan", "ExclusiveScan"})
        expect_results(fmt::format("\n%rest = OpUMod %uint %id %3\n%n = OpIAdd %uint %rest %1\n%v "
                                   "= {}\n%t = OpGroup{} %{} %{} {} %v\n%mine = {}",
                                   into, instruction, type, scope, form, back),
                       [&](uint32_t id) {
                         const uint32_t first = id / size * size;
                         const uint32_t end = form == "Reduce"          ? first + size
                                              : form == "InclusiveScan" ? id + 1
                                                                        : id;
                         uint32_t total = identity;
                         for (uint32_t other = first; other < end; ++other)
                           total = combine(total, is_bool ? other % 3 != 2 : other % 3 + 1);
                         return total;
                       });
  }
}

TEST_F(SyclSpirv, HintsChangeNoResult) {
  EXPECT_EQ(result_of({.body = R"(
      %positive = OpUGreaterThan %bool %x %0
      OpAssumeTrueKHR %positive
      %likely = OpExpectKHR %uint %x %4
      %again = OpLoad %uint %out AliasScopeINTELMask %scopes
      %real = OpConvertUToF %float %again
      %square = OpFMul %float %real %real
      %whole = OpConvertFToU %uint %square
      %sum = OpIAdd %uint %whole %likely
      %r = OpFunctionCall %uint %same %sum)",
                       .annotations = R"(
      %domain = OpAliasDomainDeclINTEL
      %scope = OpAliasScopeDeclINTEL %domain
      %scopes = OpAliasScopeListDeclINTEL %scope
      OpDecorate %square FPFastMathMode AllowContractFastINTEL|AllowReassocINTEL
      OpDecorate %sum NoSignedWrap
      OpDecorate %same LinkageAttributes "same" LinkOnceODR)",
                       .functions = R"(
      %same = OpFunction %uint None %unary
      %given = OpFunctionParameter %uint
      %start = OpLabel
      OpReturnValue %given
      OpFunctionEnd)",
                       .preamble = R"(
      OpCapability ExpectAssumeKHR
      OpCapability MemoryAccessAliasingINTEL
      OpCapability FPFastMathModeINTEL
      OpExtension "SPV_KHR_expect_assume"
      OpExtension "SPV_KHR_linkonce_odr"
      OpExtension "SPV_INTEL_memory_access_aliasing"
      OpExtension "SPV_INTEL_fp_fast_math_mode")"}),
            12);
}

TEST_F(SyclSpirv, ALinkedModuleRepeatsItsBuiltIns) {
  EXPECT_EQ(result_of({.body = R"(
      %a = OpLoad %uint %first
      %b = OpLoad %uint %second
      %r = OpIAdd %uint %a %b)",
                       .declarations = R"(
      %input = OpTypePointer Input %uint
      %first = OpVariable %input Input
      %second = OpVariable %input Input)",
                       .annotations = R"(
      OpDecorate %first BuiltIn WorkDim
      OpDecorate %second BuiltIn WorkDim)",
                       .interface = "%first %second"}),
            2);
}

TEST_F(SyclSpirv, VersionsUpTo1Point6AreRead) {
  constexpr size_t version = 1;
  Words words = assemble({"%r = OpGroupNonUniformBroadcast %uint %sub_group %x %0"});
  for (words[version] = 0x10500; words[version] <= 0x10600; words[version] += 0x100)
    EXPECT_EQ(result_of(load(words)), 3);
  EXPECT_THROW(load(words), std::runtime_error);
}

TEST_F(SyclSpirv, OnlyALaunchedKernelIsCompiledAndTheNextProcessFindsIt) {
  Assembly parts{"%r = OpIAdd %uint %x %1"};
  for (int other = 0; other < 500; ++other) {
    parts.annotations += fmt::format("OpEntryPoint Kernel %k{0} \"other{0}\"\n", other);
    parts.functions += fmt::format(R"(
      %k{0} = OpFunction %void None %signature
      %out{0} = OpFunctionParameter %global_uint
      %entry{0} = OpLabel
      OpStore %out{0} %2
      OpReturn
      OpFunctionEnd)",
                                   other);
  }
  const std::filesystem::path cache = build_directory() / "test-cache-of-large-module";
  const std::string usual_cache = std::getenv("WEFT_CACHE_DIR");
  setenv("WEFT_CACHE_DIR", cache.c_str(), 1);
  setenv("WEFT_LOG", "1", 1);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((remove_all(cache), std::exit(result_of(parts))), testing::ExitedWithCode(4),
              "^weft: program.cl: compiled in [^:]*weft: kernel k: compiled in [^:]*$");
  EXPECT_EXIT(std::exit(result_of(parts)), testing::ExitedWithCode(4),
              "^weft: program.cl: found in [^:]*weft: kernel k: found in [^:]*$");
  unsetenv("WEFT_LOG");
  setenv("WEFT_CACHE_DIR", usual_cache.c_str(), 1);
}

TEST_F(SyclSpirv, TheHostAccessesVariablesAsTheModuleAllows) {
  using Access = cl_int(cl_command_queue, cl_program, const char*, cl_bool, size_t, size_t, void*,
                        cl_uint, const cl_event*, cl_event*);
  const auto function = [](const char* name) {
    return reinterpret_cast<Access*>(clGetExtensionFunctionAddressForPlatform(platform(), name));
  };
  struct Numbering {
    const char* extension;
    int capability, decoration, read_only, write_only;
  };
  for (const Numbering& numbers :
       {Numbering{"decorations", 6146, 6147, 0, 1}, Numbering{"host_access", 6187, 6188, 1, 2}}) {
    const Program program = load(assemble(
        {.body = "%r = OpLoad %uint %given\nOpStore %taken %x",
         .declarations = "%given = OpVariable %global_uint CrossWorkgroup %0\n%taken = OpVariable "
                         "%global_uint CrossWorkgroup %0",
         .annotations =
             fmt::format("OpDecorate %given !{0} {1} \"in\"\nOpDecorate %taken !{0} {2} \"out\"",
                         numbers.decoration, numbers.write_only, numbers.read_only),
         .interface = "%given %taken",
         .preamble = fmt::format("OpCapability !{}\nOpExtension \"SPV_INTEL_global_variable_{}\"",
                                 numbers.capability, numbers.extension)}));
    const Kernel exchange = kernel_of(program);
    uint32_t value = 77;
    const auto call = [&](const char* entry, const char* name) {
      return function(entry)(queue, program, name, CL_TRUE, 4, 0, &value, 0, nullptr, nullptr);
    };
    check(call("clEnqueueWriteGlobalVariableINTEL", "in"));
    const auto out = filled<uint32_t>(1, 3);
    run(exchange, {1}, {}, out);
    EXPECT_EQ(read(out)[0], 77);
    check(call("clEnqueueReadGlobalVariableINTEL", "out"));
    EXPECT_EQ(value, 3);
    EXPECT_EQ(call("clEnqueueReadGlobalVariableINTEL", "in"), CL_INVALID_OPERATION);
    EXPECT_EQ(call("clEnqueueWriteGlobalVariableINTEL", "out"), CL_INVALID_OPERATION);
  }
}

} // namespace
