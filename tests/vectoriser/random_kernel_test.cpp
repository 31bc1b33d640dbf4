// WEFT_TEST_SEEDS=FIRST-LAST runs other kernels than the few that CI has time for.
#include "random_kernel.hpp"

#include "fixture.hpp"

#include <algorithm>
#include <random>
#include <sstream>

namespace weft::test {
namespace {

class RandomKernels : public Fixture {
protected:
  std::vector<cl_uint> results(const RandomKernel& random, const std::string& options) const {
    const auto out = filled<cl_uint>(random.items * RandomKernel::output_words_per_item);
    const auto totals = filled<cl_uint>(RandomKernel::total_words);
    const Kernel code = kernel(random.source, "-w " + options);
    set_arguments(code, out, input_, totals, random.n);
    launch(code, random.global, random.local, random.offset);
    std::vector<cl_uint> words = read(out);
    for (const cl_uint total : read(totals))
      words.push_back(total);
    return words;
  }

private:
  Buffer<cl_uint> input_ = buffer(table<cl_uint>(
      RandomKernel::input_words, [random = std::mt19937()](size_t) mutable { return random(); }));
};

TEST_F(RandomKernels, VectorisedCodeAgreesWithScalarCode) {
  uint32_t first = 1, last = 30;
  char dash = 0;
  if (const char* seeds = std::getenv("WEFT_TEST_SEEDS"))
    ASSERT_TRUE(std::istringstream(seeds) >> first >> dash >> last);

  for (uint32_t seed = first; seed <= last; ++seed) {
    const RandomKernel random = make_random_kernel(seed);
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", n " << random.n << ", global "
                                    << testing::PrintToString(random.global) << ", local "
                                    << testing::PrintToString(random.local) << ", offset "
                                    << testing::PrintToString(random.offset) << '\n'
                                    << random.source);
    std::vector<cl_uint> scalar, vector;
    EXPECT_NO_THROW(scalar = results(random, "-cl-weft-no-vectorise"));
    EXPECT_NO_THROW(vector = results(random, "-cl-weft-always-vectorise"));
    const auto difference = std::ranges::mismatch(scalar, vector).in1 - scalar.begin();
    EXPECT_EQ(difference, std::ssize(scalar))
        << "first in word " << difference % RandomKernel::output_words_per_item << " of work-item "
        << difference / RandomKernel::output_words_per_item;
  }
}

} // namespace
} // namespace weft::test
