// Swings many pendulums, each from its own angle, with the classical Runge-Kutta method.
#include "errors.hpp"

#include <weft/stream.hpp>

#include <cmath>

namespace {

constexpr int pendulums = 100'000, steps = 500;
constexpr float step_time = 0.02F, widest = 3;

/// For traced values and plain ones alike.
auto advance(const auto& state) {
  using std::sin;
  const auto& [angle, speed] = state;
  const float h = step_time;
  const auto pull1 = -sin(angle);
  const auto speed2 = speed + h / 2 * pull1, pull2 = -sin(angle + h / 2 * speed);
  const auto speed3 = speed + h / 2 * pull2, pull3 = -sin(angle + h / 2 * speed2);
  const auto speed4 = speed + h * pull3, pull4 = -sin(angle + h * speed3);
  return std::tuple{angle + h / 6 * (speed + 2 * speed2 + 2 * speed3 + speed4),
                    speed + h / 6 * (pull1 + 2 * pull2 + 2 * pull3 + pull4)};
}

void swing() {
  const auto starts = weft::range(pendulums) * (widest / pendulums);
  const auto [angles, speeds] = weft::map(
      [](const auto& start) {
        return weft::loop(steps, std::tuple{start, 0.0F},
                          [](const auto&, const auto& state) { return advance(state); });
      },
      starts);
  weft::evaluate(angles, speeds);

  const auto energy_lost = [](const auto& start, const auto& angle, const auto& speed) {
    return fabs(speed * speed / 2 - cos(angle) + cos(start));
  };
  const float worst = weft::reduce(weft::map(energy_lost, starts, angles, speeds), 0,
                                   [](const auto& a, const auto& b) { return max(a, b); });
  std::tuple<double, double> middle{widest / 2, 0};
  for (int step = 0; step < steps; ++step)
    middle = advance(middle);
  if (!(worst < 1e-4 && std::abs(angles.read()[pendulums / 2] - std::get<0>(middle)) < 1e-4))
    throw std::runtime_error("The pendulums went astray.");
  std::printf("%d pendulums took %d steps on %s, and kept their energy to %.1e\n", pendulums, steps,
              weft::Device().name().c_str(), worst);
}

} // namespace

int main() {
  return reporting_errors(swing);
}
