// When launches get a form. By the mock driver's clock, fewer threads are faster.
#include "../cache/scratch.hpp"
#include "artifact/ptx_form.hpp"
#include "card.hpp"
#include "runtime/code/build/cache.hpp"

#include <chrono>
#include <thread>

namespace weft::test {
namespace {

constexpr size_t items = 1 << 16;
/// The program, its plain code, a reply for each number, the four forms' cubins, and the verdict.
constexpr uint64_t all_entries = 2 + most_forms + 4 + 1;

class TimedCard : public Session {
public:
  explicit TimedCard(const std::filesystem::path& cache) : Session(start(cache)), cache_(cache) {}

  /// Of the card's, for one launch.
  uint64_t threads(int factor, size_t size = items) const {
    const uint64_t before = ask_mock("mock_cuda_threads");
    run(scale_, {size}, {256}, data_, factor);
    return ask_mock("mock_cuda_threads") - before;
  }

  /// Launches until the cache holds the forms and a verdict, or for a minute.
  uint64_t settle(const std::function<int()>& factor) const {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (entries() < all_entries && std::chrono::steady_clock::now() < end) {
      threads(factor());
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return threads(factor());
  }

  void enqueue(int launches) const {
    set_arguments(scale_, data_, 3);
    for (int launch = 0; launch < launches; ++launch)
      check(
          clEnqueueNDRangeKernel(queue, scale_, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  }

private:
  static cl_device_id start(const std::filesystem::path& cache) {
    setenv("WEFT_CACHE_DIR", cache.c_str(), 1);
    setenv("MOCK_CUDA_THREAD_NS", "10", 1);
    return gpu();
  }

  uint64_t entries() const { return Cache(cache_, 0).usage().entries; }

  std::filesystem::path cache_;
  Kernel scale_ = kernel("kernel void k(global int* p, int n) { p[get_global_id(0)] *= n; }");
  Buffer<int> data_ = filled<int>(2 * items);
};

using Forms = MockOnly;

TEST_F(Forms, TheirAssemblerSurvivesAnExitWhileItStarts) {
  IN_NEW_PROCESS({
    setenv("MOCK_CUDA_SLOW_LINK", "1", 1);
    const Session card(gpu());
    card.read(card.filled<int>(1));
    for (int wait = 0; wait < 5000 && !ask_mock("mock_cuda_is_linking"); ++wait)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  });
}

void learn_and_recall() {
  const Scratch cache;
  in_forked_child([&] {
    const TimedCard card(cache.path());
    EXPECT_EQ(card.threads(3), items);
    EXPECT_EQ(card.settle([] { return 3; }), items / 4);
    // The form knows the integer and the size.
    EXPECT_EQ(card.threads(4), items);
    EXPECT_EQ(card.threads(3, items + 1024), items + 1024);
  });
  in_forked_child([&] { EXPECT_EQ(TimedCard(cache.path()).threads(3), items / 4); });
}

TEST_F(Forms, ComeAfterTheFirstLaunchAndAreRememberedByTheNextProcess) {
  IN_NEW_PROCESS(learn_and_recall());
}

void change_the_integer() {
  const Scratch cache;
  const TimedCard card(cache.path());
  int factor = 0;
  EXPECT_EQ(card.settle([&] { return ++factor; }), items / 4);
}

TEST_F(Forms, LeaveOutWhatChanges) {
  IN_NEW_PROCESS(change_the_integer());
}

void enqueue_far_ahead() {
  const Scratch cache;
  const TimedCard card(cache.path());
  card.enqueue(200);
  // The rest wait on the host, where a form can still reach them.
  EXPECT_LT(ask_mock("mock_cuda_launches"), 200U);
  check(clFinish(card.queue));
  EXPECT_EQ(ask_mock("mock_cuda_launches"), 200U);
}

TEST_F(Forms, KeepALongQueueFromReachingTheCardAtOnce) {
  IN_NEW_PROCESS(enqueue_far_ahead());
}

} // namespace
} // namespace weft::test
