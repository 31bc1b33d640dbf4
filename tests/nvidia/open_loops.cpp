// Loops that end at a counter's limit or earlier, in each form.
#include "artifact/ptx_form.hpp"
#include "card.hpp"

#include <climits>

namespace weft::test {
namespace {

struct Loop {
  std::string text;
  unsigned (*on_host)(int first, int last, unsigned x);
};

#define LOOP(...)                                                                                  \
  Loop {                                                                                           \
    #__VA_ARGS__, [](int first, int last, unsigned x) {                                            \
      int i = 0;                                                                                   \
      __VA_ARGS__;                                                                                 \
      return x ^ i;                                                                                \
    }                                                                                              \
  }

void run_each_loop() {
  const Session card = running_card();
  constexpr size_t items = 256;
  for (const Loop& loop : {
         LOOP(for (i = first; i < last && x % 16 != 0; ++i) x = x * 5 / 4 + i),
             LOOP(for (i = first; i <= last - 1; ++i) {
               x = x * 5 / 4 + i;
               if (x % 16 == 0)
                 break;
             }),
             LOOP(for (i = first; last != i && x % 16 != 0; ++i) x = x * 5 / 4 + i),
             LOOP(for (i = last; i > first && x % 16 != 0; --i) x = x * 5 / 4 + i),
             LOOP(for (i = last; first + 1 <= i; --i) {
               if (x % 32 == 0)
                 return 7U;
               x = x * 5 / 4 + i;
               if (x % 32 == 1)
                 break;
             }),
             LOOP(for (i = 0; i < 27 && x % 16 != 0; ++i) x = x * 5 / 4 + (first ^ last)),
             LOOP(for (i = first; i < last && x % 16 != 0; ++i) x = x * 5 / 4;
                  for (x += 1; i > first && x % 8 != 0; --i) x = x * 7 / 4)
       }) {
    const Kernel kernel = card.kernel("unsigned f(int first, int last, unsigned x) { int i = 0;" +
                                          loop.text + R"(; return x ^ i; }
      kernel void k(global uint* out, global const int2* ends) {
        const uint id = get_global_id(0);
        out[id] = f(ends[id].x, ends[id].y, id * 2654435761U >> 7);
      })",
                                      "-cl-weft-verify-facts");
    std::vector<int> ends;
    std::vector<cl_uint> expected;
    for (unsigned id = 0; id < items; ++id) {
      const int trips = static_cast<int>(id % 29);
      const int first = std::array{0, -9, INT_MIN + 1, INT_MAX - 1 - trips}[id % 4];
      ends.insert(ends.end(), {first, first + trips});
      expected.push_back(loop.on_host(first, first + trips, id * 2654435761U >> 7));
    }
    const auto in = card.buffer(ends);
    for (uint32_t launch = 0; launch <= most_forms; ++launch) {
      const auto out = card.filled<cl_uint>(items);
      card.run(kernel, {items}, {}, out, in);
      EXPECT_EQ(card.read(out), expected) << loop.text << " in launch " << launch;
    }
  }
}

TEST(OpenLoops, EndWhereTheHostsDo) {
  IN_NEW_PROCESS(run_each_loop());
}

} // namespace
} // namespace weft::test
