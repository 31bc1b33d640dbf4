#include "checker.hpp"

#include "report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace weft::bench {

bool compare_checker(const Platform& weft, const std::vector<const Workload*>& kernels,
                     bool on_gpu) {
  using Costs = std::array<double, 3>;
  const auto print = [](std::string_view name, std::string_view plain, const Costs& costs) {
    fmt::print("{:20}{:>12}{:>12.2f}\n", name, plain, fmt::join(costs, ""));
    std::fflush(stdout);
  };
  fmt::print("{:20}{:>12}{:>12}{:>12}{:>12}\n", "", "plain, ms", "bounds", "checked", "memory");
  Costs logarithms{}, worst{};
  size_t count = 0;
  for (const Workload* kernel : kernels) {
    const auto run = [&](Platform::Checks checks) {
      return measure_in_child({weft.label, weft.vendors, checks}, *kernel, on_gpu);
    };
    const std::optional<Measurement> plain = run(Platform::Checks::none),
                                     bounds = run(Platform::Checks::bounds),
                                     all = on_gpu ? bounds : run(Platform::Checks::all);
    if (!plain || !bounds || !all || !Row{kernel, {plain, bounds}}.is_confirmed() ||
        !Row{kernel, {plain, all}}.is_confirmed()) {
      fmt::print("{:20}  a run failed, or its output differs\n", kernel->kernel);
      continue;
    }
    const Costs costs{bounds->milliseconds / plain->milliseconds,
                      all->milliseconds / plain->milliseconds,
                      all->peak_kibibytes / plain->peak_kibibytes};
    print(kernel->kernel, fmt::format("{:.2f}", plain->milliseconds), costs);
    for (size_t column = 0; column < costs.size(); ++column) {
      logarithms[column] += std::log(costs[column]);
      worst[column] = std::max(worst[column], costs[column]);
    }
    ++count;
  }
  for (double& sum : logarithms)
    sum = std::exp(sum / static_cast<double>(count));
  print("geometric mean", "", logarithms);
  print("worst", "", worst);
  return count == kernels.size();
}

} // namespace weft::bench
