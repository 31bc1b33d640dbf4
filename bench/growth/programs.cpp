#include "programs.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <random>

namespace weft::growth {
namespace {

using fmt::format;

constexpr unsigned inputs = 1021;
/// Each work-item owns this many words of `out`.
constexpr unsigned slots = 16;

struct Item {
  uint32_t id;
  std::array<uint32_t, 4> s;
};

/// Writes a kernel's statements, and has the host's work-items run them as they are written.
class Writer {
public:
  Writer() {
    std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed)
    for (unsigned index = 0; index < inputs; ++index)
      program.in.push_back(random());
    program.out.resize(size_t{items} * slots);
    program.kernels = 0;
  }

  void begin_kernel() {
    program.source += format("kernel void k{}(global uint* out, global const uint* in) {{\n"
                             "  const uint id = get_global_id(0);\n"
                             "  uint s[4] = {{id, in[id], 2, 3}};\n",
                             program.kernels++);
    for (uint32_t id = 0; id < items; ++id)
      all[id] = {id, {id, program.in[id], 2, 3}};
  }

  template <class Effect>
  void add(const std::string& statement, Effect effect) {
    program.source += "  " + statement + "\n";
    for (Item& item : all)
      effect(item);
  }

  void end_kernel() {
    add(format("out[id * {}] += s[0] ^ s[1] ^ s[2] ^ s[3];\n}}", slots),
        [&](const Item& item) { own(item, 0) += item.s[0] ^ item.s[1] ^ item.s[2] ^ item.s[3]; });
  }

  uint32_t& own(const Item& item, uint32_t slot) { return program.out[item.id * slots + slot]; }

  Program program;
  std::array<Item, items> all{};
};

template <class Statement>
Program repeat(Writer& writer, unsigned count, Statement add_statement) {
  for (unsigned n = 0; n < count; ++n)
    add_statement(n);
  writer.end_kernel();
  return std::move(writer.program);
}

/// A step of the kind that hash functions are made of.
std::string mixing(unsigned n) {
  return format("s[{}] += rotate(s[{}] ^ s[{}], {}u) + {}u;", n % 4, (n + 1) % 4, (n + 3) % 4,
                n % 31 + 1, n);
}

void mix(Item& item, unsigned n) {
  item.s[n % 4] +=
      std::rotl(item.s[(n + 1) % 4] ^ item.s[(n + 3) % 4], static_cast<int>(n % 31 + 1)) + n;
}

Program statements(unsigned count) {
  Writer writer;
  writer.begin_kernel();
  return repeat(writer, count,
                [&](unsigned n) { writer.add(mixing(n), [&](Item& item) { mix(item, n); }); });
}

/// Half of the addresses come from the id, and half from data.
Program gathers(unsigned count) {
  Writer writer;
  writer.begin_kernel();
  return repeat(writer, count, [&](unsigned n) {
    const bool follows_data = n % 2 == 0;
    const unsigned factor = n % 11 + 2;
    writer.add(
        format("out[id * {0} + (s[{1}] + {2}) % {0}] = s[{3}] += in[({4} * {5} + {2}) % {6}];",
               slots, (n + 1) % 4, n, n % 4, follows_data ? "s[3]" : "id", factor, inputs),
        [&](Item& item) {
          const uint32_t base = follows_data ? item.s[3] : item.id;
          item.s[n % 4] += writer.program.in[(base * factor + n) % inputs];
          writer.own(item, (item.s[(n + 1) % 4] + n) % slots) = item.s[n % 4];
        });
  });
}

/// Half of the loops have a length that differs between work-items. None is known to the compiler.
Program loops(unsigned count) {
  Writer writer;
  writer.begin_kernel();
  return repeat(writer, count, [&](unsigned n) {
    const bool differs = n % 2 == 0;
    writer.add(format("for (uint i = 0, end = {} % 8; i < end; ++i) {{ s[1] += in[id + i]; {} }}",
                      differs ? "s[0]" : format("in[{}]", n % inputs), mixing(n)),
               [&](Item& item) {
                 const uint32_t end = (differs ? item.s[0] : writer.program.in[n % inputs]) % 8;
                 for (uint32_t i = 0; i < end; ++i) {
                   item.s[1] += writer.program.in[item.id + i];
                   mix(item, n);
                 }
               });
  });
}

/// Work-items trade values through two tiles in turn, so one barrier serves each trade.
Program barriers(unsigned count) {
  Writer writer;
  writer.begin_kernel();
  writer.program.source +=
      format("  local uint tiles[2][{}];\n  const uint own = get_local_id(0);\n", group_size);
  return repeat(writer, count, [&](unsigned n) {
    std::array<uint32_t, items> tile{};
    const unsigned distance = n % (group_size - 1) + 1;
    writer.add(format("tiles[{}][own] = s[{}]; barrier(CLK_LOCAL_MEM_FENCE);", n % 2, n % 4),
               [&](const Item& item) { tile[item.id] = item.s[n % 4]; });
    writer.add(format("s[1] += tiles[{}][own ^ {}]; {}", n % 2, distance, mixing(n)),
               [&](Item& item) {
                 item.s[1] += tile[item.id ^ distance];
                 mix(item, n);
               });
  });
}

/// Long functions, each called from ten places, a third of them under a condition. Half are marked
/// `noinline`.
Program calls(unsigned count) {
  constexpr unsigned length = 128;
  const unsigned functions = (count + 9) / 10;
  Writer writer;
  for (unsigned function = 0; function < functions; ++function) {
    writer.program.source +=
        format("{}void f{}(uint* s) {{\n", function % 2 == 0 ? "__attribute__((noinline)) " : "",
               function);
    for (unsigned step = 0; step < length; ++step)
      writer.program.source += "  " + mixing(function * length + step) + "\n";
    writer.program.source += "}\n";
  }
  writer.begin_kernel();
  return repeat(writer, count, [&](unsigned n) {
    const bool is_conditional = n % 3 == 0;
    writer.add(format("{}f{}(s);", is_conditional ? "if (s[0] & 1) " : "", n % functions),
               [&](Item& item) {
                 if (!is_conditional || (item.s[0] & 1) != 0)
                   for (unsigned step = 0; step < length; ++step)
                     mix(item, n % functions * length + step);
               });
  });
}

Program kernels(unsigned count) {
  constexpr unsigned length = 8;
  Writer writer;
  for (unsigned kernel = 0; kernel < count; ++kernel) {
    writer.begin_kernel();
    for (unsigned n = kernel * length; n < (kernel + 1) * length; ++n)
      writer.add(mixing(n), [&](Item& item) { mix(item, n); });
    writer.end_kernel();
  }
  return std::move(writer.program);
}

} // namespace

std::span<const Kind> kinds() {
  static constexpr std::array all{Kind{"statements", 1000, statements},
                                  Kind{"gathers", 300, gathers},
                                  Kind{"loops", 50, loops},
                                  Kind{"barriers", 50, barriers},
                                  Kind{"calls", 100, calls},
                                  Kind{"kernels", 30, kernels}};
  return all;
}

} // namespace weft::growth
