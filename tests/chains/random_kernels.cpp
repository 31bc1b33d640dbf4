#include "random_kernels.hpp"

namespace weft::test {
namespace {

using Frame = RandomKernel::Frame;
using std::string;

/// One that no two values of i share.
string own_index(Dice& dice) {
  return !dice.one_in(5) ? "i"
                         : dice.pick({"n - 1 - i", "i + k", "2 * i", "2 * i + 1", "(i + k) % n"});
}

string any_index(Dice& dice, Frame frame) {
  const string d = std::to_string(dice.pick({1, 1, 2, 17}));
  if (frame == Frame::plane && dice.one_in(2))
    return dice.pick<string>({"clamp(y - " + d + ", 0, n / w - 1) * w + x",
                              "min(y + " + d + ", n / w - 1) * w + (x > 0 ? x - 1 : 0)",
                              "y * w + (x + 1) % w", "x * (n / w) + y", "y * w", "i + w"});
  return dice.pick<string>({"max((int)i - " + d + ", 0)", "min((int)i + " + d + ", n - 1)",
                            "i >= " + d + " ? i - " + d + " : 0", "i == 0 ? n - 1 : i - 1",
                            "i + " + d, "i + k", "i / 2", "i & ~3", "(uchar)(i + k) % n", "k",
                            "(uint)i < 5u ? i : (uint)i - 5u", "s % n", own_index(dice)});
}

string statement(Dice& dice, const string& target, const string& a, const string& b) {
  const string value = dice.pick<string>({a + " + " + b, a + " * 3 + s", "(" + a + " ^ s) - " + b,
                                          "min(" + a + ", " + b + ") + k", "(uint)i + s",
                                          "as_uint((float)" + a + " * 0.37f + (float)" + b + ")"});
  const string place = "out[" + target + "]";
  switch (dice.below(12)) {
  case 0:
    return "if (" + a + " & 1) " + place + " = " + value + ";";
  case 1:
    return "if (i > k) " + place + " = " + value + "; else " + place + " = s;";
  case 2:
    return "((global uchar*)&" + place + ")[k & 3] = " + value + ";";
  case 3:
  case 4:
    return place + " += " + value + ";";
  default:
    return place + " = " + value + ";";
  }
}

string framed(Dice& dice, Frame frame, const string& body) {
  const string type = dice.pick({"int", "long", "uint", "size_t"});
  const string id =
      dice.one_in(4) ? "get_group_id(0) * get_local_size(0) + get_local_id(0)" : "get_global_id(0)";
  switch (frame) {
  case Frame::stride:
    return "for (" + type + " i = " + id + "; i < n; i += get_global_size(0)) { " + body + " }";
  case Frame::plane:
    return "int x = " + id + ", y = get_global_id(1), i = y * w + x; " +
           (dice.one_in(2) ? "if (x >= w || y >= n / w) return; " + body
                           : "if (x < w && y < n / w) { " + body + " }");
  case Frame::group:
    return "local uint shared[64]; int i = get_global_id(0), own = get_local_id(0); "
           "shared[own] = i < n ? b[i] : 0; barrier(CLK_LOCAL_MEM_FENCE); "
           "s += shared[get_local_size(0) - 1 - own]; if (i < n) { " +
           body + " }";
  case Frame::line:
    break;
  }
  return type + " i = " + id + "; " +
         (dice.one_in(2) ? "if (i >= n) return; " + body : "if (i < n) { " + body + " }");
}

} // namespace

RandomKernel random_kernel(Dice& dice, std::string name) {
  RandomKernel kernel{
      .name = std::move(name),
      .frame = dice.pick({Frame::line, Frame::line, Frame::line, Frame::line, Frame::stride,
                          Frame::stride, Frame::plane, Frame::plane, Frame::group})};
  const string target = own_index(dice);
  std::array<string, 2> reads;
  for (size_t input = 0; input < 2; ++input) {
    const string index = dice.one_in(4) ? any_index(dice, kernel.frame) : target;
    kernel.may_replace[input] = index == target && kernel.frame != Frame::group;
    reads[input] = (input == 0 ? "a[" : "b[") + index + "]";
  }
  string body = statement(dice, target, reads[0], reads[1]);
  if (const unsigned oddity = dice.below(16); oddity < 3) {
    kernel.may_replace = {};
    body = oddity == 0   ? "atomic_add(&out[i % 7 % n], " + reads[0] + ");"
           : oddity == 1 ? "for (int d = 0; d <= k; d += 3) s += a[i + d]; " + body
                         : "s += a[" + reads[1] + " % n]; " + body;
  }
  kernel.source = "kernel void " + kernel.name +
                  "(global uint* out, global const uint* a, global const uint* b, int n, int w, "
                  "int k, uint s) {\n  " +
                  framed(dice, kernel.frame, body) + "\n}\n";
  return kernel;
}

} // namespace weft::test
