#include "support/arch/processor.hpp"
#include "support/arch/streaming.hpp"

#include <fmt/format.h>

#include <arm_acle.h>
#include <sys/auxv.h>

asm(R"(
  .macro weft_move_fiber_registers move
  \move x19, x20, [sp, 0]
  \move x21, x22, [sp, 16]
  \move x23, x24, [sp, 32]
  \move x25, x26, [sp, 48]
  \move x27, x28, [sp, 64]
  \move x29, x30, [sp, 80]
  \move d8, d9, [sp, 96]
  \move d10, d11, [sp, 112]
  \move d12, d13, [sp, 128]
  \move d14, d15, [sp, 144]
  .endm

  .macro weft_save_fiber
  sub sp, sp, 160
  weft_move_fiber_registers stp
  mov x9, sp
  str x9, [x0]
  .endm

  .pushsection .text
  .balign 4
  .globl weft_switch_fiber, weft_start_fiber
  .hidden weft_switch_fiber, weft_start_fiber
  .type weft_switch_fiber, %function
  .type weft_start_fiber, %function

weft_switch_fiber:
  weft_save_fiber
.Lweft_restore_fiber:
  mov sp, x1
  weft_move_fiber_registers ldp
  add sp, sp, 160
  ret
  .size weft_switch_fiber, . - weft_switch_fiber

weft_start_fiber:
  .cfi_startproc
  .cfi_undefined x30 // A debugger's backtrace ends here.
  weft_save_fiber
  mov x19, x0
  mov x29, xzr
  mov sp, x1
  mov x0, x3
  blr x2
  ldr x1, [x19]
  b .Lweft_restore_fiber
  .cfi_endproc
  .size weft_start_fiber, . - weft_start_fiber
  .popsection
)");

namespace weft {
namespace {

bool has_capability(unsigned long capability) {
  return (getauxval(AT_HWCAP) & capability) != 0;
}

struct Implementer {
  uint32_t code; ///< In the main ID register
  const char* name;
  uint32_t pci_id;
};

constexpr Implementer arm{0x41, "Arm", 0x13B5};
constexpr Implementer implementers[] = {arm,
                                        {0x43, "Cavium", 0x177D},
                                        {0x46, "Fujitsu", 0x10CF},
                                        {0x48, "HiSilicon", 0x19E5},
                                        {0x4E, "NVIDIA", 0x10DE},
                                        {0x51, "Qualcomm", 0x17CB},
                                        {0x61, "Apple", 0x106B},
                                        {0x6D, "Microsoft", 0x1414},
                                        {0xC0, "Ampere", 0x1DEF}};

/// The control register is slow to write.
void set_float_control(uint64_t control) {
  if (__arm_rsr64("fpcr") != control)
    __arm_wsr64("fpcr", control);
}

} // namespace

InstructionSet detect_instruction_set() {
  return {CpuFamily::neon, "generic", has_capability(HWCAP_ATOMICS) ? "+lse" : ""};
}

/// /proc/cpuinfo has no names on ARM.
ProcessorIdentity identify_processor() {
  const uint64_t id = has_capability(HWCAP_CPUID) ? __arm_rsr64("midr_el1") : 0;
  for (const Implementer& maker : implementers)
    if (maker.code == (id >> 24 & 0xFF))
      return {fmt::format("{} AArch64 processor, part {:#x}", maker.name, id >> 4 & 0xFFF),
              maker.name, maker.pci_id};
  return {"AArch64 processor", arm.name, arm.pci_id};
}

/// `yield` does nothing on a core that runs one thread.
void pause_spinning() {
  __isb(15);
}

/// Each register has 32 bits that matter.
KernelFloatModes::KernelFloatModes(bool flush_denormals)
    : saved_(__arm_rsr64("fpcr") | __arm_rsr64("fpsr") << 32) {
  constexpr uint64_t flush = 1 << 24;
  set_float_control(flush_denormals ? flush : 0);
}

KernelFloatModes::~KernelFloatModes() {
  set_float_control(saved_ & UINT32_MAX);
  __arm_wsr64("fpsr", saved_ >> 32);
}

void stream_lines(std::byte* to, const std::byte* from, uint64_t bytes) {
  stream_inline(to, from, bytes);
}

/// A non-temporal store is ordered like any other.
void order_streamed_stores() {}

} // namespace weft
