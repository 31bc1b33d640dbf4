// Multiplies matrices with CLBlast, which takes the raw handles of Weft's C++ objects.
#include "errors.hpp"

#include <weft/stream.hpp>

#include <clblast_c.h>

#include <cmath>

namespace {

constexpr size_t rows = 300, inner = 200, columns = 100;

void multiply() {
  const std::vector<float> left = weft::uniform(rows * inner, 1).read();
  const std::vector<float> right = weft::uniform(inner * columns, 2).read();
  const weft::Matrix<float> a(rows, inner, left), b(inner, columns, right);
  const weft::Matrix<float> c(rows, columns, std::vector<float>(rows * columns));

  cl_command_queue queue = c.device().queue();
  weft::check(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, rows,
                           columns, inner, 1, a.raw(), 0, inner, b.raw(), 0, columns, 0, c.raw(), 0,
                           columns, &queue, nullptr),
              "CLBlastSgemm");

  const auto product = c.view();
  for (size_t i = 0; i < product.size(); ++i) {
    double sum = 0;
    for (size_t k = 0; k < inner; ++k)
      sum += left[i / columns * inner + k] * right[k * columns + i % columns];
    if (!(std::abs(product[i] - sum) < 1e-3))
      throw std::runtime_error("Element " + std::to_string(i) + " of the product is wrong.");
  }
  std::printf("CLBlast's product on %s is right.\n", c.device().name().c_str());
}

} // namespace

int main() {
  return reporting_errors(multiply);
}
