#include "show_chains.hpp"

#include "compiler/chains/find_reach.hpp"
#include "compiler/chains/join_kernels.hpp"

#include <fmt/format.h>

#include <numeric>

namespace weft::compiler {
namespace {

/// Widths and casts are left out.
struct Speller {
  std::string of(const Test& test) const {
    constexpr std::array signs{"<", "<=", "==", "!="};
    return fmt::format("{} {} {}", of(test.left), signs[static_cast<size_t>(test.relation)],
                       of(test.right));
  }

  std::string of(uint32_t index) const {
    using Kind = Term::Kind;
    const Term& term = reach.terms[index];
    const auto [first, second] = term.operands;
    if (term.kind >= Kind::add && term.kind <= Kind::bit_and)
      return fmt::format("({} {} {})", of(first), "+-*/%&"[int(term.kind) - int(Kind::add)],
                         of(second));
    switch (term.kind) {
    case Kind::constant:
      return std::to_string(term.value);
    case Kind::argument:
      return kernel.arguments[term.value].name;
    case Kind::global_id:
      return "id";
    case Kind::global_size:
      return "size";
    case Kind::extend:
    case Kind::truncate:
      return of(first);
    case Kind::choice:
      return fmt::format("({} ? {} : {})", term.test ? of(*term.test) : "?", of(first), of(second));
    case Kind::counter:
      return fmt::format("count({})", term.test ? of(*term.test) : "?");
    case Kind::element:
      return "element";
    default:
      return "?";
    }
  }

  const Reach& reach;
  const KernelInfo& kernel;
};

} // namespace

void show_reach(const LoweredKernel& kernel) {
  constexpr std::array liberties{"none", "replay", "tile", "join"};
  const Reach reach = chains::find_reach(kernel);
  const Speller spell{reach, kernel.info};
  fmt::print("{}: {} {}\n", kernel.info.name, liberties[static_cast<size_t>(reach.liberty)],
             reach.restriction);
  if (const std::optional<StrideLoop>& loop = reach.stride_loop)
    fmt::print("  strides if {}, by {}\n", spell.of(loop->first_test), spell.of(loop->step));
  for (const Touch& touch : reach.touches) {
    fmt::print("  {} {} at {}", touch.writes ? "writes" : "reads",
               kernel.info.arguments[touch.argument].name, spell.of(touch.offset));
    for (const Test& guard : touch.guards)
      fmt::print(" if {}", spell.of(guard));
    fmt::print("\n");
  }
}

void show_joined(const BuildReply& program, const Target& target) {
  JoinRequest request{.code = {.target = target},
                      .kernel = program.info.kernels.at(0),
                      .modules = {program.module}};
  std::vector<ArgumentInfo>& arguments = request.kernel.arguments;
  std::vector<uint32_t> numbers(arguments.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  for (const KernelInfo& kernel : program.info.kernels)
    request.parts.push_back({0, kernel.name, numbers, kernel.name.starts_with("strid")});
  for (const uint32_t number : numbers) {
    arguments[number].may_write = true;
    if (arguments[number].name == "temporary")
      request.discarded.push_back(number);
  }
  arguments.push_back({.size = sizeof(uint32_t)});
  llvm::LLVMContext context;
  KeptPrograms programs;
  llvm::outs() << *chains::join_kernels(context, request, programs).function;
}

} // namespace weft::compiler
