#include "devices/check/fiber.hpp"

#include "support/bytes.hpp"

#include <new>
#include <sys/mman.h>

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

namespace weft::check {

Stacks::~Stacks() {
  if (memory_ != nullptr)
    munmap(memory_, mapped_);
}

void Stacks::reserve(uint64_t count, uint64_t bytes) {
  // The odd cache lines keep the stacks from competing for the same cache sets.
  const uint64_t stride = round_up(bytes, 4096) + 7 * 64;
  if (count * stride > mapped_) {
    void* const memory = mmap(nullptr, count * stride, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
      throw std::bad_alloc();
    if (memory_ != nullptr)
      munmap(memory_, mapped_);
    memory_ = static_cast<std::byte*>(memory);
    mapped_ = count * stride;
    madvise(memory_, mapped_, MADV_NOHUGEPAGE);
  }
  free_.clear();
  for (uint64_t index = count; index > 0; --index)
    free_.push_back(memory_ + index * stride);
}

} // namespace weft::check
