#include "support/arch/processor.hpp"
#include "support/arch/streaming.hpp"
#include "support/os/topology.hpp"
#include "support/settings.hpp"

#include <immintrin.h>

asm(R"(
  .macro weft_save_fiber
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  .endm

  .pushsection .text
  .globl weft_switch_fiber, weft_start_fiber
  .hidden weft_switch_fiber, weft_start_fiber
  .type weft_switch_fiber, @function
  .type weft_start_fiber, @function

weft_switch_fiber:
  weft_save_fiber
  mov %rsi, %rsp
.Lweft_restore_fiber:
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .size weft_switch_fiber, . - weft_switch_fiber

weft_start_fiber:
  .cfi_startproc
  .cfi_undefined %rip # A debugger's backtrace ends here.
  weft_save_fiber
  mov %rdi, %rbx
  mov %rsi, %rsp
  mov %rcx, %rdi
  call *%rdx
  mov (%rbx), %rsp
  jmp .Lweft_restore_fiber
  .cfi_endproc
  .size weft_start_fiber, . - weft_start_fiber
  .popsection
)");

namespace weft {
namespace {

[[gnu::target("avx512f"), clang::min_vector_width(512)]] void
stream_lines_whole(std::byte* to, const std::byte* from, uint64_t bytes) {
  stream_inline(to, from, bytes);
}

} // namespace

InstructionSet detect_instruction_set() {
  const CpuLevel limit = settings().cpu_level;
  const auto allows = [&](CpuLevel level) { return limit == CpuLevel::detect || limit >= level; };
  const bool is_zen_3_or_4 = __builtin_cpu_is("amdfam19h");
  if (allows(CpuLevel::avx512) && __builtin_cpu_supports("x86-64-v4")) {
    const bool permutes_bytes =
        __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
    return {is_zen_3_or_4 ? CpuFamily::zen4 : CpuFamily::avx512, "x86-64-v4",
            permutes_bytes ? "+avx512vbmi,+avx512vbmi2" : ""};
  }
  if (allows(CpuLevel::avx2) && __builtin_cpu_supports("x86-64-v3"))
    return {is_zen_3_or_4 ? CpuFamily::zen3 : CpuFamily::avx2, "x86-64-v3", ""};
  return {CpuFamily::sse4, __builtin_cpu_supports("x86-64-v2") ? "x86-64-v2" : "x86-64", ""};
}

ProcessorIdentity identify_processor() {
  const std::string name = processor_field("model name"), vendor = processor_field("vendor_id");
  return {name.empty() ? "x86-64 processor" : name, vendor,
          vendor == "AuthenticAMD" ? 0x1022U : 0x8086U};
}

void pause_spinning() {
  _mm_pause();
}

KernelFloatModes::KernelFloatModes(bool flush_denormals) : saved_(_mm_getcsr()) {
  constexpr unsigned flush = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  _mm_setcsr(_MM_MASK_MASK | (saved_ & _MM_EXCEPT_MASK) | (flush_denormals ? flush : 0));
}

KernelFloatModes::~KernelFloatModes() {
  _mm_setcsr(saved_);
}

void stream_lines(std::byte* to, const std::byte* from, uint64_t bytes) {
  if (__builtin_cpu_supports("avx512f"))
    stream_lines_whole(to, from, bytes);
  else
    stream_inline(to, from, bytes);
}

void order_streamed_stores() {
  _mm_sfence();
}

} // namespace weft
