#include "fixture.hpp"

namespace {

using namespace weft::test;
using Words = std::vector<uint32_t>;

/// kernel void k(global uint* out) { *out = ((B)(A){n}).first + (&out[3] - out); }, where n is
/// specialisation constant 9, and 5 by default.
Words example_module() {
  enum Id : uint32_t {
    void_type = 1,
    uint_type,
    pointer,
    a_type,
    b_type,
    signature,
    n,
    three,
    k,
    out,
    entry,
    a,
    b,
    first,
    later,
    distance,
    sum,
    bound
  };
  Words words{0x07230203, 0x00010400, 0, bound, 0};
  const auto add = [&](uint32_t opcode, const Words& operands) {
    words.push_back((operands.size() + 1) << 16 | opcode);
    words.insert(words.end(), operands.begin(), operands.end());
  };
  add(17, {4});                                // OpCapability Addresses
  add(17, {6});                                // OpCapability Kernel
  add(17, {11});                               // OpCapability Int64
  add(14, {2, 2});                             // OpMemoryModel Physical64 OpenCL
  add(15, {6, k, 'k'});                        // OpEntryPoint Kernel
  add(71, {n, 1, 9});                          // OpDecorate SpecId
  add(19, {void_type});                        // OpTypeVoid
  add(21, {uint_type, 32, 0});                 // OpTypeInt
  add(32, {pointer, 5, uint_type});            // OpTypePointer CrossWorkgroup
  add(30, {a_type, uint_type});                // OpTypeStruct
  add(30, {b_type, uint_type});                // OpTypeStruct
  add(33, {signature, void_type, pointer});    // OpTypeFunction
  add(50, {uint_type, n, 5});                  // OpSpecConstant
  add(43, {uint_type, three, 3});              // OpConstant
  add(54, {void_type, k, 0, signature});       // OpFunction
  add(55, {pointer, out});                     // OpFunctionParameter
  add(248, {entry});                           // OpLabel
  add(80, {a_type, a, n});                     // OpCompositeConstruct
  add(400, {b_type, b, a});                    // OpCopyLogical
  add(81, {uint_type, first, b, 0});           // OpCompositeExtract
  add(67, {pointer, later, out, three});       // OpPtrAccessChain
  add(403, {uint_type, distance, later, out}); // OpPtrDiff
  add(128, {uint_type, sum, first, distance}); // OpIAdd
  add(62, {out, sum});                         // OpStore
  add(253, {});                                // OpReturn
  add(56, {});                                 // OpFunctionEnd
  return words;
}

class Spirv : public Fixture {
protected:
  void SetUp() override {
    if (info<std::string>(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION).empty())
      GTEST_SKIP() << "llvm-spirv is not installed";
  }

  Program load(const Words& words) {
    return Program(clCreateProgramWithIL(context, words.data(), 4 * words.size(), Checked()));
  }

  int result_of(cl_program program) {
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    const auto out = filled<int>(4);
    run(Kernel(clCreateKernel(program, "k", Checked())), {1}, {}, out);
    return read(out)[0];
  }
};

TEST_F(Spirv, RunsWithDefaultAndSpecialisedConstants) {
  EXPECT_EQ(result_of(load(example_module())), 8);
  const Program program = load(example_module());
  const cl_uint value = 100;
  check(clSetProgramSpecializationConstant(program, 9, sizeof value, &value));
  EXPECT_EQ(result_of(program), 103);
}

TEST_F(Spirv, AnUndefinedIdIsABuildFailure) {
  Words words = example_module();
  words[words.size() - 3] = 999;
  const Program program = load(words);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_NE(build_log(program).find("SPIR-V"), std::string::npos);
}

} // namespace
