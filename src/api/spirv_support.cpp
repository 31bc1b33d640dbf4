#include "api/spirv_support.hpp"

#include "api/capabilities.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Something of SPIR-V's that comes with a feature of the language, or with any device if null.
template <class T>
struct Implied {
  const char* feature;
  T value;
};

constexpr Implied<const char*> extensions[] = {
    {nullptr, "SPV_INTEL_fp_fast_math_mode"},
    {nullptr, "SPV_INTEL_global_variable_decorations"},
    {nullptr, "SPV_INTEL_global_variable_host_access"},
    {nullptr, "SPV_INTEL_memory_access_aliasing"},
    {nullptr, "SPV_KHR_linkonce_odr"},
    {nullptr, "SPV_KHR_no_integer_wrap_decoration"},
    {nullptr, "SPV_KHR_non_semantic_info"},
    {"cl_intel_subgroups", "SPV_INTEL_subgroups"},
    {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
    {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
    {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
    {"cl_khr_expect_assume", "SPV_KHR_expect_assume"},
    {"cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions"},
    {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"},
    {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"},
    {"__opencl_c_ext_fp16_global_atomic_add", "SPV_EXT_shader_atomic_float16_add"},
};

constexpr Implied<cl_uint> capabilities[] = {
    {nullptr, 4},                                        // Addresses
    {nullptr, 5},                                        // Linkage
    {nullptr, 6},                                        // Kernel
    {nullptr, 7},                                        // Vector16
    {nullptr, 8},                                        // Float16Buffer
    {"cl_khr_fp16", 9},                                  // Float16
    {"cl_khr_fp64", 10},                                 // Float64
    {nullptr, 11},                                       // Int64
    {"cl_khr_int64_base_atomics", 12},                   // Int64Atomics
    {images_feature, 13},                                // ImageBasic
    {"__opencl_c_read_write_images", 14},                // ImageReadWrite
    {sub_groups_feature, 18},                            // Groups
    {images_feature, 20},                                // LiteralSampler
    {nullptr, 22},                                       // Int16
    {"__opencl_c_generic_address_space", 38},            // GenericPointer
    {nullptr, 39},                                       // Int8
    {images_feature, 43},                                // Sampled1D
    {images_feature, 44},                                // Image1D
    {images_feature, 46},                                // SampledBuffer
    {images_feature, 47},                                // ImageBuffer
    {sub_groups_feature, 58},                            // SubgroupDispatch
    {sub_groups_feature, 61},                            // GroupNonUniform
    {"cl_khr_subgroup_non_uniform_vote", 62},            // GroupNonUniformVote
    {"cl_khr_subgroup_non_uniform_arithmetic", 63},      // GroupNonUniformArithmetic
    {"cl_khr_subgroup_ballot", 64},                      // GroupNonUniformBallot
    {"cl_khr_subgroup_shuffle", 65},                     // GroupNonUniformShuffle
    {"cl_khr_subgroup_shuffle_relative", 66},            // GroupNonUniformShuffleRelative
    {"cl_khr_subgroup_clustered_reduce", 67},            // GroupNonUniformClustered
    {"cl_intel_subgroups", 5568},                        // SubgroupShuffleINTEL
    {"cl_intel_subgroups", 5569},                        // SubgroupBufferBlockIOINTEL
    {"cl_intel_subgroups", 5570},                        // SubgroupImageBlockIOINTEL
    {"__opencl_c_ext_fp32_global_atomic_min_max", 5612}, // AtomicFloat32MinMaxEXT
    {"__opencl_c_ext_fp64_global_atomic_min_max", 5613}, // AtomicFloat64MinMaxEXT
    {"__opencl_c_ext_fp16_global_atomic_min_max", 5616}, // AtomicFloat16MinMaxEXT
    {"cl_khr_expect_assume", 5629},                      // ExpectAssumeKHR
    {nullptr, 5837},                                     // FPFastMathModeINTEL
    {nullptr, 5910},                                     // MemoryAccessAliasingINTEL
    {"cl_khr_integer_dot_product", 6017},                // DotProductInput4x8Bit
    {"cl_khr_integer_dot_product", 6018},                // DotProductInput4x8BitPacked
    {"cl_khr_integer_dot_product", 6019},                // DotProduct
    {"cl_khr_extended_bit_ops", 6025},                   // BitInstructions
    {"cl_khr_subgroup_rotate", 6026},                    // GroupNonUniformRotateKHR
    {"__opencl_c_ext_fp32_global_atomic_add", 6033},     // AtomicFloat32AddEXT
    {"__opencl_c_ext_fp64_global_atomic_add", 6034},     // AtomicFloat64AddEXT
    {"__opencl_c_ext_fp16_global_atomic_add", 6095},     // AtomicFloat16AddEXT
    {nullptr, 6146},                                     // GlobalVariableDecorationsINTEL
    {nullptr, 6187},                                     // GlobalVariableHostAccessINTEL
    {"cl_khr_work_group_uniform_arithmetic", 6400},      // GroupUniformArithmeticKHR
};

template <class T>
std::vector<T> implied_for(const DeviceHandle& device, std::span<const Implied<T>> table) {
  std::vector<T> values;
  for (const auto& [feature, value] : table)
    if (!feature || device.has(feature))
      values.push_back(value);
  return values;
}

} // namespace

std::vector<cl_name_version> spirv_versions() {
  std::vector<cl_name_version> versions;
  for (cl_uint minor = 0; minor <= 4 && takes_spirv(); ++minor)
    versions.push_back(name_version("SPIR-V", CL_MAKE_VERSION(1, minor, 0)));
  return versions;
}

std::string spirv_versions_text() {
  return takes_spirv() ? "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4" : "";
}

std::vector<const char*> spirv_instruction_sets() {
  return {"OpenCL.std"};
}

std::vector<const char*> spirv_extensions(const DeviceHandle& device) {
  return implied_for<const char*>(device, extensions);
}

std::vector<cl_uint> spirv_capabilities(const DeviceHandle& device) {
  return implied_for<cl_uint>(device, capabilities);
}

} // namespace weft
