#include "random_kernel.hpp"

#include <fmt/format.h>

#include <random>

namespace weft::test {
namespace {

using fmt::format;
using std::string;

/// Function arguments are evaluated in no fixed order, so a seed names one kernel only for one C++
/// compiler. That is enough, since a failure prints the source.
class Generator {
public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  RandomKernel run() {
    choose_range();
    string body;
    for (int count = 2 + below(5); count > 0; --count)
      body += statement(3, true);
    kernel_.source = prologue() + body + epilogue();
    return kernel_;
  }

private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int count) { return below(count) == 0; }

  template <class T = string>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  void choose_range() {
    has_groups_ = !one_in(3);
    const int dimensions = pick({1, 1, 2, 2, 3});
    for (int d = 0; d < dimensions; ++d) {
      size_t local = d > 0             ? pick({1, 2, 3, 4, 8})
                     : dimensions == 1 ? pick({1, 5, 16, 24, 32, 64, 67, 128})
                                       : pick({1, 2, 4, 7, 8, 16, 32});
      // Larger groups would take the indices out of the input.
      local = std::min(local, 256 / group_size_);
      const size_t size = local * (1 + below(3));
      kernel_.global.push_back(has_groups_ ? size
                               : d == 0    ? size + below(150)
                                           : std::min<size_t>(size, 9));
      if (has_groups_)
        kernel_.local.push_back(local);
      group_size_ *= local;
      kernel_.items *= kernel_.global.back();
      kernel_.offset.push_back(one_in(5) ? below(40) : 0);
    }
    kernel_.n = pick({1, 3, 16, 37, 64, 100});
  }

  string prologue() const {
    string text = R"(typedef struct { uint key; ushort low, high; float weight; } Record;
kernel void k(global uint* out, global const uint* in, global uint* totals, int n) {
int x = get_global_id(0), y = get_global_id(1);
uint id = ((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + y - get_global_offset(1))
          * get_global_size(0) + x - get_global_offset(0);
uint a = in[id], b = id, c = x, u = n, v = 3;
ulong l = id * 0x123456789UL; uchar s = id; short h = -id; float f = id, g = 0.5f; double d = x;
uint4 q = (uint4)(a, b, 1, 2); float2 p = (float2)(f, 1); uchar4 t = (uchar4)(s, 1, 2, 3);
uint words[8] = {1, 2, 3, 4, 5, 6, 7, id}; uchar bytes[8] = {0}; double reals[4] = {0};
Record records[3] = {{0}}; uint escaping[4] = {0};
)";
    if (has_groups_)
      text += format(
          R"(uint lid = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
local uint shared[{0}], counts[4];
for (uint i = lid; i < 4; i += {0}) counts[i] = 0;
barrier(CLK_LOCAL_MEM_FENCE);
)",
          group_size_);
    return text;
  }

