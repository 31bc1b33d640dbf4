#include "devices/cuda/pixel_kernel.hpp"

#include <fmt/format.h>

#include <cstddef>

namespace weft::cuda {
namespace {

static_assert(offsetof(PixelParameters, width) == 24 && sizeof(PixelParameters) == 40);

constexpr const char* text = R"(.version 6.0
.target sm_70
.address_size 64
.visible .entry {entry}(.param .align 8 .b8 plane[40])
{{
  .reg .pred %outside, %writes, %inside<{count}>;
  .reg .b32 %block, %threads, %thread, %x, %top, %n, %y<{count}>;
  .reg .b64 %surface, %column, %pitch, %address<{count}>;
  .reg .b{bits} %low<{count}>, %high<{count}>;
  mov.u32 %block, %ctaid.x;
  mov.u32 %threads, %ntid.x;
  mov.u32 %thread, %tid.x;
  mad.lo.u32 %x, %block, %threads, %thread;
  ld.param.u32 %n, [plane+24];
  setp.ge.u32 %outside, %x, %n;
  @%outside ret;
  mov.u32 %block, %ctaid.y;
  mov.u32 %threads, %ntid.y;
  mov.u32 %thread, %tid.y;
  mad.lo.u32 %top, %block, %threads, %thread;
  ld.param.u64 %surface, [plane];
  ld.param.u64 %column, [plane+8];
  ld.param.u64 %pitch, [plane+16];
  mad.wide.u32 %column, %x, {size}, %column;
  mul.lo.u32 %x, %x, {size};
  ld.param.u32 %n, [plane+28];
{place}  ld.param.u32 %n, [plane+32];
  setp.ne.u32 %writes, %n, 0;
  @%writes bra to_surface;
{read_surface}{write_rows}  ret;
to_surface:
{read_rows}{write_surface}  ret;
}}
)";

constexpr const char* place = R"(  mad.lo.u32 %y{i}, %top, {count}, {i};
  setp.lt.u32 %inside{i}, %y{i}, %n;
  cvt.u64.u32 %address{i}, %y{i};
  mad.lo.u64 %address{i}, %address{i}, %pitch, %column;
)";

} // namespace

std::string pixel_ptx(unsigned pixel_size) {
  const bool pair = pixel_size == 16;
  const unsigned bits = pair ? 64 : 8 * pixel_size;
  const std::string type = fmt::format("{}b{}", pair ? "v2." : "", bits);
  const auto for_each_pixel = [&](const char* lines) {
    std::string all;
    for (unsigned i = 0; i < pixels_of_thread; ++i)
      all += fmt::format(fmt::runtime(lines), fmt::arg("i", i), fmt::arg("count", pixels_of_thread),
                         fmt::arg("type", type),
                         fmt::arg("value", pair ? fmt::format("{{%low{0}, %high{0}}}", i)
                                                : fmt::format("{{%low{}}}", i)));
    return all;
  };
  return fmt::format(
      text, fmt::arg("entry", pixel_entry), fmt::arg("size", pixel_size),
      fmt::arg("count", pixels_of_thread), fmt::arg("bits", std::max(bits, 16U)),
      fmt::arg("place", for_each_pixel(place)),
      fmt::arg("read_surface",
               for_each_pixel("  suld.b.2d.{type}.zero {value}, [%surface, {{%x, %y{i}}}];\n")),
      fmt::arg("write_rows",
               for_each_pixel("  @%inside{i} st.global.{type} [%address{i}], {value};\n")),
      fmt::arg("read_rows",
               for_each_pixel("  @%inside{i} ld.global.{type} {value}, [%address{i}];\n")),
      fmt::arg("write_surface",
               for_each_pixel(
                   "  @%inside{i} sust.b.2d.{type}.zero [%surface, {{%x, %y{i}}}], {value};\n")));
}

} // namespace weft::cuda
