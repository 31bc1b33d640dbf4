// Defines what embedded.hpp declares.
#define EMBED(name, path)                                                                          \
  __asm__(".pushsection .rodata\n.balign 16\n.globl " #name "\n.hidden " #name "\n" #name          \
          ":\n.incbin \"" path "\"\n.byte 0\n.popsection")

EMBED(weft_common_library, BUILD_FOLDER "/common.library");
EMBED(weft_cpu_library, BUILD_FOLDER "/cpu.library");
EMBED(weft_ptx_library, BUILD_FOLDER "/ptx.library");
EMBED(weft_base_header, CLANG_HEADERS "/opencl-c-base.h");
EMBED(weft_full_header, CLANG_HEADERS "/opencl-c.h");
