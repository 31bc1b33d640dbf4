// Valid forms of instructions that a compiler from OpenCL C would not write. %x is 3.
#include "spirv_fixture.hpp"

namespace {

using namespace weft::test;

struct Example {
  const char* name;
  uint32_t result;
  Assembly parts;
};

void PrintTo(const Example& example,
             std::ostream* stream) { // NOLINT(readability-identifier-naming)
  *stream << example.name;
}

const Example examples[] = {
    {"ScalarNull", -3U, {"%r = OpISub %uint %null %x", "%null = OpConstantNull %uint"}},
    {"VectorOfVectors", 3, {R"(
       %low = OpCompositeConstruct %uint2 %1 %x
       %v = OpCompositeConstruct %uint4 %0 %low %2
       %r = OpCompositeExtract %uint %v 2)"}},
    {"VectorOfConstantVectors",
     2,
     {R"(
       %v = OpCompositeConstruct %uint4 %low %low
       %r = OpVectorExtractDynamic %uint %v %x)",
      "%low = OpConstantComposite %uint2 %1 %2"}},
    {"PathIntoAVector",
     3,
     {R"(
       %changed = OpCompositeInsert %outer %x %empty 1 0 1
       %r = OpCompositeExtract %uint %changed 1 0 1)",
      R"(
       %array = OpTypeArray %uint2 %2
       %outer = OpTypeStruct %uchar %array
       %empty = OpConstantNull %outer)"}},
    {"CompositesInALongLoop",
     3000000,
     {R"(
       %count = OpIMul %uint %x %million
       OpBranch %loop
       %loop = OpLabel
       %i = OpPhi %uint %0 %entry %r %loop
       %both = OpCompositeConstruct %pair %i %1
       %copy = OpCopyObject %pair %both
       %before = OpCompositeExtract %uint %copy 0
       %r = OpIAdd %uint %before %1
       %again = OpULessThan %bool %r %count
       OpBranchConditional %again %loop %end
       %end = OpLabel)",
      "%million = OpConstant %uint 1000000"}},
    {"CopyToAPackedStruct",
     3,
     {R"(
       %a = OpCompositeInsert %padded %x %empty 1
       %b = OpCopyLogical %packed %a
       %r = OpCompositeExtract %uint %b 1)",
      R"(
       %padded = OpTypeStruct %uchar %uint
       %packed = OpTypeStruct %uchar %uint
       %empty = OpConstantNull %padded)",
      "OpDecorate %packed CPacked"}},
    {"SelectedCarry",
     2,
     {R"(
       %sum = OpIAddCarry %pair %x %most
       %difference = OpISubBorrow %pair %1 %x
       %odd = OpIEqual %bool %x %3
       %chosen = OpSelect %pair %odd %sum %nothing
       %carry = OpCompositeExtract %uint %chosen 1
       %borrow = OpCompositeExtract %uint %difference 1
       %r = OpIAdd %uint %carry %borrow)",
      "%nothing = OpConstantNull %pair"}},
    {"UnsignedWideProduct", 2, {R"(
       %p = OpUMulExtended %pair %x %most
       %r = OpCompositeExtract %uint %p 1)"}},
    {"SignedWideProductOfVectors",
     -1U,
     {R"(
       %v = OpCompositeConstruct %uint2 %x %most
       %w = OpCompositeConstruct %uint2 %most %x
       %p = OpSMulExtended %pairs %v %w
       %r = OpCompositeExtract %uint %p 1 1)",
      "%pairs = OpTypeStruct %uint2 %uint2"}},
    {"CountsOfOtherWidths", 24, {R"(
       %byte = OpUConvert %uchar %x
       %wide = OpUConvert %ulong %x
       %shifted = OpShiftLeftLogical %uint %x %wide
       %field = OpBitFieldUExtract %uint %shifted %byte %wide
       %r = OpBitFieldInsert %uint %0 %field %wide %byte)"}},
    {"SignedField", -1U, {"%r = OpBitFieldSExtract %uint %x %0 %2"}},
    {"ReversedBits", 0xc0000000, {"%r = OpBitReverse %uint %x"}},
    {"BitCountOfAnotherWidth", 64, {R"(
       %minus = OpISub %uint %2 %x
       %wide = OpSConvert %ulong %minus
       %r = OpBitCount %uint %wide)"}},
    {"DotOfEight",
     72,
     {R"(
       %f = OpConvertUToF %float %x
       %v = OpCompositeConstruct %float8 %f %f %f %f %f %f %f %f
       %d = OpDot %float %v %v
       %r = OpConvertFToU %uint %d)",
      "%float8 = OpTypeVector %float 8"}},
    {"PackedDot", -3U, {"%r = OpSDot %uint %x %most PackedVectorFormat4x8Bit"}},
    {"DotOfBytesInSixtyFourBits", 3 * 255, {R"(
       %a = OpBitcast %uchar4 %x
       %b = OpBitcast %uchar4 %most
       %d = OpUDot %ulong %a %b
       %r = OpUConvert %uint %d)"}},
    {"SaturatedDotInSixteenBits",
     32767,
     {R"(
       %a = OpBitcast %uchar4 %x
       %b = OpBitcast %uchar4 %most
       %d = OpSUDotAccSat %ushort %a %b %large
       %r = OpUConvert %uint %d)",
      "%large = OpConstant %ushort 32700"}},
    {"Remainders", 2, {R"(
       %minus = OpSNegate %uint %4
       %m = OpSMod %uint %minus %x
       %a = OpConvertSToF %double %m
       %b = OpConvertSToF %double %x
       %f = OpFMod %double %a %b
       %r = OpConvertFToS %uint %f)"}},
    {"Saturation",
     255,
     {R"(
       %many = OpIMul %uint %x %hundred
       %byte = OpSatConvertSToU %uchar %many
       %r = OpUConvert %uint %byte)",
      "%hundred = OpConstant %uint 100"}},
    {"RoundedHalf",
     2050,
     {R"(
       %odd = OpIAdd %uint %x %large
       %h = OpConvertUToF %half %odd
       %r = OpConvertFToU %uint %h)",
      "%large = OpConstant %uint 2046", "OpDecorate %h FPRoundingMode RTP"}},
    {"Comparisons",
     1,
     {R"(
       %f = OpConvertUToF %float %x
       %v = OpCompositeConstruct %float2 %f %f
       %ordered = OpOrdered %bool2 %v %v
       %differs = OpLessOrGreater %bool2 %v %v
       %either = OpLogicalNotEqual %bool2 %ordered %differs
       %all = OpAll %bool %either
       %r = OpSelect %uint %all %1 %0)",
      R"(
       %float2 = OpTypeVector %float 2
       %bool2 = OpTypeVector %bool 2)"}},
    {"PointerDifference", -3U, {R"(
       %later = OpPtrAccessChain %global_uint %out %x
       %r = OpPtrDiff %uint %out %later)"}},
    {"SizeOfAVectorOfThree",
     32,
     {R"(
       %p = OpBitcast %pointer %out
       %r = OpSizeOf %uint %p)",
      "%pointer = OpTypePointer CrossWorkgroup %ulong3"}},
    {"CopyAndLifeThroughAPointer", 3, {R"(
       %same = OpCopyObject %private_uint %variable
       OpLifetimeStart %same 0
       OpCopyMemory %same %out Aligned 4 Volatile
       %r = OpLoad %uint %variable
       OpLifetimeStop %same 0)"}},
    {"GenericPointer",
     1,
     {R"(
       %p = OpPtrCastToGeneric %generic %out
       %back = OpGenericCastToPtrExplicit %global_uint %p CrossWorkgroup
       %same = OpPtrEqual %bool %back %out
       %r = OpSelect %uint %same %1 %0)",
      "%generic = OpTypePointer Generic %uint"}},
    {"MemoryOfAGenericPointer",
     0x200,
     {R"(
       %p = OpPtrCastToGeneric %generic %out
       %r = OpGenericPtrMemSemantics %uint %p)",
      "%generic = OpTypePointer Generic %uint"}},
    {"BuiltInAtAComputedIndex",
     1,
     {.body = R"(
       %axis = OpISub %uint %x %2
       %p = OpInBoundsAccessChain %input %size %axis
       %wide = OpLoad %ulong %p
       %r = OpUConvert %uint %wide)",
      .declarations = R"(
       %input = OpTypePointer Input %ulong
       %input3 = OpTypePointer Input %ulong3
       %size = OpVariable %input3 Input)",
      .annotations = "OpDecorate %size BuiltIn GlobalSize",
      .interface = "%size"}},
    {"ConstantExpressions",
     7,
     {.body = R"(
       %p = OpInBoundsAccessChain %global_uint %table %x
       %old = OpLoad %uint %p
       %r = OpIAdd %uint %old %seven)",
      .declarations = R"(
       %two = OpSpecConstant %uint 2
       %eight = OpSpecConstantOp %uint ShiftLeftLogical %two %two
       %less = OpSpecConstantOp %bool ULessThan %two %eight
       %step = OpSpecConstantOp %uint Select %less %1 %0
       %seven = OpSpecConstantOp %uint ISub %eight %step
       %array = OpTypeArray %uint %seven
       %pointer = OpTypePointer CrossWorkgroup %array
       %table = OpVariable %pointer CrossWorkgroup)",
      .interface = "%table"}},
    {"StructThatPointsToItself",
     4,
     {.body = R"(
       %link = OpInBoundsAccessChain %to_link %list %0
       OpStore %link %list
       %next = OpLoad %to_node %link
       %p = OpInBoundsAccessChain %global_uint %next %1
       OpStore %p %4
       %r = OpLoad %uint %p)",
      .declarations = R"(
       OpTypeForwardPointer %to_node CrossWorkgroup
       %node = OpTypeStruct %to_node %uint
       %to_node = OpTypePointer CrossWorkgroup %node
       %to_link = OpTypePointer CrossWorkgroup %to_node
       %list = OpVariable %to_node CrossWorkgroup)",
      .interface = "%list"}},
    {"SignedAndUnsignedAtomics", 3, {R"(
       %a = OpAtomicUMin %uint %out %device %0 %most
       %b = OpAtomicSMax %uint %out %device %0 %most
       %c = OpAtomicIIncrement %uint %out %work_group %0
       %d = OpAtomicCompareExchange %uint %out %device %0 %0 %x %4
       %r = OpAtomicLoad %uint %out %device %0)"}},
    {"AtomicFlag", 1, {R"(
       OpAtomicFlagClear %out %device %0
       %first = OpAtomicFlagTestAndSet %bool %out %device %0
       %second = OpAtomicFlagTestAndSet %bool %out %device %0
       %changed = OpLogicalNotEqual %bool %first %second
       %r = OpSelect %uint %changed %1 %0)"}},
    {"FloatAtomics",
     6,
     {R"(
       %p = OpBitcast %pointer %out
       %f = OpConvertUToF %double %x
       OpAtomicStore %p %device %0 %f
       %a = OpAtomicFAddEXT %double %p %device %0 %f
       %b = OpAtomicFMaxEXT %double %p %device %0 %f
       %c = OpAtomicExchange %double %p %device %0 %f
       %r = OpConvertFToU %uint %c)",
      "%pointer = OpTypePointer CrossWorkgroup %double"}},
    {"Barriers",
     3,
     {R"(
       OpControlBarrier %sub_group %sub_group %0
       OpControlBarrier %work_group %device %ordered
       OpMemoryBarrier %device %ordered
       %r = OpCopyObject %uint %x)",
      "%ordered = OpConstant %uint 0x310"}},
    {"LanesOfOtherWidths",
     3,
     {R"(
       %a = OpGroupNonUniformShuffle %uint %sub_group %x %wide
       %b = OpGroupNonUniformShuffleXor %uint %sub_group %a %byte
       %c = OpGroupNonUniformBroadcast %uint %sub_group %b %wide
       %d = OpGroupBroadcast %uint %sub_group %c %wide
       %e = OpGroupBroadcast %uint %work_group %d %origin
       %r = OpGroupBroadcast %uint %work_group %e %0)",
      R"(
       %wide = OpConstant %ulong 0
       %byte = OpConstant %uchar 0
       %origin = OpConstantNull %uint2)"}},
    {"LinesAndRemarksAnywhere",
     4,
     {.body = R"(
       OpNop
       OpLine %file 3 1
       %r = OpFunctionCall %uint %f %x)",
      .declarations = "OpNoLine",
      .annotations = R"(
       %file = OpString "a.cl"
       OpSource OpenCL_C 300000 %file "text"
       OpSourceContinued "more"
       OpModuleProcessed "twice"
       OpDecorateString %r UserSemantic "remark")",
      .functions = R"(
       OpLine %file 1 1
       %f = OpFunction %uint None %unary
       OpLine %file 2 1
       %n = OpFunctionParameter %uint
       OpNoLine
       %start = OpLabel
       %next = OpIAdd %uint %n %1
       OpReturnValue %next
       OpFunctionEnd
       OpNoLine)"}},
    {"NamesThatRepeat",
     8,
     {.body = R"(
       %a = OpFunctionCall %uint %f %x
       %r = OpFunctionCall %uint %g %a)",
      .annotations = R"(
       OpName %f "helper"
       OpName %g "helper"
       OpName %k "helper")",
      .functions = R"(
       %f = OpFunction %uint None %unary
       %n = OpFunctionParameter %uint
       %start = OpLabel
       %next = OpIAdd %uint %n %1
       OpReturnValue %next
       OpFunctionEnd
       %g = OpFunction %uint DontInline %unary
       %m = OpFunctionParameter %uint
       %begin = OpLabel
       %twice = OpIMul %uint %m %2
       OpReturnValue %twice
       OpFunctionEnd)"}},
    {"ConstantExpressionsOfFloats", 2, {"%r = OpIAdd %uint %x %result", R"(
       %five = OpSpecConstant %uint 5
       %f = OpSpecConstantOp %float ConvertUToF %five
       %d = OpSpecConstantOp %double FConvert %f
       %minus = OpSpecConstantOp %double FNegate %d
       %three = OpConstant %double 3
       %modulus = OpSpecConstantOp %double FMod %minus %three
       %rest = OpSpecConstantOp %double FRem %minus %three
       %sum = OpSpecConstantOp %double FAdd %modulus %rest
       %result = OpSpecConstantOp %uint ConvertFToS %sum)"}},
    {"ConstantExpressionsOfVectors", 11, {"%r = OpIAdd %uint %x %result", R"(
       %v = OpSpecConstantComposite %uint2 %1 %2
       %w = OpSpecConstantOp %uint4 VectorShuffle %v %v 0 1 2 3
       %holder = OpTypeStruct %uint4
       %held = OpSpecConstantComposite %holder %w
       %changed = OpSpecConstantOp %holder CompositeInsert %4 %held 0 2
       %four = OpSpecConstantOp %uint CompositeExtract %changed 0 2
       %byte = OpSpecConstantOp %uchar UConvert %1
       %result = OpSpecConstantOp %uint ShiftLeftLogical %four %byte)"}},
    {"ConstantAddresses",
     4,
     {.body = R"(
       %p = OpLoad %generic %link
       %r = OpLoad %uint %p)",
      .declarations = R"(
       %to_pair = OpTypePointer CrossWorkgroup %pair
       %generic = OpTypePointer Generic %uint
       %to_generic = OpTypePointer CrossWorkgroup %generic
       %values = OpConstantComposite %pair %1 %4
       %both = OpVariable %to_pair CrossWorkgroup %values
       %second = OpSpecConstantOp %global_uint InBoundsAccessChain %both %1
       %cast = OpSpecConstantOp %generic PtrCastToGeneric %second
       %link = OpVariable %to_generic CrossWorkgroup %cast)",
      .interface = "%both %link"}},
    {"CastsOfPointers",
     3,
     {R"(
       %number = OpBitcast %ulong %out
       %p = OpBitcast %global_uint %number
       %none = OpBitcast %generic %null
       %back = OpGenericCastToPtr %global_uint %none
       %never = OpIEqual %bool %x %0
       %chosen = OpSelect %global_uint %never %back %p
       %r = OpLoad %uint %chosen)",
      R"(
       %generic = OpTypePointer Generic %uint
       %generic_byte = OpTypePointer Generic %uchar
       %null = OpConstantNull %generic_byte)"}},
    {"BuiltInPassedToAFunction",
     1,
     {.body = R"(
       %p = OpCopyObject %input3 %size
       %r = OpFunctionCall %uint %f %p)",
      .declarations = R"(
       %input3 = OpTypePointer Input %ulong3
       %reader = OpTypeFunction %uint %input3
       %size = OpVariable %input3 Input)",
      .annotations = "OpDecorate %size BuiltIn GlobalSize",
      .functions = R"(
       %f = OpFunction %uint None %reader
       %from = OpFunctionParameter %input3
       %start = OpLabel
       %sizes = OpLoad %ulong3 %from
       %wide = OpCompositeExtract %ulong %sizes 1
       %narrow = OpUConvert %uint %wide
       OpReturnValue %narrow
       OpFunctionEnd)",
      .interface = "%size"}},
    {"FunctionControlAndDecorations",
     3,
     {.body = "%r = OpFunctionCall %uint %f %out",
      .declarations = R"(
       %loader = OpTypeFunction %uint %global_uint
       %nested = OpTypeStruct %uint)",
      .annotations = R"(
       OpMemberName %nested 0 "first"
       OpDecorate %from FuncParamAttr NoWrite
       OpDecorate %from FuncParamAttr NoCapture
       OpDecorateId %from AlignmentId %4
       OpDecorate %n FuncParamAttr Zext
       OpDecorate %g FuncParamAttr Sext
       OpDecorate %out MaxByteOffset 4096
       OpDecorate %variable Volatile
       OpMemberDecorate %nested 0 Volatile
       %group = OpDecorationGroup
       OpGroupMemberDecorate %group %nested 0)",
      .functions = R"(
       %f = OpFunction %uint Pure|Inline %loader
       %from = OpFunctionParameter %global_uint
       %start = OpLabel
       %value = OpLoad %uint %from
       %same = OpFunctionCall %uint %g %value
       OpReturnValue %same
       OpFunctionEnd
       %g = OpFunction %uint Const|DontInline %unary
       %n = OpFunctionParameter %uint
       %begin = OpLabel
       OpReturnValue %n
       OpFunctionEnd)"}},
    {"ScopesThatAreComputed", 6, {R"(
       %scope = OpISub %uint %x %1
       %order = OpShiftLeftLogical %uint %2 %x
       %old = OpAtomicIAdd %uint %out %scope %order %x
       OpMemoryBarrier %scope %order
       OpControlBarrier %work_group %scope %order
       %r = OpLoad %uint %out)"}},
    {"Initialiser",
     4,
     {.body = "%r = OpLoad %uint %state",
      .declarations = R"(
       %plain = OpTypeFunction %void
       %state = OpVariable %global_uint CrossWorkgroup)",
      .annotations = R"(
       OpEntryPoint Kernel %f "start" %state
       OpExecutionMode %f Initializer)",
      .functions = R"(
       %f = OpFunction %void None %plain
       %start = OpLabel
       OpStore %state %4
       OpReturn
       OpFunctionEnd)",
      .interface = "%state"}},
    {"SwitchOnBytesAndLongs", 2, {R"(
       %byte = OpUConvert %uchar %x
       %wide = OpUConvert %ulong %x
       OpSwitch %byte %end 1 %end 3 %next
       %next = OpLabel
       OpSwitch %wide %end 0x100000003 %wrong
       %wrong = OpLabel
       OpUnreachable
       %end = OpLabel
       %r = OpPhi %uint %1 %entry %2 %next)"}},
    {"TestsOfHalves",
     1,
     {R"(
       %h = OpConvertUToF %half %x
       %minus = OpFNegate %half %h
       %v = OpCompositeConstruct %half2 %h %minus
       %signs = OpSignBitSet %bool2 %v
       %normal = OpIsNormal %bool2 %v
       %both = OpLogicalAnd %bool2 %signs %normal
       %flags = OpSelect %uint2 %both %ones %zeros
       %r = OpCompositeExtract %uint %flags 1)",
      R"(
       %half2 = OpTypeVector %half 2
       %bool2 = OpTypeVector %bool 2
       %ones = OpConstantComposite %uint2 %1 %1
       %zeros = OpConstantNull %uint2)"}},
    {"GroupOperationsOnOtherTypes", 3, {R"(
       %yes = OpIEqual %bool %x %3
       %every = OpGroupNonUniformLogicalAnd %bool %sub_group Reduce %yes
       %v = OpCompositeConstruct %uint2 %x %x
       %equal = OpGroupNonUniformAllEqual %bool %sub_group %x
       %sum = OpGroupNonUniformIAdd %uint2 %sub_group ClusteredReduce %v %1
       %shuffled = OpGroupNonUniformShuffle %uint2 %sub_group %sum %0
       %part = OpCompositeExtract %uint %shuffled 1
       %least = OpGroupUMin %uint %work_group Reduce %part
       %good = OpLogicalAnd %bool %every %equal
       %r = OpSelect %uint %good %least %0)"}},
    {"DecorationGroup",
     255,
     {R"(
       %many = OpIMul %uint %x %hundred
       %byte = OpUConvert %uchar %many
       %r = OpUConvert %uint %byte)",
      "%hundred = OpConstant %uint 100", R"(
       OpDecorate %group SaturatedConversion
       %group = OpDecorationGroup
       OpGroupDecorate %group %byte)"}},
};

class SpirvInstructions : public Spirv, public testing::WithParamInterface<Example> {};

TEST_P(SpirvInstructions, GiveTheSpecifiedResult) {
  EXPECT_EQ(result_of(GetParam().parts), GetParam().result);
}

INSTANTIATE_TEST_SUITE_P(, SpirvInstructions, testing::ValuesIn(examples),
                         testing::PrintToStringParamName());

} // namespace
