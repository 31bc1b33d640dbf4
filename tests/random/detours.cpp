#include "detours.hpp"

#include "spelling.hpp"

#include <fmt/format.h>

namespace weft::random {
namespace {

// Each is `T @(T x, uint n)` for n below 20, where T is `{0}` and `{1}` is its zero.
constexpr std::array routes{
    // A search that returns from inside its loop.
    R"({0} @({0} x, uint n) {{
  {0} kept[5];
  for (uint i = 0; i < 5; ++i) kept[i] = {1};
  kept[n % 5] = x;
  for (uint i = 0; i < 5; ++i)
    if (i == n % 5) return kept[i];
  return {1};
}}
)",
    // A struct that is returned.
    R"(typedef struct {{ char tag; {0} sides[2]; }} @_pair;
@_pair @_swap(@_pair p) {{ return (@_pair){{p.tag ^ 1, {{p.sides[1], p.sides[0]}}}}; }}
{0} @({0} x, uint n) {{
  if (n == 3) return x;
  @_pair p = {{0, {{x, {1}}}}};
  while (n-- > 0) p = @_swap(p);
  return p.sides[p.tag];
}}
)",
    // Each frame needs its own values after the call.
    R"({0} @_down({0} x, uint n, uint* sum) {{
  if (n == 0) return x;
  {0} deeper = @_down(n % 3 == 0 ? {1} : x, n - 1, sum);
  *sum = *sum * 2 + n;
  return n % 3 == 0 ? x : deeper;
}}
{0} @({0} x, uint n) {{
  uint sum = 0;
  x = @_down(x, n, &sum);
  return sum == (2u << n) - n - 2 ? x : {1};
}}
)",
    // Mutual recursion, in which a frame is written through a pointer from the next.
    R"({0} @({0} x, uint n);
void @_into({0} private* to, {0} x, uint n) {{ *to = n == 0 ? x : @(x, n - 1); }}
{0} @({0} x, uint n) {{
  if (n == 0) return x;
  {0} own[2] = {{{1}, {1}}};
  @_into(&own[n / 2 & 1], x, n - 1);
  return own[n / 2 & 1];
}}
)",
    // Two calls from one frame, and a call in a loop.
    R"(uint @_leaves(uint n) {{ return n < 2 ? 1 : @_leaves(n - 1) + @_leaves(n - 2); }}
uint @_nodes(uint n) {{
  uint count = 1;
  for (uint i = 0; i < n; ++i) count += @_nodes(i);
  return count;
}}
{0} @({0} x, uint n) {{
  return @_leaves(n % 6) == (0x853211 >> n % 6 * 4 & 15) && @_nodes(n % 4) == 1 << n % 4 ? x : {1};
}}
)"};

constexpr std::array lengths{
    "0", "2", "19", "get_global_size(0) % 7", "get_global_id(0) % 4", "get_global_id(0) * 7 % 20"};

} // namespace

std::string detour(Definitions& definitions, Type type, const std::string& value, Call call) {
  const std::string name =
      definitions.add("detour", fmt::format(fmt::runtime(routes.at(call % routes.size())),
                                            name_of(type), literal(type, 0)));
  return fmt::format("{}({}, {})", name, value, lengths.at(call / routes.size() % lengths.size()));
}

} // namespace weft::random