  string epilogue() const {
    return string(has_groups_ ? "barrier(CLK_LOCAL_MEM_FENCE); a += counts[lid & 3];\n" : "") +
           R"(global uint* mine = out + id * 16;
mine[0] = a; mine[1] = b; mine[2] = c + u + v; mine[3] = l ^ l >> 32; mine[4] = s + h * 256u + as_uint(t);
mine[5] = as_uint(f + g); mine[6] = as_uint((float)(d + reals[a & 3])); mine[7] = q.x + q.y * 3 + q.z * 5 + q.w * 7;
mine[8] = as_uint(p.x - p.y) + words[b & 7] + bytes[c & 7] + escaping[a & 3] + records[b % 3].key + records[1].high;
}
)";
  }

  /// The same in all work-items of a group.
  string shared_value() {
    switch (below(has_groups_ ? 6 : 5)) {
    case 0:
      return pick({"u", "v", "(uint)n"});
    case 1:
      return format("in[({}) & 255]", pick({"u", "v + 1", "n"}));
    case 2:
      return format("({} {} {})", shared_value(), pick({"+", "^", "*"}), pick({"u", "v", "7u"}));
    case 5:
      return format("(uint)get_group_id({})", below(2));
    default:
      return format("{}u", pick({0, 1, 2, 3, 5, 8, 15, 16, 31, 100}));
    }
  }

  /// Regular across work-items, or nearly so, and between 0 and 2000.
  string index() {
    const string id =
        pick<string>({"x", "x", "(uint)x", "get_global_id(0)", "y", has_groups_ ? "lid" : "x"});
    switch (below(14)) {
    case 0:
      return format("{} * {} + {}", id, 2 + below(4), below(5));
    case 1:
      return format("clamp(x + {}, 0, n)", below(7) - 3);
    case 2:
      return format("{} % {}", id, pick({"n", "4", "7", "32", "50"}));
    case 3:
      return format("{} / {}", id, pick({"n", "2", "3", "16", "40"}));
    case 4:
      return format("({} {} {})", id, pick({"^", "&", "|", ">>"}),
                    pick({"1", "2", "3", "7", "(n & 7)"}));
    case 5:
      return format("1000 - {}", id);
    case 6:
      return format("(y & 7) * {} + x", pick({"n", "64", "17"}));
    case 7:
      return format("({} ? x - 1 : n)", pick({"x > 0", "x != 0"}));
    case 8:
      return format("(uchar)({} + {})", id, below(256));
    case 9:
      return format("({} & 3) * 40 + ({} >> 2)", id, id);
    case 10:
      return format("({} & 1023)", pick({"a", "b", "c"}));
    case 11:
      return format("{} + ({} & 63)", id, shared_value());
    default:
      return format("{} + {}", id, below(20));
    }
  }

  string load() {
    switch (below(10)) {
    case 0:
      return format("(uint)((global const {}*)in)[{}]", pick({"uchar", "ushort", "char"}), index());
    case 1:
      return format("(uint)(((global const ulong*)in)[{}] >> 13)", index());
    case 2:
      return format("words[{} & 7]", integer(0));
    case 3:
      return pick({"bytes[a & 7]", "bytes[u & 7]", "((uchar*)words)[b & 31]", "escaping[c & 3]",
                   "records[a % 3].key", "records[u % 3].low", "((uint*)reals)[v & 7]"});
    case 4:
      return format("((global const Record*)in)[{}].{}", index(), pick({"key", "low", "high"}));
    default:
      return format("in[{}]", index());
    }
  }

  string integer(int depth) {
    if (depth == 0)
      return one_in(4) ? shared_value()
                       : pick({"a", "b", "c", "id", "(uint)x", "(uint)y", "(uint)s", "(uint)h",
                               "(uint)l", "q.y", "(uint)t.z"});
    switch (below(12)) {
    case 0:
    case 1:
    case 2:
      return load();
    case 3:
      return format("({} ? {} : {})", condition(), integer(depth - 1), integer(depth - 1));
    case 4:
      return format("({} {} ({} | 1))", integer(depth - 1), pick({"/", "%"}), integer(depth - 1));
    case 5:
      return format("(uint)((int){} {} (int)(({} & 255) + 2))", integer(depth - 1),
                    pick({"/", "%"}), integer(0));
    case 6:
      return format("{}((uint){}, (uint){})", pick({"min", "max", "rotate", "mul_hi", "add_sat"}),
                    integer(depth - 1), integer(depth - 1));
    case 7:
      return format("convert_uint_sat({})", real());
    default:
      return format("((uint){} {} {})", integer(depth - 1),
                    pick({"+", "-", "*", "^", "&", "|", "<<", ">>"}), integer(depth - 1));
    }
  }

  /// Bounded, so that no NaN's payload is compared.
  string real() {
    return format(
        "clamp({} {} {}, -1e6f, 1e6f)", pick({"f", "g", "p.x", "(float)d", "(float)(a & 255)"}),
        pick({"+", "-", "* 0.37f +"}),
        pick({"g", "p.y", "sqrt(fabs(f))", "floor(g)", "1.0f / (1.0f + f * f)", "(float)n"}));
  }

  string condition() {
    switch (below(8)) {
    case 0:
      return format("x {} {}", pick({"<", ">=", "==", "!="}), pick({"n", "0", "20", "y"}));
    case 1:
      return format("y {} {}", pick({"<", ">", "=="}), below(5));
    case 2:
      return format("({} & 3) == 1", shared_value());
    case 3:
      return format("({} {} {})", condition(), pick({"&&", "||"}), condition());
    case 4:
      return format("f < {}", real());
    default:
      return format("({} & {}) {} 0", integer(one_in(2)), pick({1, 3, 16, 63}), pick({"==", "!="}));
    }
  }

  string assignment() {
    switch (below(20)) {
    case 0:
      return format("l = l * {} + l / ((ulong){} + 1);\n", integer(1), integer(0));
    case 1:
      return format("{} ^= {};\n", pick({"s", "h"}), integer(2));
    case 2:
      return format("{} = {};\n", pick({"f", "g", "p.x", "d", "reals[b & 3]", "reals[v & 3]"}),
                    real());
    case 3:
      return format("q = q.{} + vload4(0, in + ({}));\n", pick({"wzyx", "xxyz", "yzwx"}), index());
    case 4:
      return format("t = t.yzwx + ((global const uchar4*)in)[{}];\n", index());
    case 5:
      return format("{{ uint3 w = vload3({}, in); a ^= w.x + w.z; p = p.yx * 0.5f + "
                    "convert_float2(w.xy & 255); }}\n",
                    index());
    case 6:
      return format("words[{} & 7] += {};\n", integer(0), integer(1));
    case 7:
      return format("{} = {};\n",
                    pick({"bytes[c & 7]", "((ushort*)words)[a & 15]", "records[c % 3].key",
                          "records[v % 3].high", "((uint*)((size_t)escaping + 4 * (a & 3)))[0]"}),
                    integer(1));
    case 8:
      return pick({"records[a % 3] = records[b % 3];\n", "q = vload4(a & 1, words);\n",
                   "vstore2(q.zw, b & 3, words);\n"});
    case 9:
      return format("out[id * 16 + 9 + {} % 3] += {};\n", integer(0), integer(1));
    case 10:
      return format("vstore{0}((uint{0})({1}), 0, out + id * 16 + 12);\n", 2 + below(3),
                    integer(1));
    case 11:
      return format("atomic_add(totals + ({} & 3), {});\n", integer(0), integer(1));
    case 12:
      return has_groups_ ? format("atomic_add(counts + ({} & 3), {});\n", integer(0), integer(1))
                         : format("atomic_max(totals + 4, {});\n", integer(1));
    case 13:
      return format("if (x >= {0}) b += in[(uint)x - {0}];\n", 1 + below(20));
    default:
      return format("{} {} {};\n", pick({"a", "b", "c"}), pick({"=", "+=", "^="}), integer(2));
    }
  }

  string block(int depth, bool converged) {
    string text = "{\n";
    for (int count = 1 + below(3); count > 0; --count)
      text += statement(depth - 1, converged);
    return text + "}\n";
  }

  string loop(int depth, bool converged) {
    const int number = ++names_;
    const bool shared = one_in(2);
    const string trips =
        shared ? (one_in(2) ? format("{}", 1 + below(6)) : format("({} & 3)", shared_value()))
               : format("({} & 7)", integer(1));
    // A loop with barriers must be left by all work-items together.
    const bool leaves = !(converged && shared) || one_in(3);
    const std::vector<int> outer_exits = exits_;
    if (leaves)
      exits_.push_back(number);
    const string body = block(depth, converged && !leaves);
    exits_ = outer_exits;
    return format("for (uint i{0} = 0, end{0} = {1}; i{0} < end{0}; i{0}++) {{\nc += in[x + i{0} * "
                  "{2}];\n{3}}}\nexit{0}:;\n",
                  number, trips, pick({"1", "16", "n"}), body);
  }

  /// A loop with two ways in.
  string tangle(int depth) {
    const int number = ++names_;
    return format("{{ uint left{0} = {1} & 3;\nif ({2}) goto second{0};\nfirst{0}: {3}second{0}: "
                  "{4}if (left{0}--) goto first{0}; }}\n",
                  number, integer(0), condition(), assignment(), block(depth, false));
  }

  string exchange() {
    const string other = pick<string>({"lid + 1", "lid ^ 1", "lid * 2", "lid / 2", "b", "u",
                                       format("{} - lid", group_size_ - 1)});
    return format("shared[lid] = {};\nbarrier(CLK_LOCAL_MEM_FENCE);\nif ({}) a += shared[({}) % "
                  "{}];\nbarrier(CLK_LOCAL_MEM_FENCE);\n",
                  integer(1), condition(), other, group_size_);
  }

  /// `converged` if the whole group gets here together.
  string statement(int depth, bool converged) {
    switch (depth == 0 ? 7 + below(8) : below(13)) {
    case 0:
    case 1:
      return format("if ({}) {}{}", condition(), block(depth, false),
                    one_in(2) ? "else " + block(depth, false) : "");
    case 2:
      return format("if (({} & 3) != 1) {}", shared_value(), block(depth, converged));
    case 3:
    case 4:
      return loop(depth, converged);
    case 5:
      return format("switch ({} & 7) {{\ncase 0: {}case 3: {}break;\ncase 4: case 6: {}}}\n",
                    integer(1), assignment(), block(depth, false), assignment());
    case 6:
      return tangle(depth);
    case 7:
      if (!exits_.empty())
        return format("if ({}) {};\n", condition(),
                      one_in(3)
                          ? "continue"
                          : format("goto exit{}", exits_[below(static_cast<int>(exits_.size()))]));
      return has_groups_ ? assignment()
                         : format("if ({}) {{ out[id * 16] = a; return; }}\n", condition());
    case 8:
    case 9:
      return converged && has_groups_ ? exchange() : assignment();
    case 10:
      return converged ? format("{} += {};\n", pick({"u", "v"}), shared_value()) : assignment();
    default:
      return assignment();
    }
  }

  std::mt19937 random_;
  RandomKernel kernel_;
  bool has_groups_ = false;
  size_t group_size_ = 1;
  int names_ = 0;
  std::vector<int> exits_; ///< The loops around here that a work-item may leave by itself
};

} // namespace

RandomKernel make_random_kernel(uint32_t seed) {
  return Generator(seed).run();
}

} // namespace weft::test
