// Defines what embedded.hpp declares.
#define EMBED(name, content)                                                                       \
  __asm__(".pushsection .rodata\n.balign 16\n.globl " #name "\n.hidden " #name "\n" #name          \
          ":\n" content ".byte 0\n.popsection")
#define CONTENT(path) ".incbin \"" path "\"\n"
#define C_HEADERS SOURCE_FOLDER "/c"
#define HEADER(folder, name) ".asciz \"" name "\"\n" CONTENT(folder "/" name) ".byte 0\n"

EMBED(weft_common_library, CONTENT(BUILD_FOLDER "/common.library"));
EMBED(weft_ptx_library, CONTENT(BUILD_FOLDER "/ptx.library"));
EMBED(weft_base_header, CONTENT(CLANG_HEADERS "/opencl-c-base.h"));
EMBED(weft_full_header,
      CONTENT(CLANG_HEADERS "/opencl-c.h") CONTENT(SOURCE_FOLDER "/uniform_arithmetic.h"));
// clang-format off
EMBED(weft_c_headers,
      HEADER(CLANG_HEADERS, "float.h")
      HEADER(CLANG_HEADERS, "__float_float.h")
      HEADER(CLANG_HEADERS, "__float_header_macro.h")
      HEADER(CLANG_HEADERS, "__float_infinity_nan.h")
      HEADER(CLANG_HEADERS, "limits.h")
      HEADER(CLANG_HEADERS, "stdalign.h")
      HEADER(CLANG_HEADERS, "stdbool.h")
      HEADER(CLANG_HEADERS, "stdint.h")
      HEADER(C_HEADERS, "assert.h")
      HEADER(C_HEADERS, "math.h")
      HEADER(C_HEADERS, "stddef.h")
      HEADER(C_HEADERS, "stdio.h")
      HEADER(C_HEADERS, "stdlib.h")
      HEADER(C_HEADERS, "string.h"));
// clang-format on
