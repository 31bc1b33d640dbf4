#include "devices/cuda/mover_kernel.hpp"

#include <fmt/format.h>

namespace weft::cuda {
namespace {

static_assert(offsetof(MoverParameters, to) == 128 && sizeof(MoverParameters) == 208);

constexpr const char* text = R"(.version 6.0
.target sm_70
.address_size 64
.visible .entry {entry}(.param .align 16 .b8 box[208])
{{
  .reg .pred %done, %fills, %flat;
  .reg .b32 %block, %threads, %thread, %blocks;
  .reg .b64 %i, %step, %count, %x, %y, %z, %n, %from, %address, %pitch, %low, %high;
  mov.u32 %block, %ctaid.x;
  mov.u32 %threads, %ntid.x;
  mov.u32 %thread, %tid.x;
  mov.u32 %blocks, %nctaid.x;
  cvt.u64.u32 %i, %thread;
  mad.wide.u32 %i, %block, %threads, %i;
  mul.wide.u32 %step, %blocks, %threads;
  ld.param.u64 %count, [box+192];
  ld.param.u64 %from, [box+152];
  setp.eq.u64 %fills, %from, 0;
next:
  setp.ge.u64 %done, %i, %count;
  @%done ret;
  mov.u64 %x, %i;
  mov.u64 %y, 0;
  mov.u64 %z, 0;
  ld.param.u64 %n, [box+176];
  setp.lt.u64 %flat, %i, %n;
  @%flat bra placed;
  rem.u64 %x, %i, %n;
  div.u64 %y, %i, %n;
  ld.param.u64 %n, [box+184];
  div.u64 %z, %y, %n;
  rem.u64 %y, %y, %n;
placed:
  mul.lo.u64 %x, %x, {size};
  @%fills bra from_pattern;
  add.u64 %address, %from, %x;
  ld.param.u64 %pitch, [box+160];
  mad.lo.u64 %address, %y, %pitch, %address;
  ld.param.u64 %pitch, [box+168];
  mad.lo.u64 %address, %z, %pitch, %address;
  ld.global.{type} {value}, [%address];
  bra store;
from_pattern:
  mov.u64 %address, box;
  and.b64 %n, %x, 127;
  add.u64 %address, %address, %n;
  ld.param.{type} {value}, [%address];
store:
  ld.param.u64 %address, [box+128];
  add.u64 %address, %address, %x;
  ld.param.u64 %pitch, [box+136];
  mad.lo.u64 %address, %y, %pitch, %address;
  ld.param.u64 %pitch, [box+144];
  mad.lo.u64 %address, %z, %pitch, %address;
  st.global.{type} [%address], {value};
  add.u64 %i, %i, %step;
  bra next;
}}
)";

} // namespace

std::string mover_ptx(unsigned element_size) {
  const bool pair = element_size == 16;
  return fmt::format(text, fmt::arg("entry", mover_entry), fmt::arg("size", element_size),
                     fmt::arg("type", pair ? "v2.u64" : fmt::format("u{}", 8 * element_size)),
                     fmt::arg("value", pair ? "{%low, %high}" : "%low"));
}

} // namespace weft::cuda
